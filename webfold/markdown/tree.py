"""Small questions about an lxml tree."""

from lxml import etree

from webfold.extract.document import Element
from webfold.markdown.escape import CONTROLS, without_controls

# Two queries, since libxml2 takes quadratic time over a union.
IDS = etree.XPath("descendant-or-self::*/@id", smart_strings=False)
NAMES = etree.XPath("descendant-or-self::a/@name", smart_strings=False)


def anchors_in(root: Element) -> list[str]:
    """Every `id` and `<a name>` in a tree, once."""
    return list(dict.fromkeys(filter(None, IDS(root) + NAMES(root))))


def text_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def remove_controls(root: Element) -> None:
    if not CONTROLS.search(text_of(root)):
        return

    def cleaned(text: str) -> str:
        return without_controls(text).replace("\f", "\n")

    for element in root.iter():
        if element.text:
            element.text = cleaned(element.text)
        if element.tail:
            element.tail = cleaned(element.tail)
