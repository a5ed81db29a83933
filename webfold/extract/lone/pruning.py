"""Take the unwanted passages out of the tree, and leave the rest where it stood."""

from collections.abc import Sequence
from itertools import accumulate

from lxml import etree

from webfold.extract.document import Element
from webfold.extract.lone.cues import HIDING_STYLE, label_of, label_tokens, role_mask, roles_of
from webfold.extract.lone.passages import BLOCKS, UNREAD, Box, Layout

DROPPED = "webfold-dropped"
REVEALED_SHARE = 0.8
CHROME = role_mask("menu", "header", "footer", "aside", "promotion", "overlay")


def readable_body(root: Element) -> Element:
    """The body without scripts, styles and drop-down lists. MathJax keeps its formulas in scripts, so those stay."""
    body = next(root.iterchildren("body"))
    for script in body.iter("script"):
        if not script.get("type", "").startswith("math/tex"):
            script.tag = DROPPED
    etree.strip_elements(body, DROPPED, "style", "select", "datalist", with_tail=False)
    return body


def prune(layout: Layout, kept: Sequence[bool]) -> None:
    counts = [0, *accumulate(kept)]
    own_text = {passage.box: is_kept for passage, is_kept in zip(layout.passages, kept, strict=True)}
    boxes = {box.element: box for box in layout.boxes}
    body = layout.boxes[0]
    # Each entry is a box that is kept in part, and whether the text of the block that it lies in is kept.
    pending: list[tuple[Box, bool | None]] = [(body, None)]
    while pending:
        box, text_kept = pending.pop()
        if box.tag in BLOCKS:
            text_kept = own_text.get(box)
        if text_kept is False:
            box.element.text = None
        position = box.start
        for element in box.element:
            if text_kept is False:
                element.tail = None
            if (child := boxes.get(element)) is None:
                # It is a picture or the like, or else a later part of the text of the block that it lies in.
                beside_content = any(kept[max(0, position - 1) : position + 1])
                if not text_kept and not (beside_content and _is_picture(element, box)):
                    _drop(element)
                continue
            position = child.stop
            count = counts[child.stop] - counts[child.start]
            if not count and (child.tag in BLOCKS or not text_kept):
                _drop(element)
            elif count < child.stop - child.start:
                pending.append((child, text_kept))
    etree.strip_elements(body.element, DROPPED, with_tail=False)
    _reveal(layout, kept)


def _reveal(layout: Layout, kept: Sequence[bool]) -> None:
    """Some pages hide their content until a script has run, and the converter leaves out what is hidden."""
    sizes = (len(passage.text) * is_kept for passage, is_kept in zip(layout.passages, kept, strict=True))
    totals = [0, *accumulate(sizes)]
    for box in layout.boxes:
        if totals[box.stop] - totals[box.start] > REVEALED_SHARE * totals[-1] and (
            box.stop - box.start > 1 or len(kept) == 1
        ):
            attributes = box.element.attrib
            attributes.pop("hidden", "")
            if HIDING_STYLE.search(attributes.get("style", "")):
                del attributes["style"]
            if "hidden" in attributes.get("class", "").split():
                del attributes["class"]
            if box.tag == "noscript":
                box.element.tag = "div"


def _is_picture(element: Element, parent: Box) -> bool:
    """Whether an element that begins no passage is neither the rest of one nor named as chrome."""
    if element.tag not in UNREAD and element.tag not in BLOCKS and any(map(str.strip, element.itertext())):
        return False
    return not roles_of(label_tokens(label_of(Box(element, str(element.tag), parent)))) & CHROME


def _drop(element: Element) -> None:
    if element.tail and not element.tail.isspace():  # An empty block keeps the text on either side apart.
        element.clear(keep_tail=True)
        element.tag = "div"
    else:
        element.tag = DROPPED
