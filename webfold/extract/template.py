"""Learn a site's template from its pages' outlines, and plan what to fold from each page.

A slot is a place in the template: a path of names from <body> down. Layouts that differ take different paths, so each
is learned by itself, and what they have in common is learned from all of them.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from webfold.extract import block
from webfold.extract.block import Block, Outline, Role, unpack
from webfold.extract.evidence import Reading, Repeats, Zone
from webfold.extract.plan import Address, Cut, Finding, Plan, Sweep
from webfold.extract.sample import sample
from webfold.extract.verdict import Tally, judge

BODY = 0
LONGEST_SWEPT = 80
SWEPT = "the same links after each part of the content"


@dataclass(frozen=True, slots=True)
class Slot:
    reason: str | None  # Why it is chrome.
    pages: int
    most_prose: float  # A block with more text of its own is not what the slot usually holds, and is kept.
    most_size: float
    central: bool  # It usually holds the content.


@dataclass(frozen=True, slots=True)
class Template:
    repeats: Repeats
    slots: dict[int, Slot]
    shared: dict[int, Finding]  # By digest: text that is chrome on many pages.
    sweeps: tuple[Sweep, ...]

    def plan(self, outline: bytes) -> Plan:
        if not self.slots:
            return Plan()
        page = unpack(outline)
        reading, blocks = Reading(page, self.repeats), page.blocks
        cuts: list[Cut] = []
        kept = layout = 0
        strange = vouched = False
        stack: list[tuple[int, int, Address]] = [(0, BODY, ())]
        while stack:
            parent, parent_slot, address = stack.pop()
            for index in range(blocks[parent].first_child, blocks[parent].end_child):
                item = blocks[index]
                key = _slot_of(item, parent_slot, self.repeats)
                slot = self.slots.get(key)
                if reason := self._reason(reading, index, slot):
                    finding = self.shared.get(item.digest) or Finding(
                        f"{key:016x}", reason, False, slot.pages if slot else 1
                    )
                    cuts.append(Cut(address, item.start, item.stop, bool(item.flags & block.LOOSE), finding))
                    vouched = vouched or slot is not None or finding.shared
                elif item.end_child > item.first_child:
                    stack.append((index, key, (*address, item.start)))
                else:
                    kept += 1
        if not kept:
            return Plan(known=True)
        return Plan(vouched or not cuts, tuple(cuts), self.sweeps, kept, layout)

    def _reason(self, reading: Reading, index: int, slot: Slot | None) -> str | None:
        item = reading.blocks[index]
        if slot is not None:
            usual = reading.prose[index] <= slot.most_prose and item.size <= slot.most_size
            if not slot.reason or (usual and not reading.titled[index]):
                return slot.reason
        if reading.titled[index]:
            return None
        zone = reading.zones[index]
        if zone != Zone.INSIDE and item.digest in self.shared:
            return self.shared[item.digest].reason
        if item.role < block.FIRST_CHROME_ROLE and zone > Zone.OUTSIDE:
            return None
        alone = Tally(BODY)
        alone.add(reading, index, item.digest in self.repeats.texts)
        return judge(alone)


def learn(outlines: Callable[[], Iterable[tuple[str, bytes]]], min_pages: int = 3) -> Template:
    """The template of the pages that `outlines` yields as (url, outline).

    A block must be on `min_pages` pages to count as chrome.
    """
    pages = [(unpack(outline), stands_for) for outline, stands_for in sample(outlines())]
    min_pages = max(2, min_pages)
    repeats = _count_repeats([page for page, _ in pages], min_pages)
    tallies = {BODY: Tally(BODY, seen=len(pages), opened=len(pages))}
    filled: list[list[int]] = []
    for number, (page, stands_for) in enumerate(pages):
        reading, keys = Reading(page, repeats), [BODY] * len(page.blocks)
        for parent, box in enumerate(page.blocks):
            for index in range(box.first_child, box.end_child):
                item = page.blocks[index]
                key = keys[index] = _slot_of(item, keys[parent], repeats)
                tally = tallies.get(key) or tallies.setdefault(key, Tally(keys[parent]))
                tally.add(reading, index, item.digest in repeats.texts, number, stands_for)
        filled.append(keys)
    slots = {key: _slot(tally, tallies) for key, tally in tallies.items() if key != BODY and tally.seen >= min_pages}
    global LAST
    LAST = tallies
    return Template(repeats, slots, _shared_chrome(pages, filled, slots, repeats, min_pages), _sweeps(pages, min_pages))


def _slot_of(item: Block, parent_slot: int, repeats: Repeats) -> int:
    name = item.name if item.name in repeats.names else item.kind if item.kind in repeats.kinds else item.place
    return (parent_slot * 0x100000001B3 + name + 1) & 0xFFFFFFFFFFFFFFFF


def _count_repeats(pages: list[Outline], min_pages: int) -> Repeats:
    texts, titles, names, kinds, openings = (Counter[int]() for _ in range(5))
    for page in pages:
        texts.update({item.digest for item in page.blocks})
        titles.update({heading.digest for heading in page.headings})
        names.update({item.name for item in page.blocks})
        kinds.update({item.kind for item in page.blocks if item.flags & block.CLASSED})
        openings.update({item.name ^ item.opening for item in page.blocks})
    return Repeats(
        len(pages),
        {digest: count for digest, count in texts.items() if count >= min_pages},
        {digest: count for digest, count in titles.items() if count >= min_pages},
        frozenset(key for key, count in openings.items() if count >= max(min_pages, len(pages) / 2)),
        frozenset(name for name, count in names.items() if count >= min_pages),
        frozenset(kind for kind, count in kinds.items() if count >= min_pages),
    )


def _slot(tally: Tally, tallies: dict[int, Tally]) -> Slot:
    parent = layout = tallies[tally.parent]
    while layout is not tallies[BODY] and max(layout.titled, layout.share) < 0.8 * layout.count:
        layout = tallies[layout.parent]
    return Slot(
        reason=judge(tally, tally.seen / layout.opened, parent.titled * 2 >= parent.count),
        pages=round(tally.pages),
        most_prose=3 * tally.prose / tally.count + 100,
        most_size=float("inf") if tally.zone() <= Zone.OUTSIDE else 3 * tally.size / tally.count + 200,
        central=tally.share * 2 > tally.count,
    )


def _shared_chrome(
    pages: list[tuple[Outline, float]],
    filled: list[list[int]],
    slots: dict[int, Slot],
    repeats: Repeats,
    min_pages: int,
) -> dict[int, Finding]:
    folded: dict[int, list[float]] = {}
    reasons: dict[int, str] = {}
    for (page, stands_for), keys in zip(pages, filled, strict=True):
        here = {
            item.digest: slot.reason
            for item, key in zip(page.blocks, keys, strict=True)
            if item.digest in repeats.texts and (slot := slots.get(key)) and slot.reason
        }
        for digest, reason in here.items():
            folded.setdefault(digest, []).append(stands_for)
            reasons.setdefault(digest, reason)
    return {
        digest: Finding(f"{digest:08x}", reasons[digest], True, round(sum(weights)))
        for digest, weights in folded.items()
        if len(weights) >= max(min_pages, repeats.texts[digest] / 2)
    }


def _sweeps(pages: list[tuple[Outline, float]], min_pages: int) -> tuple[Sweep, ...]:
    """Kinds of block that recur within pages and are always the same few links."""
    blocks, linked, recurs, weights = (
        Counter[int](),
        Counter[tuple[int, int]](),
        Counter[tuple[int, int]](),
        Counter[tuple[int, int]](),
    )
    for page, stands_for in pages:
        classed = [item for item in page.blocks if item.flags & block.CLASSED]
        blocks.update([item.kind for item in classed])
        here = Counter(
            [
                (item.kind, item.digest)
                for item in classed
                if item.links and item.size * 0.7 <= item.linked <= LONGEST_SWEPT and not item.flags & block.HEADING
            ]
        )
        linked.update(here)
        recurs.update([key for key, count in here.items() if count > 1])
        weights.update(dict.fromkeys(here, round(stands_for)))
    return tuple(
        Sweep(kind, digest, Finding(f"{digest:08x}", SWEPT, True, weights[kind, digest]))
        for (kind, digest), count in sorted(recurs.items())
        if count >= min_pages and linked[kind, digest] >= 0.8 * blocks[kind]
    )
