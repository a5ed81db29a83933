"""Bytes to text, and text to the tree that every later step works on."""

import re

from lxml import etree
from w3lib.encoding import html_to_unicode, read_bom

from webfold.errors import PageError
from webfold.limits import MAX_NESTING

type Element = etree._Element

# Plain elements, since lxml.html picks a Python class for every node that is touched.
PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False)
PDF_TYPE = "application/pdf"
SNIFFED_BYTES = 1024


def is_binary(body: bytes) -> bool:
    return body.count(0, 0, SNIFFED_BYTES) > 2 and not read_bom(body)[0]


def looks_like_html(body: bytes) -> bool:
    """For a body whose name and type do not say."""
    start = rb"(\xef\xbb\xbf)?(\s|<\?xml[^>]*>|<!--.*?-->)*+<(!doctype html|html|head|body)\b"
    return bool(re.match(start, body[:SNIFFED_BYTES], re.IGNORECASE | re.DOTALL))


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


def base_href(root: Element) -> str | None:
    return next((href for base in root.iter("base") if (href := base.get("href")) is not None), None)
