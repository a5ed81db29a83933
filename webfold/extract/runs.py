"""Split what lies directly in a box into runs: an inner box, a paragraph, a line of loose text, many paragraphs."""

from itertools import islice
from typing import NamedTuple

from lxml import etree

from webfold.extract import block
from webfold.extract.document import Element

UNREAD = ("script", "style")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
WRITTEN = HEADINGS | frozenset("p pre ul ol dl blockquote figure address details math".split())
INLINE = frozenset(
    "a abbr acronym b bdi bdo big br cite code del dfn em font i img input ins kbd label mark nobr q s samp select small "
    "span strike strong sub sup time tt u var wbr".split()
)
MEDIA = ("img", "video", "audio", "iframe", "object", "embed")
WHITE_SPACE = b" \t\n\r\f"
EDGE = 4  # How many runs at each end of a long box are told apart.


class _Boxes:
    """Every tag but those of written text, so that custom elements count."""

    def __contains__(self, tag: str) -> bool:
        return tag in ("ul", "ol") or (bool(tag) and tag not in WRITTEN and tag not in ("svg", "select", "button"))


BOXES = _Boxes()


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
    return _squeezed(element.text)


def runs_in(box: Element, whole: bytes, apart: set[Element]) -> list[Run]:
    """The runs of a box whose text is `whole`. Elements in `apart` are never merged with their neighbours."""
    children = list(box)
    runs: list[Run] = []
    line_start, line, bare = 0, [_squeezed(box.text)], False  # The loose text being gathered.
    bare = bool(line[0])
    ruled = 0
    for index, child in enumerate(children):
        tag, tail = str(child.tag), _squeezed(child.tail)
        text = whole if len(children) == 1 and not (bare or tail) else text_of(child)
        if tag in INLINE and tag != "br" and not (len(child) and _wraps_blocks(child, apart)):
            line += (text, tail)
            bare = bare or bool(tail)
            continue
        if bare or line_start < index:
            runs += _line(children, line_start, index, line, bare, ruled)
        if tag == "hr":
            ruled = block.RULED
        elif run := _single(child, index, tag, text, ruled):
            runs.append(run)
        line_start, line, bare = index + 1, [tail], bool(tail)
    if bare or line_start < len(children):
        runs += _line(children, line_start, len(children), line, bare, ruled)
    return _merged(runs, apart) if len(runs) > 2 * EDGE + 1 else runs


def _squeezed(text: str | None) -> bytes:
    return text.encode().translate(None, WHITE_SPACE) if text and not text.isspace() else b""


def _wraps_blocks(inline: Element, apart: set[Element]) -> bool:
    return inline in apart or inline[0].tag not in INLINE or inline[-1].tag not in INLINE


def _single(element: Element, index: int, tag: str, text: bytes, flags: int) -> Run | None:
    if not text:
        picture = next(element.iter(*MEDIA), None)
        if picture is None:
            return None
        text, flags = picture.get("src", "").rpartition("/")[2].encode(), flags | block.PICTURE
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


def _line(children: list[Element], start: int, stop: int, texts: list[bytes], bare: bool, flags: int) -> list[Run]:
    """Inline elements are one run if there is text between them, and otherwise a run each."""
    if bare:
        return [Run(start, stop, children[start:stop], "", b"".join(texts), flags | block.LOOSE | block.PROSE)]
    singles = (
        _single(children[index], index, str(children[index].tag), text, flags)
        for index, text in zip(range(start, stop), texts[1::2], strict=True)
    )
    return [run for run in singles if run]


def _merged(runs: list[Run], apart: set[Element]) -> list[Run]:
    """Join the paragraphs and repeated boxes in the middle of a long box, where no template has a slot."""
    groups: list[list[Run]] = []
    seen: dict[tuple[str, str | None], int] = {}
    joinable = False
    for index, run in enumerate(runs):
        plain = bool(run.flags & block.PROSE) and run.tag != "h1"
        if run.tag and not plain:
            key = run.tag, run.elements[0].get("class")
            seen[key] = seen.get(key, 0) + 1
            plain = seen[key] > EDGE or len(groups) > 100
        plain = (
            plain
            and EDGE <= index < len(runs) - EDGE
            and not (run.tag and run.elements[0] in apart and len(groups) < 200)
        )
        if plain and joinable:
            groups[-1].append(run)
        else:
            groups.append([run])
        joinable = plain
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _joined(runs: list[Run]) -> Run:
    elements = [element for run in runs for element in run.elements]
    text = b"".join([run.text for run in runs if not run.flags & block.PICTURE])
    flags = runs[len(runs) // 2].flags & block.PROSE | runs[0].flags & block.RULED | block.LOOSE
    return Run(runs[0].start, runs[-1].stop, elements, "", text, flags)
