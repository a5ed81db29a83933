"""What a reader sees at the top of a page: its headings, and the byline, date and opening paragraph after the first."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from itertools import islice

from lxml import etree

from webfold.extract.dates import iso_date
from webfold.extract.document import Element
from webfold.terminal import one_line

HOME = re.compile(r"(?:(?:https?:)?//[^/]+/?|/|(?:\.\./)*(?=index\.|$))(?:index\.html?)?")
SITE_LABEL = re.compile("logo|brand|menu|site-?(?:title|name)")
AUTHOR_LABEL = re.compile("author|byline|username")
DATE_LABEL = re.compile("(?<!up)date|publish|posted|byline|meta")
BEFORE_NAME = re.compile(r"(?:.{0,30}?\b)??(?:by\b|authors?:) ?:? ?", re.IGNORECASE)
AFTER_NAME = re.compile(
    r" on | [|·•»/–—-](?: |$)|(?:^| )(?:\w+ \d|\d|(?:last )?updated|published|posted)", re.IGNORECASE
)
NOT_NEAR = frozenset(("nav", "aside", "svg", "script", "style", "pre", "table"))
HEADINGS_PER_LEVEL = 3
NEAR_ELEMENTS = 50
LONGEST_VALUE = 2000
LONGEST_NAME = 60
SHORTEST_EXCERPT, LONGEST_EXCERPT = 60, 300


class Masthead:
    def __init__(self, root: Element) -> None:
        found = (heading for tag in ("h1", "h2") for heading in islice(root.iter(tag), HEADINGS_PER_LEVEL))
        texts = {heading: _text(heading).rstrip(" ¶#§") for heading in found}
        self.site_names = [texts.pop(heading) for heading, text in list(texts.items()) if _is_site_name(heading, text)]
        texts = {heading: text for heading, text in texts.items() if text}
        self.headings = list(texts.values())
        self.first = next(iter(texts), None)

    def byline(self) -> str | None:
        named = [element for element, label in self._labelled if AUTHOR_LABEL.search(label)]
        holders = {element.getparent() for element in named}
        for element in sorted(named, key=holders.__contains__):  # The innermost is the name alone.
            text = _text(element, apart=True)
            before = BEFORE_NAME.match(text)
            name = (
                AFTER_NAME.split(text[before.end() if before else 0 :], maxsplit=1)[0].strip(" ,.").replace(" ,", ",")
            )
            if 1 < len(name) <= LONGEST_NAME and name.lower() not in ("author", "authors"):
                return name
        return None

    def date(self) -> str | None:
        for element, label in self._labelled:
            if element.tag == "time" or DATE_LABEL.search(label):
                stated = clean_line(element.get("datetime") or element.get("content") or "")
                if found := iso_date(stated) or iso_date(_text(element, apart=True)[:200]):
                    return found
        return None

    def excerpt(self) -> str | None:
        """The opening paragraph, cut at a word if it is long."""
        texts = (_text(element) for element in self._near if element.tag == "p")
        text = next((text for text in texts if len(text.encode()) >= SHORTEST_EXCERPT), None)
        if text is None or len(text) <= LONGEST_EXCERPT:
            return text
        end = text.rfind(" ", SHORTEST_EXCERPT, LONGEST_EXCERPT)
        return text[: end if end > 0 else LONGEST_EXCERPT] + "…"

    @cached_property
    def _near(self) -> list[Element]:
        return [] if self.first is None else list(islice(_following(self.first), NEAR_ELEMENTS))

    @cached_property
    def _labelled(self) -> list[tuple[Element, str]]:
        labels = (
            (element, element.get("itemprop") or element.get("class") or element.get("rel")) for element in self._near
        )
        return [(element, (label or "").lower()) for element, label in labels if label or element.tag == "time"]


def clean_line(text: str) -> str:
    """One line of bounded length, with no control characters."""
    text = " ".join(text[: 4 * LONGEST_VALUE].split())[:LONGEST_VALUE]
    return text if text.isprintable() else " ".join(one_line(text).replace("\u200b", "").split())


def _is_site_name(heading: Element, text: str) -> bool:
    if SITE_LABEL.search(heading.get("class", "")):
        return True
    links = (*islice(heading.iterancestors("a"), 1), *islice(heading.iter("a"), 1))
    return any((href := link.get("href")) and HOME.fullmatch(href) and _text(link) == text for link in links)


def _following(heading: Element) -> Iterator[Element]:
    for holder in (heading, *heading.iterancestors()):
        for sibling in holder.itersiblings():
            if sibling.tag not in NOT_NEAR:
                yield from sibling.iter()


def _text(element: Element, apart: bool = False) -> str:
    """`apart` is for fields that only a style sheet keeps from running together."""
    if not len(element):
        return clean_line(element.text or "")
    if next(element.iter("br", "script", "style", "svg"), None) is not None:
        element = deepcopy(element)
        for line_break in element.iter("br"):
            line_break.text = " "
        etree.strip_elements(element, "script", "style", "svg", with_tail=False)
    return clean_line((" " if apart else "").join(islice(element.itertext(), LONGEST_VALUE)))
