"""Writing paragraphs, and finding a place in them for each id of the page."""

from webfold.extract.document import Element
from webfold.markdown.blocks import HARD_BREAK
from webfold.markdown.draft import Draft
from webfold.markdown.escape import BLOCK_START_CHARACTERS, escape_line_start
from webfold.markdown.formulas import TexInProse
from webfold.markdown.inline import BLANK, finish
from webfold.markdown.tokens import (
    ANCHORS,
    BLOCK_ANCHORS,
    BREAK,
    IF_OWN_LINE,
    IMAGE,
    LINK,
    MARK,
    MARKUP,
    PLACE,
    mark,
    markup,
)
from webfold.markdown.tree import anchors_in
from webfold.markdown.wrapping import wrap_line

NARROWEST_WRAP = 20


class Paragraphs:
    def __init__(self, content: Element, wrap: int) -> None:
        self.draft = Draft("", [], [])
        self.tex_in_prose = TexInProse(content)
        self.wrap = wrap
        self.margin = 0
        self.blocks: list[str] = []
        self.buffer: list[str] = []
        self.seen_ids: set[str] = set()
        self.waiting_ids: list[str] = []  # For whatever is written next.
        self.buffered_ids: list[str] = []  # One for each PLACE in the buffer.

    def write_stream(self, stream: str, in_cell: bool) -> None:
        if self.buffered_ids:
            ids_by_line = self.ids_by_line(stream)
            if stream := stream.replace(PLACE, "").strip(BLANK):
                self.add_paragraph(stream, ids_by_line, in_cell)
            self.waiting_ids += ids_by_line[-1]
        elif stream := stream.strip(BLANK):
            self.add_paragraph(stream, None, in_cell)

    def ids_by_line(self, stream: str) -> list[list[str]]:
        """The buffered ids of each line that has text, and then those that come after all the text."""
        ids, self.buffered_ids = iter(self.buffered_ids), []
        groups: list[list[str]] = [[]]
        group, open_links = groups[0], 0
        for line in stream.rstrip(BLANK).split(BREAK):
            if not open_links:  # An anchor cannot stand inside a link, so it goes to the line where that starts.
                group = groups[-1]
            group += [next(ids) for _ in range(line.count(PLACE))]
            open_links += line.count(markup("[")) - line.count(MARK + LINK)
            if line.strip(BLANK):
                groups.append([])
        groups[-1] += ids
        return groups

    def add_paragraph(self, stream: str, ids_by_line: list[list[str]] | None, in_cell: bool) -> None:
        if "$" in stream or "\\" in stream:
            stream = self.tex_in_prose.mark_up(stream)
        wrap = 0 if in_cell else self.wrap
        text = finish(stream, keep_together=wrap > 0, in_cell=in_cell)
        if not (wrap or ids_by_line or self.waiting_ids or BREAK in text or text[0] in BLOCK_START_CHARACTERS):
            self.blocks.append(text)
            return
        lines = text.split(BREAK)
        for number, line in enumerate(lines):
            if line[0] in BLOCK_START_CHARACTERS and (line[0] != "[" or (number == 0 and stream[0] != MARKUP)):
                line = escape_line_start(line, IF_OWN_LINE if in_cell else "\\")
            if wrap:
                line = wrap_line(line, max(wrap - self.margin, min(wrap, NARROWEST_WRAP)), self.width_of_mark)
            if ids_by_line:
                self.waiting_ids += ids_by_line[number]
            lines[number] = self.anchors(ANCHORS) + line if self.waiting_ids else line
        self.blocks.append(HARD_BREAK.join(lines))

    def width_of_mark(self, name: str) -> int:
        """About how wide a mark will be. The target that a format writes is seldom longer than the absolute URL."""
        text, url = (self.draft.images if name[0] == IMAGE else self.draft.links)[int(name[1:])]
        return len(url) + (2 if name[0] == LINK or text == url else len(text) + 5)

    def note_id(self, name: str) -> None:
        if name and name not in self.seen_ids:
            self.seen_ids.add(name)
            if self.buffer:
                self.buffer.append(PLACE)
                self.buffered_ids.append(name)
            else:
                self.waiting_ids.append(name)

    def note_ids_in(self, element: Element) -> None:
        for name in anchors_in(element):
            self.note_id(name)

    def take_ids(self) -> tuple[str, ...]:
        ids = tuple(self.waiting_ids)
        self.waiting_ids.clear()
        return ids

    def anchors(self, kind: str = BLOCK_ANCHORS) -> str:
        """A mark for the ids that are waiting for a place."""
        return self.place(self.take_ids(), kind) if self.waiting_ids else ""

    def place(self, ids: tuple[str, ...], kind: str = BLOCK_ANCHORS) -> str:
        if not ids:
            return ""
        self.draft.places.append(ids)
        return mark(kind, len(self.draft.places) - 1)
