"""One page's HTML to its Markdown draft and metadata. Workers run this, and so does `read`."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from lxml import etree

from webfold.conversion import Conversion, Recipe
from webfold.extract.document import Element, base_href, parse
from webfold.extract.masthead import clean_line
from webfold.extract.metadata import read_metadata
from webfold.extract.plan import Plan
from webfold.extract.words import measure
from webfold.markdown.converter import anchors_in, to_draft
from webfold.packing import digest, unpack
from webfold.urls import base_of

if TYPE_CHECKING:
    from webfold.extract.fold import Folded


def convert(html: bytes, url: str | None, recipe: Recipe, plan: Plan | None = None) -> Conversion:
    """Without a plan the page is extracted alone. Without a URL, relative links stay as they are written."""
    root = parse(html)
    base = base_of(url, base_href(root)) if url else None
    metadata = read_metadata(root, url or "")
    site_title = clean_line(root.findtext("head/title") or "") if plan and plan.titled_as_site else None
    anchors = anchors_in(root)
    whole = text_length(root)
    content, folded, unmatched = pick_content(root, recipe, plan)
    kept = text_length(content)
    draft = to_draft(content, base, anchors, recipe.wrap)
    if site_title and metadata.title == site_title and draft.outline:
        metadata = replace(metadata, title=draft.outline[0].text, site_name=metadata.site_name or site_title)
    plain = draft.render(link=lambda _: "", image=lambda _: None)
    length = measure(plain)
    fields = {
        name: getattr(metadata, name) for name in ("title", "byline", "site_name", "excerpt", "lang", "published")
    }
    fields |= {"word_count": length.words, "reading_time": length.minutes, "metadata": metadata.extra}
    targets = "\n".join([target for _, target in draft.links + draft.images])
    fields["content_hash"] = digest(plain.encode(), targets.encode()).hex()
    return Conversion(
        draft=draft.titled(metadata.title) if recipe.title_heading and metadata.title else draft,
        fields=fields,
        tokens=length.tokens,
        folded_share=max(0, 1 - kept / whole) if whole else 0,
        kept_blocks=folded.kept if folded else 0,
        shared_blocks=tuple(block.key for block in folded.blocks if block.shared) if folded else (),
        folded_blocks=len(folded.blocks) if folded else 0,
        unmatched=unmatched,
    )


def convert_stored(html: bytes, url: str, recipe: Recipe, plan: Plan | None) -> bytes:
    """`convert` for a worker, where both ends of the trip are packed."""
    return convert(unpack(html), url, recipe, plan).dumps()


def convert_chrome(html: bytes, url: str, recipe: Recipe, plan: Plan, keys: Collection[str]) -> dict[str, bytes]:
    """Drafts of those folded blocks of a stored page that have the given keys, and say more than a sign."""
    root = parse(unpack(html))
    base = base_of(url, base_href(root))
    folded = pick_content(root, recipe, plan)[1]
    blocks = {block.key: block.element for block in (folded.blocks if folded else ()) if block.key in keys}
    drafts = {key: to_draft(element, base, (), recipe.wrap) for key, element in blocks.items()}
    return {key: draft.dumps() for key, draft in drafts.items() if any(map(str.isalnum, draft.render()))}


def pick_content(root: Element, recipe: Recipe, plan: Plan | None) -> tuple[Element, Folded | None, tuple[str, ...]]:
    """The content, how it was folded if it was, and the user's selectors that matched nothing."""
    matches = {css: selector(css)(root) for css in (*recipe.drop, *filter(None, [recipe.select]))}
    unmatched = tuple(css for css, elements in matches.items() if not elements)
    folded = None
    if plan is not None and not recipe.select:
        from webfold.extract.fold import fold

        # The plan describes the page as it was surveyed, so nothing may be dropped before it is applied.
        folded = fold(root, plan)
    for css in recipe.drop:
        for element in matches[css]:
            element.clear(keep_tail=True)
            element.tag = "span"
    if folded:
        return folded.content, folded, unmatched
    if recipe.select and matches[recipe.select]:
        return gathered(matches[recipe.select]), None, unmatched
    from webfold.extract.lone import extract_lone, extract_with_readability

    return (extract_with_readability if recipe.extractor == "readability" else extract_lone)(root), None, unmatched


def gathered(elements: list[Element]) -> Element:
    """One element that holds the outermost of these, each as a block."""
    chosen = set(elements)
    outermost = [element for element in elements if chosen.isdisjoint(element.iterancestors())]
    holder = elements[0].makeelement("div")
    for element in outermost:
        element.tail = None
        etree.SubElement(holder, "div").append(element)
    return holder


@cache
def selector(css: str) -> etree.XPath:
    from lxml.cssselect import CSSSelector

    return CSSSelector(css, translator="html")


def text_length(element: Element) -> int:
    """Bytes of visible text, white space aside."""
    text = etree.tostring(element, method="text", encoding="utf-8", with_tail=False)
    code = "".join(hidden.text or "" for hidden in element.iter("script", "style")).encode()
    return len(text.translate(None, b" \t\r\n")) - len(code.translate(None, b" \t\r\n"))
