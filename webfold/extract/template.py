"""A site's template, and what it says to fold from each page.

A slot is a place in the template: a path of names from <body> down. Layouts that differ take different paths, so each
is learned by itself, and what they have in common is learned from all of them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from webfold.extract import block
from webfold.extract.block import unpack
from webfold.extract.evidence import Reading, Zone
from webfold.extract.plan import Address, Cut, Finding, Plan, Sweep
from webfold.extract.repeats import Repeats, count_repeats
from webfold.extract.sample import sample
from webfold.extract.slots import BODY, Slot, judge_slots, shared_chrome, slot_of, tally_slots
from webfold.extract.sweeps import learn_sweeps
from webfold.extract.tally import Tally
from webfold.extract.verdict import FEW_LINKS, LINKS, judge

SHORTEST_ECHO = 12
LONGEST_ECHO = 300


@dataclass(frozen=True, slots=True)
class Template:
    repeats: Repeats
    slots: dict[int, Slot]
    shared: dict[int, Finding]  # By digest: text that is chrome on many pages.
    sweeps: tuple[Sweep, ...]

    def plan(self, outline: bytes) -> Plan:
        return _Planner(self, outline).plan() if self.slots else Plan()


def learn(outlines: Callable[[], Iterable[tuple[str, bytes]]], min_pages: int = 3) -> Template:
    """Learn from the (url, outline) of each page. A block must be on `min_pages` pages to count as chrome."""
    min_pages = max(2, min_pages)
    pages = [(unpack(outline), stands_for) for outline, stands_for in sample(outlines())]
    repeats = count_repeats([page for page, _ in pages], min_pages)
    tallies, filled = tally_slots(pages, repeats)
    slots = judge_slots(tallies, min_pages)
    reasons = [[slot.reason if (slot := slots.get(key)) else None for key in keys] for keys in filled]
    return Template(
        repeats, slots, shared_chrome(pages, reasons, repeats, min_pages), learn_sweeps(pages, reasons, min_pages)
    )


class _Planner:
    def __init__(self, template: Template, outline: bytes) -> None:
        self.template = template
        page = unpack(outline)
        self.reading = Reading(page, template.repeats)
        self.related = page.family in template.repeats.families
        self.cuts: dict[int, Cut] = {}
        self.kept: list[tuple[int, Address]] = []  # Each block that stays, and its parent's address.
        self.vouched = False  # Some of its chrome shows that the page belongs with the others.
        self.layout = BODY

    def plan(self) -> Plan:
        self._walk(0, BODY, ())
        self._cut_echoes()
        blocks = self.reading.blocks
        leaves = [(index, address) for index, address in self.kept if not blocks[index].end_child]
        if not leaves:
            return Plan(known=True, kept=len(self.cuts))  # Folding never empties a page.
        known = self.vouched or not self.cuts
        region = self._region() if known else ()
        cuts = tuple(cut for _, cut in sorted(self.cuts.items(), key=lambda pair: (*pair[1].parent, pair[1].start)))
        return Plan(known, region, cuts, self.template.sweeps, len(leaves), self.layout)

    def _walk(self, parent: int, parent_slot: int, address: Address) -> None:
        blocks, template = self.reading.blocks, self.template
        for index in range(blocks[parent].first_child, blocks[parent].end_child):
            item = blocks[index]
            key = slot_of(item, parent_slot, template.repeats)
            slot = template.slots.get(key)
            if reason := self._reason(index, slot):
                finding = template.shared.get(item.digest)
                self.vouched |= bool(finding or (slot and self.related))
                self._cut(index, address, finding or Finding(f"{key:016x}", reason, False, slot.pages if slot else 1))
                continue
            self.kept.append((index, address))
            if item.end_child:
                if slot and slot.frames and index in self.reading.spine:
                    self.layout = key
                self._walk(index, key, (*address, item.start))

    def _reason(self, index: int, slot: Slot | None) -> str | None:
        reading = self.reading
        item, zone, prose = reading.blocks[index], reading.zones[index], reading.prose[index]
        if reading.titled[index] or (slot and not slot.reason):
            return None
        if (not slot or (slot.reason == LINKS and zone >= Zone.END)) and self._is_index(index):
            return None
        usual = slot and item.size <= slot.most_size and prose <= max(slot.most_prose, item.size * 0.45)
        if slot and usual and (not slot.claim or item.role >= block.FIRST_CHROME_ROLE or item.linked * 2 >= item.size):
            return slot.reason
        # The slot is rare, or holds something unusual here, so the block is judged on what this page shows.
        if zone != Zone.INSIDE and (finding := self.template.shared.get(item.digest)):
            return finding.reason
        if item.role < block.FIRST_CHROME_ROLE and zone > Zone.OUTSIDE:
            return None
        alone = Tally(BODY)
        alone.add(reading, index, item.digest in self.template.repeats.texts)
        return judge(alone.profile(slot.presence if slot and item.role >= block.FIRST_CHROME_ROLE else 0))

    def _is_index(self, index: int) -> bool:
        """Whether a block is the list that an index page exists for, even if it is the menu of other pages."""
        reading = self.reading
        item, zone = reading.blocks[index], reading.zones[index]
        below_title = zone > Zone.OUTSIDE or (zone == Zone.OUTSIDE and reading.landmarked[index])
        return below_title and item.links > FEW_LINKS and item.size > reading.fresh[0] - reading.fresh[index]

    def _cut(self, index: int, address: Address, finding: Finding) -> None:
        item = self.reading.blocks[index]
        self.cuts[index] = Cut(address, item.start, item.stop, bool(item.flags & block.LOOSE), finding)

    def _cut_echoes(self) -> None:
        """Fold a bar of links that the page shows twice, if either of them is chrome."""
        blocks, titled = self.reading.blocks, self.reading.titled
        bars = {
            (item.digest, item.size): cut.finding
            for index, cut in self.cuts.items()
            if (item := blocks[index]).links > 1 and item.size >= SHORTEST_ECHO and not item.flags & block.IN_PAGE
            if item.size < LONGEST_ECHO
        }
        for index, address in list(self.kept) if bars else ():
            item = blocks[index]
            finding = bars.get((item.digest, item.size))
            if not finding or titled[index] or not item.flags & block.CLASSED or self._is_index(index):
                continue
            if (index, address) in self.kept:  # Not if it lay in an earlier echo.
                self._cut(index, address, finding)
                inside = (*address, item.start)
                self.kept = [(i, at) for i, at in self.kept if i != index and at[: len(inside)] != inside]
                self.cuts = {i: cut for i, cut in self.cuts.items() if cut.parent[: len(inside)] != inside}

    def _region(self) -> Address:
        """The innermost box around the title that holds all that is kept."""
        blocks = self.reading.blocks
        region: Address = ()
        while len(inside := [index for index, address in self.kept if address == region]) == 1:
            if not (blocks[inside[0]].end_child and self.reading.titled[inside[0]]):
                break
            region = (*region, blocks[inside[0]].start)
        return region
