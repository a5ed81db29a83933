"""Small questions about an lxml tree."""

from lxml import etree

from webfold.extract.document import Element
from webfold.markdown.escape import CONTROLS, without_controls

# Two queries, since libxml2 takes quadratic time over a union.
IDS = etree.XPath("descendant-or-self::*/@id", smart_strings=False)
NAMES = etree.XPath("descendant-or-self::a/@name", smart_strings=False)


HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
USUAL_BYTES = bytes(range(0x20, 0x7F)) + b"\t\n"


def anchors_in(root: Element) -> list[str]:
    """Every `id` and `<a name>` in a tree, once."""
    return list(dict.fromkeys(filter(None, IDS(root) + NAMES(root))))


def text_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def bare_text(element: Element) -> str | None:
    """The text of an element that holds nothing else, or only one styled span, as most inline code does."""
    if not len(element):
        return element.text
    child = element[0]
    if len(element) > 1 or child.tag != "span" or len(child) or element.text or child.tail or child.keys() != ["class"]:
        return None
    return child.text


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def holds(element: Element, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def remove_controls(root: Element) -> None:
    unusual = etree.tostring(root, method="text", encoding="utf-8", with_tail=False).translate(None, USUAL_BYTES)
    if not CONTROLS.search(unusual.decode()):
        return

    def cleaned(text: str) -> str:
        return without_controls(text).replace("\f", "\n")

    for element in root.iter():
        if element.text:
            element.text = cleaned(element.text)
        if element.tail:
            element.tail = cleaned(element.tail)
