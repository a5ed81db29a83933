"""A crawled page as inert markup for the fold report: its text and structure, with the folded blocks marked."""

import re

import nh3
from lxml import etree
from markupsafe import Markup

from webfold.extract.document import Element
from webfold.extract.fold import FoldedBlock
from webfold.extract.runs import INLINE, MEDIA
from webfold.terminal import one_line

LONGEST_EXCERPT = 140
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*\d?")  # Needs no escape in CSS, and is no serial number.
TABLE_PARTS = frozenset(("table", "thead", "tbody", "tfoot", "tr", "td", "th"))
KEPT_TAGS = TABLE_PARTS | frozenset(
    [
        "a",
        "b",
        "blockquote",
        "br",
        "code",
        "dd",
        "div",
        "dl",
        "dt",
        "em",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "hr",
        "i",
        "li",
        "ol",
        "p",
        "pre",
        "span",
        "strong",
        "sub",
        "sup",
        "ul",
    ]
)
# No attribute of the page's own survives, so nothing in a sample can run, fetch or lead anywhere.
CLEANER = nh3.Cleaner(tags=set(KEPT_TAGS), attributes={"*": {"data-folded", "data-media"}}, link_rel=None)


def selector_of(element: Element) -> str:
    """A short CSS selector that a user can give to `--select` or `--drop`."""
    tag, name = str(element.tag), element.get("id", "")
    classes = [word for word in element.get("class", "").split() if PLAIN_NAME.fullmatch(word)]
    if classes:
        return ".".join([tag, *classes[:2]])
    if tag == "body":
        return tag
    return f"{tag}#{name}" if PLAIN_NAME.fullmatch(name) else tag


def excerpt(element: Element) -> str:
    text = " ".join(one_line(" ".join(element.itertext())).split())
    return text if len(text) <= LONGEST_EXCERPT else text[: LONGEST_EXCERPT - 1] + "…"


def shaded(body: Element, blocks: list[FoldedBlock]) -> Markup:
    """Each folded block gets its reason in `data-folded`. The tree is spoiled."""
    reasons = {block.element: block.reason for block in blocks}
    etree.strip_elements(body, "svg", "template", "option", "textarea", with_tail=False)
    for element in body.iter(etree.Element):
        tag, label = str(element.tag), one_line(element.get("alt") or "image")
        element.attrib.clear()
        if tag not in KEPT_TAGS:
            element.tag = "span" if tag in INLINE or tag in MEDIA else "div"
        if tag in MEDIA:
            element.text = None
            element.set("data-media", label if tag == "img" else tag)
        if element in reasons:
            element.set("data-folded", reasons[element])
    return Markup(CLEANER.clean(etree.tostring(body, method="html", encoding="unicode", with_tail=False)))
