"""Bytes to text, and text to the tree that every later step works on."""

from lxml import etree
from w3lib.encoding import html_to_unicode

from webfold.errors import PageError
from webfold.limits import MAX_NESTING

type Element = etree._Element

# Plain elements, since lxml.html picks a Python class for every node that is touched.
PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False)


def decode(body: bytes, content_type: str | None = None) -> str:
    """Text by the byte-order mark, the header or the page's own declaration; otherwise UTF-8."""
    return html_to_unicode(content_type, body)[1]


def parse(html: str | bytes) -> Element:
    """The `<html>` element of a page, given as text or as UTF-8. It always has a `<body>`."""
    root = etree.fromstring(html.encode(errors="replace") if isinstance(html, str) else html, PARSER) if html else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in PARSER.error_log):
        raise PageError(f"its elements are nested more than {MAX_NESTING:,} deep")
    if root is None:
        root = PARSER.makeelement("html")
    if root.find("body") is None:
        etree.SubElement(root, "body")
    return root
