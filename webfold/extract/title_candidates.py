"""Find the elements that may be a page's title. Which of them is, the rest of the site shows."""

import re
from itertools import chain, islice
from zlib import crc32

from lxml import etree

from webfold.extract.block import FIRST_CHROME_ROLE, FORMAL_TITLE, SURE_TITLE
from webfold.extract.document import Element, has_text_beside
from webfold.extract.labels import label_of
from webfold.extract.runs import HEADINGS, INLINE, UNREAD, text_of

MOST_HEADINGS = 10
MOST_STAND_INS = 150
LONGEST_TITLE = 400
STYLED = ("h4", "h5", "h6", "b", "strong", "big", "font")
MOST_OPENING_ELEMENTS = 24
LONGEST_LINE = 200
NEVER_STAND_INS = HEADINGS | {"pre", "code", "ul", "ol", "dl", "th", "caption", "figure", "svg"}
LARGE_SIZES = frozenset(("5", "6", "7", "+2", "+3", "+4"))
TITLE_CLASS = re.compile("title|headline|heading|caption|subject", re.IGNORECASE)
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
SEPARATOR = re.compile(r" [-–—|·»(]")

type Candidate = tuple[Element, int, int]  # With its digest and rank.


class _Title:
    """What `<title>` says, as whole words."""

    def __init__(self, text: str) -> None:
        self.text = text[:LONGEST_TITLE].lower()
        self.words = _words(self.text)
        self.first_part = _words(SEPARATOR.split(self.text, 1)[0])

    def has(self, words: str) -> bool:
        return words in self.words and len(words) > 2 and len(words) * 8 > len(self.words)

    def matches(self, words: str) -> bool:
        return self.has(words) or (self.first_part in words and len(self.first_part) * 3 > max(len(words), 8))


def likely_titles(body: Element, title_text: str) -> list[Candidate]:
    """Being a high heading raises a candidate's rank, and so does being in `<title>`."""
    title = _Title(title_text)
    headings = list(islice(body.iter("h1", "h2", "h3"), MOST_HEADINGS))
    if len(headings) == MOST_HEADINGS:
        headings += [heading for heading in islice(body.iter("h1"), 2) if heading not in headings]
    found = []
    for heading in headings:
        text = (
            etree.tostring(heading, method="text", encoding="unicode", with_tail=False)
            if len(heading)
            else heading.text
        )
        words, tag = _words(text or ""), heading.tag
        if words.strip() and (rank := FORMAL_TITLE * (title.matches(words) + (tag == "h1")) + (tag == "h2")):
            if rank >= FORMAL_TITLE and next(heading.iterancestors("nav", "aside", "footer"), None) is not None:
                rank = 1
            found.append((heading, crc32(words.encode()), rank))
    entries = [
        heading for heading, _, rank in found if rank == FORMAL_TITLE and heading.find(".//a[@href]") is not None
    ]
    if len(entries) > 1:  # A listing that gives each entry an <h1>.
        found = [candidate for candidate in found if candidate[0] not in entries]
    if title.text and not any(rank >= SURE_TITLE for _, _, rank in found):
        found += _stand_ins(body, title)
    return found


def styled_titles(root: Element, title_text: str | None) -> list[str]:
    """What a page with no heading shows in place of one. With no `<title>` either, only a class can tell."""
    if title_text:
        return [element.text or "" for element, _, _ in _stand_ins(root, _Title(title_text))]
    named = (box for box in islice(root.iter("div", "span"), MOST_STAND_INS) if box.get("class") == "title")
    return ["".join(box.itertext()) for box in islice(named, 1)]


def promote_title(content: Element, title_text: str) -> None:
    """Make a heading of the line that opens the content, if it is the page's title in all but its tag."""
    for first in islice(content.iter(), MOST_OPENING_ELEMENTS):
        if first.tag in NEVER_STAND_INS:
            return
        if first.tag not in UNREAD and (text := (first.text or "").strip()):
            break
    else:
        return
    if first is content or len(first) or len(text) > LONGEST_LINE:
        return
    line = _line_of(first, content)
    if not line or _fills_cell(first, content):
        return
    named = any(TITLE_CLASS.search(element.get("class", "")) for element in line)
    large = any(element.tag == "font" and element.get("size") in LARGE_SIZES for element in line)
    title = _Title(title_text)
    says_title = title.has(_words(text)) and (named or any(element.tag in STYLED for element in line))
    if (first_heading := next(content.iter("h1"), None)) is not None:  # Some pages give an <h1> to each section.
        is_title = says_title and not title.matches(_words("".join(first_heading.itertext())))
    else:
        is_title = says_title or large or (named and not title_text)
    if is_title:
        outer, heading = line[-1], content.makeelement("h1")
        outer.addprevious(heading)
        heading.append(outer)


def _fills_cell(first: Element, content: Element) -> bool:
    """Whether an element is one value in a table's row, where a heading would break up the table."""
    cell = next(first.iterancestors("td"), None)
    if cell is None or cell.getnext() is None or content not in cell.iterancestors():
        return False
    return text_of(cell) == text_of(first)


def _line_of(first: Element, content: Element) -> list[Element]:
    """An element and the inline wrappers that hold only it, or nothing if other text shares its line."""
    line = [first]
    while (parent := line[-1].getparent()) is not None:
        inner = line[-1]
        if inner.tag not in INLINE:
            return line if inner.tag in ("div", "p", "center") else []
        if has_text_beside(inner):
            return []
        if (after := inner.getnext()) is not None:
            return line if after.tag == "br" or after.tag not in INLINE else []
        if parent is content or parent.tag not in INLINE:
            return line
        line.append(parent)
    return []


def _words(text: str) -> str:
    return f" {' '.join(WORD.findall(text.strip()[:LONGEST_TITLE].lower()))} "


def _stand_ins(body: Element, title: _Title) -> list[Candidate]:
    """Elements that are no headings but say what `<title>` says: styled as a heading, or else standing alone."""
    styled, alone = [], []
    links = (link for link in islice(body.iter("a"), MOST_STAND_INS) if TITLE_CLASS.search(link.get("class", "")))
    for element in chain(islice(body.iter("div", "span", "p", "td", *STYLED), MOST_STAND_INS), links):
        text = (element.text or "").strip()
        if (
            len(text) > 2
            and text[:3].lower() in title.text
            and title.has(words := _words(text))
            and not _in_chrome(element)
        ):
            candidate, parent = (element, crc32(words.encode()), SURE_TITLE), element.getparent()
            if element.tag in STYLED or TITLE_CLASS.search(element.get("class", "")):
                styled.append(candidate)
            elif not len(element) and parent is not None and parent.find(".//a") is None:
                alone.append(candidate)
    return styled[:3] + alone[:1]


def _in_chrome(element: Element) -> bool:
    around = islice(element.iterancestors(), 4)
    return any(box.tag == "a" or label_of(box, str(box.tag)).role >= FIRST_CHROME_ROLE for box in around)
