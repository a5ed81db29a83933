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
from webfold.markdown.blocks import Block
from webfold.markdown.code import is_broken_into_lines, stands_alone
from webfold.markdown.inline import BLANK, code_span
from webfold.markdown.kinds import ADDS_NOTHING_INSIDE, ATOM, BLOCK, EDGE, ONLY_CONTENT, PARAGRAPHS, READINGS, SPAN
from webfold.markdown.paragraphs import Paragraphs
from webfold.markdown.recognise import TELLING_ATTRIBUTES, Recogniser, role_by_class
from webfold.markdown.tokens import PLACE
from webfold.markdown.tree import bare_text

type Rule = Callable[[Element, str, set[str]], str]

NOTED_ATTRIBUTES = TELLING_ATTRIBUTES | {"id", "name"}
MOST_OPEN_SPANS = 16


@dataclass(slots=True, eq=False)
class Span:
    name: str
    element: Element
    rule: Rule
    start: int  # Its first piece in the buffer.


class Walk(MarkdownConverter, Paragraphs):
    """`parent_tags` holds `_inline` in a heading, `_cell` in a table's cell and `_header` in its header row."""

    convert_fn_cache: dict[str, Any]
    get_conv_fn_cached: Callable[[str], Any]

    def __init__(self, content: Element, wrap: int) -> None:
        MarkdownConverter.__init__(self)
        Paragraphs.__init__(self, content, wrap)
        self.recogniser = Recogniser(content)
        self.depth = 0
        self.parent_tags: set[str] = set()
        self.spans: list[Span] = []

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
                    elif name == "code" and not buffer and not self.parent_tags and stands_alone(element):
                        self.convert_whole("pre", kind := BLOCK, element)
                    elif name == "code" and (text := bare_text(element)):
                        write(code_span(text))
                        kind = ATOM
                    elif name == "code" and not self.parent_tags and is_broken_into_lines(element):
                        self.convert_whole("pre", kind := BLOCK, element)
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
            return None
        for outer in spans:
            if outer.name == name == "a":
                # As in a browser, a link ends where the next one starts.
                self.apply_all()
                spans.remove(outer)
                break
            if name in ADDS_NOTHING_INSIDE.get(outer.name, ()):
                return None
        rule = self.convert_fn_cache.get(name) or self.get_conv_fn_cached(name)
        spans.append(span := Span(name, element, rule, len(self.buffer)))
        return span

    def apply(self, span: Span) -> None:
        """Wrap the span's part of the buffer, leaving outside it the blanks at its ends."""
        buffer = self.buffer
        start = span.start
        text = buffer[start] if len(buffer) == start + 1 else "".join(buffer[start:])
        if core := text.strip(BLANK):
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
        self.write_stream(self.take_stream(), "_cell" in self.parent_tags)
