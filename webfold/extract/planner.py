"""Apply what was learned of a site to one page's outline."""

from typing import TYPE_CHECKING

from webfold.extract import block
from webfold.extract.block import unpack
from webfold.extract.claims import CLAIMED
from webfold.extract.evidence import Reading, Zone
from webfold.extract.plan import Address, Cut, Finding, Plan
from webfold.extract.slots import BODY, Slot, slot_of
from webfold.extract.tally import FEW_LINKS, LONGEST_LABEL, Tally
from webfold.extract.verdict import LABEL, LINKS, judge

if TYPE_CHECKING:
    from webfold.extract.template import Template

SHORTEST_PROOF = 40  # Unrelated sites share shorter texts, such as "Skip to content".
SHORTEST_ECHO = 12
LONGEST_ECHO = 300


class Planner:
    def __init__(self, template: Template, outline: bytes) -> None:
        self.template = template
        page = unpack(outline)
        self.reading = Reading(page, template.repeats)
        self.related = page.family in template.repeats.families
        self.titled_as_site = page.title in template.repeats.site_titles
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
        return Plan(known, region, cuts, self.template.sweeps, self.titled_as_site, len(leaves), self.layout)

    def _walk(self, parent: int, parent_slot: int, address: Address) -> None:
        blocks, template = self.reading.blocks, self.template
        for index in range(blocks[parent].first_child, blocks[parent].end_child):
            item = blocks[index]
            key = slot_of(item, parent_slot, template.repeats)
            slot = template.slots.get(key)
            if (reason := self._reason(index, slot)) and not self._heads_text(index, blocks[parent].end_child):
                if index > blocks[parent].first_child and reason in (LINKS, CLAIMED[block.Role.RELATED]):
                    self._cut_label(index - 1, address)
                finding = template.shared.get(item.digest)
                self.vouched |= bool((finding or slot) and self.related) or bool(
                    finding and item.size >= SHORTEST_PROOF
                )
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
        if slot and slot.outer and zone == Zone.INSIDE and item.flags & block.TWIN and prose * 2 > item.size:
            usual = False  # Here it is one entry of a series, in the place that chrome has on other pages.
        if slot and usual and (not slot.claim or item.role >= block.FIRST_CHROME_ROLE or item.linked * 2 >= item.size):
            return slot.reason
        # The slot is rare, or holds something unusual here, so the block is judged on what this page shows.
        could_be_chrome = zone <= Zone.BEFORE or (zone != Zone.INSIDE and item.links <= FEW_LINKS)
        if could_be_chrome and (finding := self.template.shared.get(item.digest)):
            return finding.reason
        if item.role < block.FIRST_CHROME_ROLE and zone > Zone.OUTSIDE:
            return None
        alone = Tally(BODY)
        alone.add(reading, index, item.digest in self.template.repeats.texts)
        return judge(alone.profile(slot.presence if slot and item.role >= block.FIRST_CHROME_ROLE else 0))

    def _heads_text(self, index: int, end: int) -> bool:
        """Whether a block is a heading over text of the page's own."""
        reading = self.reading
        item = reading.blocks[index]
        if not item.flags & block.HEADING or index + 1 == end:
            return False
        labels_text = reading.zones[index] > Zone.ABOVE and reading.blocks[index + 1].flags & block.PROSE
        if not labels_text and self.template.repeats.is_sitewide(item.digest):  # It may be the site's name.
            return False
        return not reading.titled[index + 1] and reading.prose[index + 1] * 2 > reading.blocks[index + 1].size

    def _cut_label(self, index: int, address: Address) -> None:
        """Fold the heading over folded links, which would be left with nothing under it."""
        item = self.reading.blocks[index]
        heading = item.flags & block.HEADING or (item.flags & block.HEADED and item.end_child - item.first_child <= 1)
        is_label = heading and item.size < LONGEST_LABEL
        if is_label and not self.reading.titled[index] and (pages := self.template.repeats.texts.get(item.digest)):
            self._fold_kept(index, address, Finding(f"{item.digest:08x}", LABEL, False, pages))

    def _fold_kept(self, index: int, address: Address, finding: Finding) -> None:
        """Fold a block that had been kept, with whatever was decided inside it."""
        if (index, address) in self.kept:
            inside = (*address, self.reading.blocks[index].start)
            self.kept = [(i, at) for i, at in self.kept if i != index and at[: len(inside)] != inside]
            self.cuts = {i: cut for i, cut in self.cuts.items() if cut.parent[: len(inside)] != inside}
            self._cut(index, address, finding)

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
            if finding and not titled[index] and item.flags & block.CLASSED and not self._is_index(index):
                self._fold_kept(index, address, finding)

    def _region(self) -> Address:
        """The innermost box around the title that holds all that is kept."""
        blocks = self.reading.blocks
        region: Address = ()
        while len(inside := [index for index, address in self.kept if address == region]) == 1:
            if not (blocks[inside[0]].end_child and self.reading.titled[inside[0]]):
                break
            region = (*region, blocks[inside[0]].start)
        return region
