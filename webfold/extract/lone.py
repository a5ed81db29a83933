"""The content of a page that has no siblings to be compared with."""

from lxml import etree

from webfold.extract.document import Element


def extract_lone(root: Element) -> Element:
    etree.strip_elements(root, "script", "style", with_tail=False)
    body = root.find("body")
    assert body is not None
    for main in body.xpath(".//main | .//*[@role='main']"):
        return main
    etree.strip_elements(body, "nav", "footer", with_tail=False)
    return body


def extract_with_readability(root: Element) -> Element:
    return extract_lone(root)
