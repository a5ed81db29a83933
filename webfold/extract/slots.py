"""Add up the sampled pages slot by slot, and keep what the planner needs to know of each."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf
from operator import itemgetter

from webfold.extract.block import Block, Outline
from webfold.extract.claims import CLAIMED
from webfold.extract.evidence import Reading, Zone
from webfold.extract.plan import Finding
from webfold.extract.repeats import Repeats
from webfold.extract.tally import Tally
from webfold.extract.verdict import judge

type Pages = list[tuple[Outline, float]]  # Each with the number of the site's pages that it stands for.
type Reasons = list[list[str | None]]  # For each block of each page, why its slot is chrome.

BODY = 0


@dataclass(frozen=True, slots=True)
class Slot:
    reason: str | None  # Why it is chrome, if it is.
    claim: int  # The role that its blocks must claim for the reason to hold, or 0.
    pages: int
    presence: float
    outer: bool  # It lies outside the content.
    frames: bool  # Most of its pages have chrome directly in it.
    most_prose: float  # A block that exceeds this or the next is not what the slot usually holds.
    most_size: float


def slot_of(item: Block, parent_slot: int, repeats: Repeats) -> int:
    """A block goes by the fullest of its names that other pages use too."""
    name = item.name if item.name in repeats.names else item.kind if item.kind in repeats.kinds else item.place
    return (parent_slot * 0x100000001B3 + name + 1) & 0xFFFFFFFFFFFFFFFF


def judge_slots(tallies: dict[int, Tally], min_pages: int) -> dict[int, Slot]:
    """The slots that enough pages have."""
    common = {key: tally for key, tally in tallies.items() if key != BODY and tally.seen >= min_pages}
    profiles = {key: tally.profile(*_standing(tally, tallies)) for key, tally in common.items()}
    reasons = {key: reason for key, profile in profiles.items() if (reason := judge(profile))}
    claimed = {key for key, reason in reasons.items() if reason == CLAIMED.get(profiles[key].role)}
    frames = {common[key].parent for key in reasons if profiles[key].presence >= 0.5}
    return {
        key: Slot(
            reason=reasons.get(key),
            claim=profiles[key].role if profiles[key].zone > Zone.OUTSIDE and key in claimed else 0,
            pages=round(tally.pages),
            presence=profiles[key].presence,
            outer=profiles[key].zone <= Zone.OUTSIDE,
            frames=key in frames,
            most_prose=3 * tally.prose / tally.count + 100,
            most_size=inf if profiles[key].zone <= Zone.OUTSIDE else 3 * tally.size / tally.count + 200,
        )
        for key, tally in common.items()
    }


def tally_slots(pages: Pages, repeats: Repeats) -> tuple[dict[int, Tally], list[list[int]]]:
    """Every slot's tally, and for each page the slot of each block."""
    tallies = {BODY: Tally(BODY, seen=len(pages), opened=len(pages))}
    filled = []
    for number, (page, stands_for) in enumerate(pages):
        reading, keys = Reading(page, repeats), [BODY] * len(page.blocks)
        for parent, box in enumerate(page.blocks):
            for index in range(box.first_child, box.end_child):
                item = page.blocks[index]
                key = keys[index] = slot_of(item, keys[parent], repeats)
                tally = tallies.get(key) or tallies.setdefault(key, Tally(keys[parent]))
                tally.add(reading, index, item.digest in repeats.texts, number, stands_for)
            if reading.titled[parent]:
                _note_fellows(
                    keys[box.first_child : box.end_child], reading.titled[box.first_child : box.end_child], tallies
                )
        filled.append(keys)
    return tallies, filled


def _note_fellows(siblings: list[int], titled: list[bool], tallies: dict[int, Tally]) -> None:
    if True in titled:
        lead = siblings[titled.index(True)]
        for key in set(siblings):
            fellows = tallies[key].fellows
            fellows[lead] = fellows.get(lead, 0) + 1


def _standing(tally: Tally, tallies: dict[int, Tally]) -> tuple[float, bool]:
    """The share of its layout's pages that have the slot, and whether its parent holds the title.

    The layout is the nearest box around it that holds the title or the bulk of the text. Outside the content,
    layouts part ways in one box, and the slot next to it that holds the title tells them apart.
    """
    parent = layout = tallies[tally.parent]
    while max(layout.titled, layout.share) < 0.8 * layout.count:
        layout = tallies[layout.parent]
    presence = tally.seen / layout.opened
    if tally.fellows and tally.zone() <= Zone.OUTSIDE:
        fellow, together = max(tally.fellows.items(), key=itemgetter(1, 0))
        if together * 2 > tally.seen:
            presence = max(presence, together / tallies[fellow].seen)
    return presence, parent.titled * 2 >= parent.count


def shared_chrome(pages: Pages, reasons: Reasons, repeats: Repeats, min_pages: int) -> dict[int, Finding]:
    """By digest, the texts that fill chrome slots on enough pages."""
    found: dict[int, list[tuple[str, float]]] = defaultdict(list)
    for (page, stands_for), page_reasons in zip(pages, reasons, strict=True):
        here = {
            item.digest: reason
            for item, reason in zip(page.blocks, page_reasons, strict=True)
            if reason and item.digest in repeats.texts
        }
        for digest, reason in here.items():
            found[digest].append((reason, stands_for))
    return {
        digest: Finding(f"{digest:08x}", min(places)[0], True, round(sum(pages for _, pages in places)))
        for digest, places in found.items()
        if len(places) >= max(min_pages, repeats.texts[digest] / 2)
    }
