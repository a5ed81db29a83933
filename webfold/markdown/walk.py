"""markdownify's walk, redone for lxml trees: without recursion, and without building a string for each element.

Text gathers in a buffer until the edge of a block, where it is finished as one paragraph. Inline elements that are
still open at that point are applied to each paragraph in turn, so a link around a heading and a paragraph gives two.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markdownify import MarkdownConverter

from webfold.extract.document import Element
from webfold.limits import MAX_BLOCK_NESTING
from webfold.markdown.blocks import HARD_BREAK, Block
from webfold.markdown.draft import Draft
from webfold.markdown.escape import BLOCK_START_CHARACTERS, escape_line_start
from webfold.markdown.formulas import TexInProse
from webfold.markdown.inline import BLANK, code_span, finish
from webfold.markdown.recognise import TELLING_ATTRIBUTES, TELLING_TAGS, Recogniser, role_by_class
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
from webfold.markdown.tree import anchors_in, bare_text
from webfold.markdown.wrapping import wrap_line

type Rule = Callable[[Element, str, set[str]], str]

# How the walk treats an element. Any other element is only its content.
EDGE = 1  # Starts and ends a paragraph.
SPAN = 2  # Its rule wraps the text of each paragraph that it covers.
LABEL = 3  # Both of those.
ATOM = 4  # Its rule reads the element and returns inline text.
BLOCK = 5  # Its rule reads the element and returns a block, or adds several.
PARAGRAPHS = (EDGE, LABEL)
KINDS = {
    name: kind
    for kind, names in {
        EDGE: "address article aside body center dd details dialog div dl fieldset figcaption figure footer form "
        "header hgroup main nav p search section tbody td tfoot th thead tr",
        SPAN: "a button code del em q rt strong sub sup",
        LABEL: "dt signature",
        ATOM: "br dropped formula img input media select svg",
        BLOCK: "blockquote callout h1 h2 h3 h4 h5 h6 hr li list pre table",
    }.items()
    for name in names.split()
}
SAME_AS = {
    alias: name
    for name, aliases in {
        "strong": "b",
        "em": "cite dfn i var",
        "del": "s strike",
        "code": "kbd samp tt",
        "dt": "caption legend summary",
        "list": "dir menu ol ul",
        "pre": "listing plaintext textarea xmp",
        "media": "audio iframe video",
        "formula": "math mjx-container",
        "button": "label",
        "dropped": "annotation canvas datalist head map noembed noframes rp style title",
    }.items()
    for alias in aliases.split()
}
# For each tag: its rule's name, its kind, and whether the recogniser must look at it.
READINGS: dict[object, tuple[str, int, bool]] = {
    tag: (
        "strong" if SAME_AS.get(tag, tag) == "dt" else SAME_AS.get(tag, tag),
        KINDS.get(SAME_AS.get(tag, tag), 0),
        tag in TELLING_TAGS,
    )
    for tag in (*KINDS, *SAME_AS, *TELLING_TAGS)
}
ONLY_CONTENT = ("", 0, False)
NOTED_ATTRIBUTES = TELLING_ATTRIBUTES | {"id", "name"}
ADDS_NOTHING_INSIDE = {name: (name,) for name in ("button", "del", "em", "rt", "strong")} | dict.fromkeys(
    ("code", "signature"), ("code", "em", "signature", "strong")
)
MOST_OPEN_SPANS = 16
NARROWEST_WRAP = 20


@dataclass(slots=True)
class Span:
    name: str
    element: Element
    rule: Rule | None
    start: int  # Its first piece in the buffer.


class Walk(MarkdownConverter):
    """The state of one conversion. `parent_tags` holds `_inline` in a heading and `_cell` in a table's cell."""

    convert_fn_cache: dict[str, Any]
    get_conv_fn_cached: Callable[[str], Any]

    def __init__(self, content: Element, wrap: int) -> None:
        super().__init__()
        self.draft = Draft("", [], [])
        self.recogniser = Recogniser(content)
        self.tex_in_prose = TexInProse(content)
        self.wrap = wrap
        self.margin = 0
        self.depth = 0
        self.parent_tags: set[str] = set()
        self.blocks: list[str] = []
        self.buffer: list[str] = []
        self.spans: list[Span] = []
        self.seen_ids: set[str] = set()
        self.waiting_ids: list[str] = []  # For whatever is written next.
        self.buffered_ids: list[str] = []  # One for each PLACE in the buffer.

    def walk(self, parent: Element, *, itself: bool = False) -> None:
        """Convert what is inside an element, or with `itself` the element too."""
        buffer, write, spans = self.buffer, self.buffer.append, self.spans
        above: list[tuple[Element, int, Span | None]] = []
        if not itself and (text := parent.text):
            write(text)
        element = parent if itself else parent[0] if len(parent) else None
        while True:
            if element is None:
                if not above:
                    return
                element, kind, span = above.pop()
            else:
                tag = element.tag
                name, kind, telling = READINGS.get(tag, ONLY_CONTENT)
                for key, value in element.items():
                    if key == "class":
                        if role_by_class(value):
                            telling = True
                    elif key in NOTED_ATTRIBUTES:
                        if key in TELLING_ATTRIBUTES:
                            telling = True
                        elif key == "id" or tag == "a":
                            self.note_id(value)
                if telling:
                    name, kind, _ = READINGS.get(self.recogniser.name_of(element), ONLY_CONTENT)
                span = None
                if kind:
                    if kind == BLOCK and (self.depth >= MAX_BLOCK_NESTING or "_inline" in self.parent_tags):
                        kind = BLOCK if name == "pre" and "_inline" not in self.parent_tags else EDGE
                    if kind >= ATOM:
                        self.convert_whole(name, kind, element)
                    elif name == "code" and (text := bare_text(element)):
                        write(code_span(text))
                        kind = ATOM
                    else:
                        if kind != SPAN and buffer:
                            self.end_paragraph()
                        if kind != EDGE:
                            span = self.open_span(name, element)
                if kind < ATOM:
                    if (text := element.text) and (buffer or not text.isspace()):
                        write(text)
                    if len(element):
                        above.append((element, kind, span))
                        element = element[0]
                        continue
            if span and spans and spans[-1] is span:
                self.apply(spans.pop())
            if buffer and kind in PARAGRAPHS:
                self.end_paragraph()
            if element is parent:
                return
            if (text := element.tail) and (buffer or not text.isspace()):
                write(text)
            element = element.getnext()

    def convert_whole(self, name: str, kind: int, element: Element) -> None:
        if kind == BLOCK and self.buffer:
            self.end_paragraph()
        if len(element) and (kind == ATOM or name == "pre"):
            self.note_ids_in(element)
        if result := self.get_conv_fn_cached(name)(element, "", self.parent_tags):
            if kind == BLOCK:
                self.blocks.append(Block(result.strip("\n")))
            else:
                self.buffer.append(result)

    def blocks_of(self, element: Element, margin: int = 0) -> list[str]:
        """The blocks inside an element, which will be indented by `margin`."""
        outer, self.blocks = self.blocks, []
        self.depth += 1
        self.margin += margin
        self.walk(element)
        if self.buffer:
            self.end_paragraph()
        self.depth -= 1
        self.margin -= margin
        inner, self.blocks = self.blocks, outer
        return inner

    def open_span(self, name: str, element: Element) -> Span | None:
        if name == "a" and element.get("href") is None:
            return None
        spans = self.spans
        if len(spans) >= MOST_OPEN_SPANS:
            spans[:] = [outer for outer in spans if outer.rule]
            if len(spans) >= MOST_OPEN_SPANS:
                return None
        for outer in spans:
            if outer.name == name == "a":
                # As in a browser, a link ends where the next one starts.
                self.apply_all()
                outer.name, outer.rule = "", None
            elif name in ADDS_NOTHING_INSIDE.get(outer.name, ()):
                return None
        rule = self.convert_fn_cache.get(name) or self.get_conv_fn_cached(name)
        spans.append(span := Span(name, element, rule, len(self.buffer)))
        return span

    def apply(self, span: Span) -> None:
        """Wrap the span's part of the buffer, leaving outside it the blanks at its ends."""
        buffer = self.buffer
        start = span.start
        text = buffer[start] if len(buffer) == start + 1 else "".join(buffer[start:])
        if span.rule and (core := text.strip(BLANK)):
            wrapped = span.rule(span.element, core, self.parent_tags)
            if PLACE in core:  # A rule may drop its text, but each id must keep its token.
                wrapped = PLACE * (core.count(PLACE) - wrapped.count(PLACE)) + wrapped
            del buffer[start:]
            buffer.append(wrapped if core is text else text.replace(core, wrapped, 1))

    def apply_all(self) -> None:
        for span in reversed(self.spans):
            self.apply(span)
        for span in self.spans:
            span.start = len(self.buffer)

    def take_stream(self) -> str:
        if self.spans:
            self.apply_all()
            for span in self.spans:
                span.start = 0
        stream = "".join(self.buffer)
        self.buffer.clear()
        return stream

    def end_paragraph(self) -> None:
        if "_inline" in self.parent_tags:
            self.buffer.append(" ")
            return
        stream = self.take_stream()
        if self.buffered_ids:
            ids_by_line = self.ids_by_line(stream)
            if stream := stream.replace(PLACE, "").strip(BLANK):
                self.add_paragraph(stream, ids_by_line)
            self.waiting_ids += ids_by_line[-1]
        elif stream := stream.strip(BLANK):
            self.add_paragraph(stream, None)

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

    def add_paragraph(self, stream: str, ids_by_line: list[list[str]] | None) -> None:
        if "$" in stream or "\\" in stream:
            stream = self.tex_in_prose.mark_up(stream)
        in_cell = "_cell" in self.parent_tags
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
