"""The top-level blocks of some Markdown, as a CommonMark parser finds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyromark

from webfold.markdown.reading import OPTIONS


@dataclass(slots=True)
class Block:
    kind: str  # The parser's name, such as Paragraph, Heading, CodeBlock, Table, List, BlockQuote or HtmlBlock.
    text: str
    detail: Any = None
    parts: list[tuple[int, int]] = field(default_factory=list)  # Where its items or inline elements lie in `text`.


def blocks_of(markdown: str) -> Iterator[Block]:
    """Blocks whose texts cover the source: what the parser passes over, such as link definitions, is of kind Other."""
    source = markdown.encode(errors="replace")  # The parser counts bytes.
    done = 0
    for kind, detail, start, end, parts in _spans(source):
        start = max(done, source.rfind(b"\n", 0, start) + 1)
        if between := source[done:start].strip():
            yield Block("Other", between.decode())
        text, places, position = "", [], start
        for part_start, part_end in parts:
            text += source[position:part_start].decode()
            opening = len(text)
            text += source[max(position, part_start) : part_end].decode()
            places.append((opening, len(text)))
            position = part_end
        yield Block(kind, (text + source[position:end].decode()).rstrip(), detail, places)
        done = end
    if rest := source[done:].strip():
        yield Block("Other", rest.decode())


def _spans(source: bytes) -> list[tuple[str, Any, int, int, list[tuple[int, int]]]]:
    spans: list[tuple[str, Any, int, int, list[tuple[int, int]]]] = []
    depth = 0
    event: Any
    for event, where in pyromark.events_with_range(source.decode(), options=OPTIONS):
        if "End" in event:
            depth -= 1
            continue
        opens = "Start" in event
        if depth == 0:
            tag = event["Start"] if opens else "Rule"
            kind, detail = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
            spans.append((kind, detail, where["start"], where["end"], []))
        elif depth == 1 and not isinstance(event, str) and "Text" not in event:
            spans[-1][4].append((where["start"], where["end"]))
        depth += opens
    return spans
