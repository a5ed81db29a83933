"""Markdown in pieces no longer than a size, each valid by itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from webfold.retrieve.blocks import Block, blocks_of
from webfold.retrieve.prose import cut
from webfold.retrieve.tables import split_html_table, split_table

FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
FENCE_LIKE = re.compile(r"^([ \t>]*(?:(?:[-+*]|\d+[.)]) +)*)(?=```[^`]*$|~~~)", re.MULTILINE)
QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.MULTILINE)
ITEM_MARKER = re.compile(r"[ \t]*(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?! )|[ \t]?)")
MAX_UNWRAPPED = 16  # Lists and quotations nested deeper than this are cut as prose.
LEAST_ROOM = 8


class Piece(NamedTuple):
    text: str
    glue: str = "\n\n"  # What joins it to the piece before.


@dataclass(frozen=True)
class Splitter:
    """`size` is the cap. Prose stops at `room`, which leaves space for an overlap or for a margin."""

    size: int
    room: int
    depth: int = 0

    def split(self, blocks: Iterable[Block]) -> list[Piece]:
        pieces: list[Piece] = []
        lead = 0  # The length of the headings that wait for their text.
        for block in blocks:
            first = self.room - lead if lead < self.room // 2 else None
            pieces += self._pieces(block, first)
            lead = lead + len(block.text) + 2 if block.kind == "Heading" else 0
        return self._packed(pieces)

    def _packed(self, pieces: Iterable[Piece]) -> list[Piece]:
        packed: list[Piece] = []
        for text, glue in pieces:
            if packed and len(packed[-1].text) + len(glue) + len(text) <= self.room:
                packed[-1] = Piece(packed[-1].text + glue + text, packed[-1].glue)
            elif text.strip():
                packed.append(Piece(text, glue))
        return packed

    def _pieces(self, block: Block, first: int | None) -> Iterable[Piece]:
        if block.kind == "CodeBlock":
            return self._code(block)
        is_table = block.kind == "Table" or (block.kind == "HtmlBlock" and block.text.lstrip().startswith("<table"))
        if len(block.text) <= (self.size if is_table else self.room):
            return [Piece(block.text)]
        if is_table and (parts := (split_table if block.kind == "Table" else split_html_table)(block.text, self.size)):
            return map(Piece, parts)
        may_unwrap = self.depth < (MAX_UNWRAPPED if "\n" in block.text else 3)  # One line holds no code or table.
        if block.kind == "List" and may_unwrap:
            return self._items(block)
        if block.kind == "BlockQuote" and may_unwrap:
            return self._inside(QUOTE_MARK.sub("", block.text), "> ", "> ")
        return self._prose(block.text, block.parts, first)

    def _prose(self, text: str, whole: list[tuple[int, int]], first: int | None = None) -> Iterator[Piece]:
        glue = "\n\n"
        for part in cut(text, self.room, whole, first):
            for safe in self._without_fences(part.strip()):
                yield Piece(safe, glue)
                glue = " "
            glue = part[len(part.rstrip()) :]

    def _without_fences(self, text: str) -> Iterator[str]:
        """What was in the middle of a line must not open a code block now that it starts one."""
        if len(safe := FENCE_LIKE.sub(r"\1\\", text)) <= self.room:
            yield safe
        else:
            for half in cut(text, (len(text) + 1) // 2):
                yield from self._without_fences(half.strip())

    def _items(self, block: Block) -> Iterator[Piece]:
        starts = [block.text.rfind("\n", 0, start + 1) + 1 for start, _ in block.parts]
        glue = "\n\n"
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            item = block.text[start:end].rstrip()
            if len(item) <= self.room:
                yield Piece(item, glue)
                glue = "\n\n" if block.text[start:end].endswith("\n\n") else "\n"
            elif marker := ITEM_MARKER.match(item):
                inner = re.sub(rf"\n(?: {{1,{marker.end()}}}|\t)", "\n", item[marker.end() :])
                yield from self._inside(inner, marker[0].strip() + " ", "")
                glue = "\n\n"
            else:
                yield from self._prose(item, [])

    def _inside(self, inner: str, marker: str, later_marker: str) -> Iterator[Piece]:
        """The content of an item or a quotation, under its marker wherever that fits."""
        narrower = replace(self, room=max(self.room - self.room // 10 - len(marker), 1), depth=self.depth + 1)
        for text, _ in narrower.split(blocks_of(inner)):
            marked = _under(marker, later_marker or " " * len(marker), text)
            if len(marked) > self.size and marker[:1].isdigit():
                yield from self._prose(marker, [])
            yield Piece(marked if len(marked) <= self.size else text)
            marker = later_marker

    def _code(self, block: Block) -> Iterable[Piece]:
        text = block.text
        if fence := FENCE.match(text):
            opening, *lines = text.split("\n")
            mark = fence[1]
            if lines and re.fullmatch(rf" {{0,3}}{mark}+", lines[-1]):
                lines.pop()
            else:
                text += "\n" + mark
            indent = fence.start(1)
            lines = [line[:indent].lstrip(" ") + line[indent:] for line in lines]
            language = opening[fence.end() :]
        else:
            mark, language, lines = "```", "", [re.sub(r"^(?: {1,4}|\t)", "", line) for line in text.split("\n")]
        if fence and len(text) <= self.size:
            return [Piece(text)]
        # Indented code gets a fence too, as its indent would mean something else after a list or a trimmed start.
        code = "\n".join(lines)
        mark = mark[0] * max([len(mark), *(len(run) + 1 for run in re.findall(f"{mark[0]}{{3,}}", code))])
        room = self.size - 2 * len(mark) - len(language) - 2
        if room < min(LEAST_ROOM, len(code) + 1):
            return self._prose(f"{language}\n{code}".strip(), [])
        return [Piece(f"{mark}{language}\n{part}\n{mark}") for part in _by_lines(code, room)]


def _under(marker: str, margin: str, text: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([marker + first, *(margin + line if line else margin.strip() for line in rest)])


def _by_lines(code: str, room: int) -> Iterator[str]:
    start = 0
    while len(code) - start > room:
        if (end := code.rfind("\n", start, start + room + 1)) > start:
            yield code[start:end]
            start = end + 1
        else:
            end = code.rfind(" ", start + room // 2, start + room) + 1 or start + room
            yield code[start:end]
            start = end
    yield code[start:]


def split(blocks: list[Block], size: int, overlap: int = 0) -> Iterator[str]:
    """Each text after the first opens with up to `overlap` characters of the one before."""
    if overlap and len(whole := Splitter(size, size).split(blocks)) == 1:
        yield whole[0].text
        return
    before = ""
    for text, glue in Splitter(size, max(size - overlap - 2, 1) if overlap else size).split(blocks):
        repeated = _tail(before, min(overlap, size - len(text) - len(glue))) if overlap else ""
        if not glue and FENCE_LIKE.search(repeated + text[:2]):  # The halves of a run of tildes would meet again.
            repeated = ""
        before = repeated + glue + text if repeated else text
        yield before


def _tail(markdown: str, length: int) -> str:
    if length < 1 or not (blocks := list(blocks_of(markdown))):
        return ""
    last = blocks[-1]
    if last.kind != "Paragraph":
        pieces = Splitter(length, length).split([last]) if length >= 5 * LEAST_ROOM else []
        return pieces[-1].text if pieces else ""
    start = max(len(last.text) - length, 0)
    start = next((end for opening, end in last.parts if opening < start < end), start)
    if start and (space := re.compile(r"\s+").search(last.text, start - 1)):
        start = space.end()
    return "" if FENCE_LIKE.search(last.text[start:]) else last.text[start:]
