"""A page as a sequence of passages, and the boxes around them.

A passage is the text that one block element holds itself: a paragraph, a heading, a list item. A code block, a formula
or a data table is one passage, so it is kept or dropped whole. A box is any element with text in it. The passages of a
box are consecutive, so a sum over a box is the difference of two running totals.
"""

from dataclasses import dataclass
from itertools import accumulate

from lxml import etree

from webfold.extract.document import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = (
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav noscript ol p pre section summary "
    "table td th tr ul"
)
UNREAD_TAGS = "audio canvas datalist iframe object script select style svg template textarea title video"
BLOCKS, UNREAD = frozenset(BLOCK_TAGS.split()), frozenset(UNREAD_TAGS.split())
SPECIAL = UNREAD | {"pre", "table", "nav", "math"}
MOST_CHARACTERS_PER_DATA_CELL = 400


class Box:
    """An element and the passages `start` to `stop - 1` in it."""

    __slots__ = ("element", "images", "index", "parent", "parent_index", "start", "stop", "tag")

    def __init__(self, element: Element, tag: str, parent: Box | None) -> None:
        self.element = element
        self.tag = tag
        self.parent = parent
        self.index = self.parent_index = self.start = self.stop = -1
        self.images = 0


class Passage:
    """`box` is its block element, and `lead` the innermost element around its first word."""

    __slots__ = ("box", "lead", "linked", "pieces", "text", "whole")

    def __init__(self, box: Box, lead: Box) -> None:
        self.box = box
        self.lead = lead
        self.pieces: list[str] = []
        self.text = ""
        self.linked = 0.0  # The share of the text that lies in links.
        self.whole = False  # A code block, data table or menu, which was not looked into.


@dataclass(frozen=True, slots=True)
class Layout:
    passages: list[Passage]
    boxes: list[Box]  # In document order, so the body is first and a parent precedes its children.
    size_totals: list[int]  # Running totals in UTF-8 bytes, by which Chinese weighs about as English does.

    def size(self, box: Box) -> int:
        return self.size_totals[box.stop] - self.size_totals[box.start]


def read_layout(body: Element) -> Layout:
    passages: list[Passage] = []
    boxes: list[Box] = []
    box = block = Box(body, "body", None)
    passage: Passage | None = None
    outer: list[tuple[Box, Passage | None]] = []
    links = 0

    def add(text: str, linked: float) -> Passage:
        nonlocal passage
        if passage is None:
            passage = Passage(block, box)
            _register(box, boxes, len(passages))
            passages.append(passage)
        passage.pieces.append(text)
        passage.linked += linked
        return passage

    walk = etree.iterwalk(body, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            text = element.text
            if element is not body:
                tag: str = element.tag  # type: ignore[assignment]
                box = Box(element, tag, box)
                if tag in BLOCKS:
                    outer.append((block, passage))
                    block, passage = box, None
                elif tag == "a":
                    links += element.get("href") is not None
                elif tag == "img":
                    box.images = 1
                if tag in SPECIAL and (tag in UNREAD or _is_whole(element, tag)):
                    walk.skip_subtree()
                    if tag not in UNREAD and (text := _spaced_text(element, tag)):
                        add(text, len(text) if links or tag == "nav" else _linked(element, tag)).whole |= tag != "math"
                    continue
        else:
            box.stop = len(passages)
            if box.parent is None:
                break
            if box is block:
                block, passage = outer.pop()
            elif box.tag == "a":
                links -= element.get("href") is not None
            box.parent.images += box.images
            box, text = box.parent, element.tail
        if text and not text.isspace():
            text = text.strip()
            add(text, len(text) if links else 0)

    for passage in passages:
        passage.text = " ".join(passage.pieces)
        passage.linked = min(1.0, passage.linked / (len(passage.text) - len(passage.pieces) + 1))
    return Layout(passages, boxes, [0, *accumulate(len(passage.text.encode()) for passage in passages)])


def _register(box: Box | None, boxes: list[Box], start: int) -> None:
    """Number the box and those of its ancestors that held no text until now."""
    fresh = []
    while box is not None and box.index < 0:
        fresh.append(box)
        box = box.parent
    for box in reversed(fresh):
        box.index, box.start = len(boxes), start
        box.parent_index = box.parent.index if box.parent else -1
        boxes.append(box)


def _is_whole(element: Element, tag: str) -> bool:
    if tag == "nav":  # One that was never closed holds the page.
        return next(element.iterdescendants("nav", "h1", "main", "article", "footer"), None) is None
    return tag != "table" or _is_data_table(element)


def _is_data_table(table: Element) -> bool:
    if next(table.iterdescendants("table", "h1", "h2", "form"), None) is not None:
        return False
    if next(table.iterdescendants("th"), None) is not None:
        return True
    cells = sum(1 for _ in table.iterdescendants("td"))
    size = len(etree.tostring(table, method="text", encoding=str, with_tail=False))
    return cells >= 4 and size < cells * MOST_CHARACTERS_PER_DATA_CELL


def _spaced_text(element: Element, tag: str) -> str:
    if tag == "table":
        return " ".join(" ".join(element.itertext()).split())
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def _linked(element: Element, tag: str) -> int:
    return sum(len(link.text or "") for link in element.iter("a")) if tag == "table" else 0
