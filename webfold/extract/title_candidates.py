"""Find the elements that may be a page's title. Which of them is, the rest of the site shows."""

import re
from itertools import islice
from zlib import crc32

from webfold.extract.block import FIRST_CHROME_ROLE, FORMAL_TITLE, SURE_TITLE
from webfold.extract.document import Element
from webfold.extract.labels import label_of
from webfold.extract.runs import squeezed, text_of

MOST_HEADINGS = 10
MOST_STAND_INS = 150
STYLED = ("h4", "h5", "h6", "b", "strong", "big", "font")
TITLE_CLASS = re.compile("title|headline|heading|caption|subject", re.IGNORECASE)


def likely_titles(body: Element, title: bytes) -> list[tuple[Element, int, int]]:
    """Elements with their digest and a rank: being a high heading counts, and so does being in `<title>`."""
    title = title.lower()
    headings = list(islice(body.iter("h1", "h2", "h3"), MOST_HEADINGS))
    if len(headings) == MOST_HEADINGS:
        headings += [heading for heading in islice(body.iter("h1"), 2) if heading not in headings]
    found = []
    for heading in headings:
        text, tag = text_of(heading), heading.tag
        if text and (rank := FORMAL_TITLE * (_is_in(text, title) + (tag == "h1")) + (tag == "h2")):
            if rank >= FORMAL_TITLE and next(heading.iterancestors("nav", "aside", "footer"), None) is not None:
                rank = 1
            found.append((heading, crc32(text), rank))
    entries = [
        heading for heading, _, rank in found if rank == FORMAL_TITLE and heading.find(".//a[@href]") is not None
    ]
    if len(entries) > 1:  # A listing that gives each entry an <h1>.
        found = [candidate for candidate in found if candidate[0] not in entries]
    if title and not any(rank >= SURE_TITLE for _, _, rank in found):
        found += _stand_ins(body, title)
    return found


def _is_in(text: bytes, title: bytes) -> bool:
    text = text.lower().removesuffix("¶".encode()).removesuffix(b"#")
    return bool(title) and ((text in title and len(text) * 8 > len(title)) or title in text)


def _stand_ins(body: Element, title: bytes) -> list[tuple[Element, int, int]]:
    """Elements that are no headings but say what `<title>` says: styled as a heading, or else standing alone."""
    styled, alone = [], []
    for element in islice(body.iter("div", "span", "p", "td", *STYLED), MOST_STAND_INS):
        text = squeezed(element.text)
        if len(text) > 2 and text.lower() in title and _is_in(text, title) and not _in_chrome(element):
            parent = element.getparent()
            if element.tag in STYLED or TITLE_CLASS.search(element.get("class", "")):
                styled.append((element, crc32(text), SURE_TITLE))
            elif not len(element) and parent is not None and parent.find(".//a") is None:
                alone.append((element, crc32(text), SURE_TITLE))
    return styled[:3] + alone[:1]


def _in_chrome(element: Element) -> bool:
    around = islice(element.iterancestors(), 4)
    return any(box.tag == "a" or label_of(box, str(box.tag)).role >= FIRST_CHROME_ROLE for box in around)
