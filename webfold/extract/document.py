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
HEAD_TAGS = frozenset(("base", "link", "meta", "noscript", "script", "style", "template", "title"))


def is_pdf(body: bytes) -> bool:
    return body.startswith(b"%PDF-")


def is_binary(body: bytes) -> bool:
    return body.count(0, 0, SNIFFED_BYTES) > 2 and not read_bom(body)[0]


def looks_like_html(body: bytes) -> bool:
    """For a body whose name and type do not say."""
    start = rb"(\xef\xbb\xbf)?(\s|<\?xml[^>]*>|<!--.*?-->)*+<(!doctype html|html|head|body)\b"
    return bool(re.match(start, body[:SNIFFED_BYTES], re.IGNORECASE | re.DOTALL))


def decode(body: bytes, content_type: str | None = None) -> str:
    """Text by the byte-order mark, the header or the page's own declaration. A file has no `content_type`."""

    def undeclared(data: bytes) -> str:
        try:
            data.decode()
        except UnicodeError:
            if content_type is None:
                raise PageError(
                    "it is not UTF-8 and declares no encoding: save it as UTF-8, or add <meta charset>"
                ) from None
            return "cp1252"  # What a browser shows for such a page.
        return "utf-8"

    return html_to_unicode(content_type, body, auto_detect_fun=undeclared)[1]


def parse(html: str | bytes) -> Element:
    """The `<html>` element of a page, given as text or as UTF-8. It always has a `<body>`."""
    root = etree.fromstring(html.encode(errors="replace") if isinstance(html, str) else html, PARSER) if html else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in PARSER.error_log):
        raise PageError(f"its elements are nested more than {MAX_NESTING:,} deep")
    if root is None:
        root = PARSER.makeelement("html")
    gather_into_body(root)
    return root


def text_before(element: Element) -> str:
    """The loose text that leads up to an element, as its tail follows it."""
    if (before := element.getprevious()) is not None:
        return before.tail or ""
    return "" if (parent := element.getparent()) is None else parent.text or ""


def has_text_beside(element: Element) -> bool:
    return bool(text_before(element).strip() or (element.tail or "").strip())


def gather_into_body(root: Element) -> None:
    """libxml2 leaves HTML5 elements in an unclosed head, and what follows `</body>` outside. A browser shows both."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    early = [
        child for head in body.itersiblings("head", preceding=True) for child in head if child.tag not in HEAD_TAGS
    ]
    if early:
        early[-1].tail, body.text = (early[-1].tail or "") + (body.text or ""), None
        body[:0] = early
    if body.tail and body.tail.strip():
        etree.SubElement(body, "span").text, body.tail = body.tail, None
    for late in [*body.itersiblings(), *root.itersiblings()]:
        body.append(late)
        for frame in list(late.iter("html", "body")):
            frame.tag = "div"


def base_href(root: Element) -> str | None:
    return next((href for base in root.iter("base") if (href := base.get("href")) is not None), None)
