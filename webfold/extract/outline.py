"""A page's outline: where each of its outer blocks sits, and what it says."""

import marshal
from zlib import crc32

from lxml import etree

from webfold.extract.document import Element


def children(element: Element) -> list[Element]:
    return [child for child in element if child.tag not in ("script", "style")]


def outline(root: Element) -> bytes:
    rows = []
    stack: list[tuple[Element, tuple[int, ...], int]] = [(body, (), 0) for body in root.iterchildren("body")][:1]
    while stack:
        element, address, slot = stack.pop()
        text = b"".join(etree.tostring(element, method="text", encoding="utf-8", with_tail=False).split())
        rows.append((address, crc32(text, slot), len(text)))
        if len(address) < 3 and len(element) < 20:
            for index, child in enumerate(children(element)):
                stack.append((child, (*address, index), crc32(str(child.tag).encode(), slot)))
    return marshal.dumps(rows)
