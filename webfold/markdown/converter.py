"""HTML to a draft."""

from collections.abc import Iterable

from lxml import etree
from markdownify import MarkdownConverter

from webfold.extract.document import Element
from webfold.markdown.draft import BLOCK_ANCHORS, HEADING, IMAGE, LINK, Draft, Heading, mark
from webfold.markdown.escape import without_controls
from webfold.urls import resolve

ANCHORS_IN = etree.XPath("descendant-or-self::*/@id | descendant-or-self::a/@name", smart_strings=False)


def anchors_in(root: Element) -> list[str]:
    return list(dict.fromkeys(ANCHORS_IN(root)))


def to_draft(content: Element, base: str | None, anchors: Iterable[str] = (), wrap: int = 0) -> Draft:
    draft = Draft("", [], [], [tuple(dict.fromkeys([*anchors, *anchors_in(content)]))])

    class Converter(MarkdownConverter):
        def convert_a(self, el, text, parent_tags):
            href = el.get("href")
            url = href and (resolve(base, href) if base else href)
            if not url or "_noformat" in parent_tags or not text.strip():
                return text
            draft.links.append((el.get_text(), url))
            return f"[{text.strip()}]{mark(LINK, len(draft.links) - 1)}"

        def convert_img(self, el, text, parent_tags):
            src = el.get("src", "")
            draft.images.append((el.get("alt", ""), (base and resolve(base, src)) or src))
            return mark(IMAGE, len(draft.images) - 1)

        def convert_hN(self, n, el, text, parent_tags):
            draft.outline.append(Heading(n, " ".join(el.get_text().split()), ()))
            return f"\n\n{mark(HEADING, len(draft.outline) - 1)} {' '.join(text.split())}\n\n"

    html = without_controls(etree.tostring(content, method="html", encoding="unicode", with_tail=False))
    text = Converter(bullets="-").convert(html)
    return Draft(mark(BLOCK_ANCHORS, 0) + text, draft.links, draft.images, draft.places, draft.outline)
