"""A site's template, and what it says to fold from each page.

A slot is a place in the template: a path of names from <body> down. Layouts that differ take different paths, so each
is learned by itself, and what they have in common is learned from all of them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from webfold.extract.block import unpack
from webfold.extract.plan import Finding, Plan, Sweep
from webfold.extract.planner import Planner
from webfold.extract.repeats import Repeats, count_repeats
from webfold.extract.sample import sample
from webfold.extract.slots import Slot, judge_slots, shared_chrome, tally_slots
from webfold.extract.sweeps import learn_sweeps


@dataclass(frozen=True, slots=True)
class Template:
    repeats: Repeats
    slots: dict[int, Slot]
    shared: dict[int, Finding]  # By digest: text that is chrome on many pages.
    sweeps: tuple[Sweep, ...]

    def plan(self, outline: bytes) -> Plan:
        return Planner(self, outline).plan() if self.slots else Plan()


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
