"""Split what lies directly in a box into runs: an inner box, a paragraph, a line of loose text, many paragraphs."""

from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from lxml import etree

from webfold.extract import block
from webfold.extract.document import Element

UNREAD = ("script", "style")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
WRITTEN = HEADINGS | frozenset("p pre ul ol dl blockquote figure address details math".split())  # noqa: SIM905
INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code del dfn em font i img input ins kbd label mark nobr q s samp select "  # noqa: SIM905
    "small span strike strong sub sup time tt u var wbr".split()
)
SOLID = WRITTEN - {"ul", "ol"} | {"", "svg", "select", "button"}  # Any other tag, custom ones too, may be a box.
MEDIA = ("img", "video", "audio", "iframe", "object", "embed")
WHITE_SPACE = b" \t\n\r\f"
EDGE = 4  # How many runs at each end of a long box are told apart.
LONGEST_SIGNATURE = 300
MOST_KINDS = 24  # And how many kinds of box between them.


class Run(NamedTuple):
    start: int
    stop: int
    elements: list[Element]
    tag: str  # Empty unless the run is exactly one element.
    text: bytes  # For a picture, the name of its file.
    flags: int


def text_of(element: Element) -> bytes:
    """The element's text as UTF-8, without white space."""
    if len(element):
        return etree.tostring(element, method="text", encoding="utf-8", with_tail=False).translate(None, WHITE_SPACE)
    return squeezed(element.text)


def picture_in(element: Element) -> bytes:
    """What stands for the text of an element that has none: the name of its first image or player, if any."""
    picture = next(element.iter(*MEDIA), None)
    if picture is None:
        return b""
    source = picture.get("data-src") or picture.get("src") or "?"
    return (source.rpartition("/")[2] + picture.get("alt", "")).encode() or b"?"


def runs_in(box: Element, whole: bytes, apart: set[Element]) -> list[Run]:
    """The runs of a box whose text is `whole`. Elements in `apart` are never merged with their neighbours."""
    children = list(box)
    pieces = _pieces(box, children, whole, apart)
    runs: list[Run] = []
    line_start = ruled = 0
    for index, child in enumerate(children):
        tag = str(child.tag)
        if tag in INLINE and tag != "br" and not (len(child) and _wraps_blocks(child, apart)):
            continue
        if line_start < index or pieces[2 * index]:
            runs += _line(children, pieces, line_start, index, ruled)
        if tag == "hr":
            ruled = block.RULED
        elif run := _single(child, index, tag, pieces[2 * index + 1], ruled):
            runs.append(run)
            if run.flags & (block.HEADING | block.HEADED) or len(run.text) > LONGEST_SIGNATURE:
                ruled = 0
        line_start = index + 1
    if line_start < len(children) or pieces[-1]:
        runs += _line(children, pieces, line_start, len(children), ruled)
    return _merged(runs, apart) if len(runs) > 2 * EDGE + 1 else runs


def _pieces(box: Element, children: list[Element], whole: bytes, apart: set[Element]) -> list[bytes]:
    """The box's first text, then the text of each child and the text after it.

    One child is not read but sliced from the whole. That is mostly the largest, which saves reading the page again at
    each level.
    """
    pieces = [squeezed(box.text)]
    if not children:
        return pieces
    unread = next((child for child in children if child in apart), children[-1])
    for child in children:
        pieces += (b"" if child is unread else text_of(child), squeezed(child.tail))
    at = 2 * children.index(unread) + 1
    pieces[at] = whole[sum(map(len, pieces[:at])) : len(whole) - sum(map(len, pieces[at:]))]
    return pieces


def squeezed(text: str | None) -> bytes:
    return text.encode().translate(None, WHITE_SPACE) if text and not text.isspace() else b""


def _wraps_blocks(inline: Element, apart: set[Element]) -> bool:
    return inline in apart or inline[0].tag not in INLINE or inline[-1].tag not in INLINE


def _single(element: Element, index: int, tag: str, text: bytes, flags: int) -> Run | None:
    if not text:
        if (text := picture_in(element)) == b"":
            return None
        flags |= block.PICTURE
    if tag in WRITTEN:
        flags |= block.PROSE | block.HEADING * (tag in HEADINGS)
    elif _opens_with_heading(element):
        flags |= block.HEADED
    return Run(index, index + 1, [element], tag, text, flags)


def _opens_with_heading(element: Element) -> bool:
    for inner in islice(element.iter(), 7):
        if inner.tag in HEADINGS:
            return True
        if inner.text and not inner.text.isspace():
            break
    return False


def _line(children: list[Element], pieces: list[bytes], start: int, stop: int, flags: int) -> list[Run]:
    """Inline elements are one run if there is text between them, and otherwise a run each."""
    texts = pieces[2 * start : 2 * stop + 1]
    if any(texts[::2]):
        return [Run(start, stop, children[start:stop], "", b"".join(texts), flags | block.LOOSE | block.PROSE)]
    singles = (_single(children[i], i, str(children[i].tag), pieces[2 * i + 1], flags) for i in range(start, stop))
    return [run for run in singles if run]


def _merged(runs: list[Run], apart: set[Element]) -> list[Run]:
    """Join the paragraphs and repeated boxes in the middle of a long box, where no template has a slot."""
    plain = [False] * len(runs)
    seen: dict[tuple[str, str | None], int] = {}
    for index, run in enumerate(runs[:-EDGE]):
        if run.tag and run.elements[0] in apart:
            continue
        plain[index] = index >= EDGE and bool(run.flags & block.PROSE)
        if not run.flags & block.PROSE:
            key = run.tag, run.elements[0].get("class")
            seen[key] = seen.get(key, 0) + 1
            plain[index] = seen[key] > EDGE or len(seen) > MOST_KINDS
    plain[-EDGE - 1] &= not runs[-EDGE - 1].flags & block.HEADING  # It stays with what it is about.
    # A joined run takes the text at both its ends, so loose text beside one has to be part of it.
    joins = [
        plain[index] or (not run.tag and True in plain[max(0, index - 1) : index + 2]) for index, run in enumerate(runs)
    ]
    merged: list[Run] = []
    for joined, pairs in groupby(zip(joins, runs, strict=True), key=itemgetter(0)):
        group = [run for _, run in pairs]
        merged += [_joined(group)] if joined and len(group) > 1 else group
    return merged


def _joined(runs: list[Run]) -> Run:
    elements = [element for run in runs for element in run.elements]
    text = b"".join([run.text for run in runs if not run.flags & block.PICTURE])
    flags = runs[len(runs) // 2].flags & block.PROSE | runs[0].flags & block.RULED | block.LOOSE
    return Run(runs[0].start, runs[-1].stop, elements, "", text, flags)
