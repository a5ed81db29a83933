"""Find the elements that may be a page's title. Which of them is, the rest of the site shows."""

import re
from itertools import islice
from zlib import crc32

from webfold.extract.block import FIRST_CHROME_ROLE, FORMAL_TITLE, SURE_TITLE
from webfold.extract.document import Element
from webfold.extract.labels import label_of
from webfold.extract.runs import text_of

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
            found.append((heading, crc32(text), rank))
    if title and not any(rank >= SURE_TITLE for _, _, rank in found):
        found += _stand_ins(body, title)
    return found


def _is_in(text: bytes, title: bytes) -> bool:
    text = text.lower().removesuffix("¶".encode()).removesuffix(b"#")
    return bool(title) and ((text in title and len(text) * 8 > len(title)) or title in text)


def _stand_ins(body: Element, title: bytes) -> list[tuple[Element, int, int]]:
    """Elements that are no headings but are styled as one, and say what `<title>` says."""
    found = []
    for element in islice(body.iter("div", "span", "p", "td", *STYLED), MOST_STAND_INS):
        if element.tag in STYLED or TITLE_CLASS.search(element.get("class", "")):
            text = element.text if element.text and len(element) else None
            squeezed = "".join(text.split()).encode() if text else text_of(element) if len(element) < 2 else b""
            if len(squeezed) > 2 and squeezed.lower() in title and _is_in(squeezed, title) and not _in_chrome(element):
                found.append((element, crc32(squeezed), SURE_TITLE))
    return found[:3]


def _in_chrome(element: Element) -> bool:
    around = islice(element.iterancestors(), 4)
    return any(box.tag == "a" or label_of(box, str(box.tag)).role >= FIRST_CHROME_ROLE for box in around)
