"""Read one page against the rest of its site: which text is its own, and where each block lies relative to that."""

from enum import IntEnum

from webfold.extract import block
from webfold.extract.block import Outline, Role
from webfold.extract.repeats import Repeats

LINK_WEIGHT = 0.15  # A page's own links are weaker evidence of content than its own prose.
CLAIMED_CHROME_WEIGHT = 0.1
BULK = 0.6
LONGEST_KICKER = 80
LONGEST_TEMPLATED = 600


class Zone(IntEnum):
    """Where a block lies, from the likeliest place for chrome to the least likely."""

    ABOVE = 0  # Before the title.
    OUTSIDE = 1  # Next to the box that holds both the title and the bulk of the page's own text.
    AFTER = 2  # After the box that holds the bulk of the text, when the title is in another.
    BEFORE = 3  # Between the title and that box.
    END = 4  # Among the page's own paragraphs, with none after it.
    START = 5  # Among them, with none before it.
    INSIDE = 6


class Reading:
    """Each list has one value for each block of the page."""

    def __init__(self, page: Outline, repeats: Repeats) -> None:
        self.repeats = repeats
        self.blocks = blocks = page.blocks
        title = repeats.title_of(page)
        self.titled = [False] * len(blocks)  # It holds the title.
        self.titled[title] = title > 0
        self.prose = [0.0] * len(blocks)  # Text that is neither in links nor on other pages.
        self.fresh = [0.0] * len(blocks)  # Text that is not on other pages.
        self.weight = [0.0] * len(blocks)  # Evidence of being content.
        self._weigh(repeats)
        self.zones = [Zone.INSIDE] * len(blocks)
        # A lesser heading that is not in <title> may be any section's, so what precedes it is not written off.
        sure = any(heading.block == title and heading.rank >= block.SURE_TITLE for heading in page.headings)
        self.title_offset = blocks[title].offset if title and sure else -1
        own = (item.offset for index, item in enumerate(blocks) if not item.end_child and self._is_written(index, 10))
        self.first_own = min(own, default=blocks[0].size) if self.title_offset < 0 else self.title_offset
        self.spine = {0}  # The boxes around the title, and those that a template wraps around the bulk of the text.
        self.landmarked = [False] * len(blocks)  # It lies in a <main> or <article>.
        for index, box in enumerate(blocks):
            if box.end_child > box.first_child:
                self._place(index, range(box.first_child, box.end_child))
        if not title and any(repeats.titles.get(heading.digest, 0) * 2 > repeats.pages for heading in page.headings):
            self._place_ends()

    def _weigh(self, repeats: Repeats) -> None:
        prose, fresh, weight, titled = self.prose, self.fresh, self.weight, self.titled
        texts, half = repeats.texts, repeats.pages / 2
        for index in range(len(self.blocks) - 1, -1, -1):
            _, _, first, end, name, _, _, digest, opening, _, size, linked, _, role, flags = self.blocks[index]
            if end > first:
                prose[index], fresh[index] = sum(prose[first:end]), sum(fresh[first:end])
                weight[index] = sum(weight[first:end])
                titled[index] = titled[index] or True in titled[first:end]
            elif (count := texts.get(digest, 0)) <= half:
                pages = count / repeats.copies or 1
                fresh[index] = size / pages
                prose[index] = (size - linked) / pages
                weight[index] = prose[index] + (0 if flags & block.IN_PAGE else LINK_WEIGHT * linked / pages)
                if size < LONGEST_TEMPLATED and name ^ opening in repeats.openings:
                    weight[index] *= 0.5
            if role >= block.FIRST_CHROME_ROLE and not titled[index]:
                weight[index] *= CLAIMED_CHROME_WEIGHT

    def _place(self, parent: int, children: range) -> None:
        blocks, zones, weight, titled = self.blocks, self.zones, self.weight, self.titled
        if self.landmarked[parent] or blocks[parent].role == Role.MAIN:
            self.landmarked[children.start : children.stop] = [True] * len(children)
        if parent not in self.spine:
            if zones[parent] <= Zone.AFTER:
                zones[children.start : children.stop] = [zones[parent]] * len(children)
            return
        main = max(children, key=weight.__getitem__)
        for index in children:
            if titled[index] and blocks[index].role == Role.MAIN and weight[index] * 4 >= weight[main]:
                main = index
        carries = weight[parent] >= 0.3 * weight[0] or blocks[parent].role == Role.MAIN
        series = self._series(main, children) | self._sections(parent, main, children)
        framed = carries and self._is_frame(parent, main, children)
        written = [index for index in children if titled[index] or self._is_written(index)] if carries else []
        closing = [index for index in children if blocks[index].flags & (block.HEADING | block.CODE)][-1:]
        last = max(written[-1:] + closing) if written else children.stop
        open_plan = parent == 0  # The author's text shares this box with the template's.
        for index in children:
            child = blocks[index]
            if titled[index] or (framed and index == main and not series):
                self.spine.add(index)
            elif index in series:
                continue
            elif child.offset + child.size <= self.title_offset:
                if not carries and self._is_kicker(index, children):
                    continue
                zones[index] = Zone.ABOVE
                open_plan = open_plan or not self.landmarked[index]
            elif index > children.start and blocks[index - 1].flags & block.HEADING and child.flags & block.PROSE:
                continue  # What follows a heading is what the heading is about.
            elif framed:
                zones[index] = self._zone_in_frame(index, main, parent)
            elif index >= last:
                zones[index] = Zone.AFTER if open_plan and self._is_afterword(index, children) else Zone.END
            elif written and index <= written[0]:
                zones[index] = Zone.START

    def _place_ends(self) -> None:
        """On a page headed only by the site's name, its own text may be too short to show where the template ends."""
        blocks, repeats = self.blocks, self.repeats
        own = [item.offset for index, item in enumerate(blocks) if not item.end_child and self.prose[index]]
        start = min(own, default=0)
        for index, item in enumerate(blocks):
            if item.flags & block.CODE or item.flags & (block.PROSE | block.HEADING) == block.PROSE or not item.size:
                continue
            end = item.offset + item.size
            if end <= start and repeats.is_sitewide(item.digest):
                self.zones[index] = Zone.ABOVE
            elif end == blocks[0].size and item.offset > start and item.name ^ item.opening in repeats.openings:
                self.zones[index] = min(self.zones[index], Zone.AFTER)

    def _is_kicker(self, index: int, children: range) -> bool:
        """Whether a block is a line right over the title that names the page's kind or section, and not the site."""
        item = self.blocks[index]
        plain = 0 < item.size < LONGEST_KICKER and item.links <= 1 and item.role < block.FIRST_CHROME_ROLE
        return (
            plain and index + 1 < children.stop and self.titled[index + 1] and not self.repeats.is_sitewide(item.digest)
        )

    def _is_afterword(self, index: int, children: range) -> bool:
        """Whether a block is a box with next to no written text after it, or a line that ends the site's pages."""
        item = self.blocks[index]
        if item.flags & (block.PROSE | block.LOOSE):
            ends_body = index + 1 == self.blocks[0].end_child and index > children.start
            return ends_body and self.repeats.is_sitewide(item.digest) and not self.blocks[index - 1].flags & block.CODE
        later = self.blocks[index + 1 : children.stop]
        return sum([item.size for item in later if item.flags & block.PROSE]) <= LONGEST_TEMPLATED

    def _zone_in_frame(self, index: int, main: int, parent: int) -> Zone:
        if self.titled[main] or (not self.titled[parent] and self.blocks[main].role == Role.MAIN):
            return Zone.OUTSIDE
        if index > main:
            return Zone.AFTER
        leading = self.title_offset < 0 and not self.landmarked[index] and self.blocks[index].offset < self.first_own
        return Zone.ABOVE if leading else Zone.BEFORE

    def _series(self, main: int, children: range) -> set[int]:
        """The sections or entries that are built like the heaviest one. None of them frames the others."""
        blocks = self.blocks
        twins = [
            index for index in children if blocks[index].flags & block.TWIN and not blocks[index].flags & block.PROSE
        ]
        if not twins:
            return set()
        lead = max(twins, key=self.weight.__getitem__)
        series = {index for index in twins if index == lead or self._alike(index, lead)}
        if len(series) < 2 or (lead != main and sum([self.weight[index] for index in series]) * 2 < self.weight[main]):
            return set()
        return series

    def _sections(self, parent: int, main: int, children: range) -> set[int]:
        """Boxes below the title that each open with a heading, as the parts of one text do."""
        blocks = self.blocks
        headed = {
            index
            for index in children
            if blocks[index].flags & block.HEADED and blocks[index].role < block.FIRST_CHROME_ROLE
            if blocks[index].offset > self.title_offset and not self.titled[index]
        }
        if len(headed) > 2 and self.title_offset >= 0 and not self.titled[parent]:
            return headed
        if main not in headed:
            return set()
        headed = {
            index for index in headed if blocks[index].linked * 4 < blocks[index].size and blocks[index].links <= 3
        }
        return headed | {main} if headed - {main} else set()

    def _alike(self, index: int, lead: int) -> bool:
        one, other = self.blocks[index], self.blocks[lead]
        if one.kind != other.kind:
            return False
        if one.role == Role.MAIN or self._is_written(index):
            return True
        if not self.fresh[index] and (one.linked * 2 > one.size or not one.flags & block.HEADED):
            return False
        if one.flags & other.flags & block.HEADED:
            return True
        linked_alike = abs(one.linked * other.size - other.linked * one.size) <= 0.25 * one.size * other.size
        return bool(one.flags & block.CLASSED) and linked_alike and other.size < 3 * one.size < 9 * other.size

    def _is_written(self, index: int, least: int = 40) -> bool:
        child = self.blocks[index]
        return self.prose[index] > max(least, child.size * 0.4) and child.role < block.FIRST_CHROME_ROLE

    def _is_frame(self, parent: int, main: int, children: range) -> bool:
        """Whether a box is the template's, around one box of content, and not the author's run of paragraphs."""
        blocks, weight = self.blocks, self.weight
        if blocks[main].role == Role.MAIN and self.titled[main]:
            return True
        if blocks[main].flags & (block.PROSE | block.LOOSE) or weight[main] < BULK * weight[parent] or not weight[main]:
            return False
        loose = sum(
            [weight[index] for index in children if blocks[index].flags & block.PROSE and not self.titled[index]]
        )
        return loose <= 0.1 * weight[parent]
