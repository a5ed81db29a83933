"""The first look at a page: its links, its outline and what makes it the same as another."""

import re
from dataclasses import dataclass

from lxml import etree

from webfold.errors import PageError
from webfold.extract.document import PDF_TYPE, Element, base_href, decode, parse
from webfold.extract.outline import outline
from webfold.extract.shells import Need, needs_browser
from webfold.extract.stand_ins import Wall, wall_of
from webfold.limits import MAX_LINKS_PER_PAGE
from webfold.packing import digest, pack, unpack
from webfold.urls import base_of, resolve, split_fragment

LINKING_TAGS = ("a", "area", "frame", "iframe")
REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
# A slower refresh belongs to a page that is meant to be read first.
REDIRECT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Survey:
    html: bytes  # Packed UTF-8.
    body: bytes  # Its digest.
    outline: bytes  # Empty for a page that has no template: a PDF.
    links: bytes  # Packed URLs, one a line, in order.
    text_digest: bytes
    refresh: str | None
    wall: Wall | None
    needs_browser: Need | None


def survey(url: str, body: bytes, content_type: str | None, rendered: bool = False) -> Survey:
    is_pdf = (content_type or "").startswith(PDF_TYPE)
    html = html_of(body, content_type).encode(errors="replace")
    root = parse(html)
    base = base_of(url, base_href(root))
    hrefs = list(dict.fromkeys([link.get("href") or link.get("src") or "" for link in root.iter(*LINKING_TAGS)]))
    if len(hrefs) > MAX_LINKS_PER_PAGE:
        raise PageError(f"it has over {MAX_LINKS_PER_PAGE:,} links")
    shell = None if rendered else needs_browser(root)
    etree.strip_elements(root, "script", "style", with_tail=False)
    text = etree.tostring(root, method="text", encoding="utf-8")
    return Survey(
        html=pack(html),
        body=digest(html),
        links=pack("\n".join(links_of(hrefs, base, rendered)).encode()),
        # Tokens in scripts and forms differ on each request, so the bytes would not tell two spellings of a page.
        text_digest=digest(text, "\n".join(hrefs + [image.get("src", "") for image in root.iter("img")]).encode()),
        refresh=refresh_target(root, url, base),
        wall=wall_of(root, html, text),
        needs_browser=shell,
        outline=b"" if is_pdf else outline(root),
    )


def outline_stored(html: bytes) -> bytes:
    """The outline of packed HTML that was stored without one, or with an earlier release's."""
    root = parse(unpack(html))
    etree.strip_elements(root, "script", "style", with_tail=False)
    return outline(root)


def html_of(body: bytes, content_type: str | None) -> str:
    if (content_type or "").startswith(PDF_TYPE):
        from webfold.extract.pdf import pdf_to_html

        return pdf_to_html(body)
    return decode(body, content_type)


def links_of(hrefs: list[str], base: str, rendered: bool) -> list[str]:
    """The pages that the links name. Only an app has routes; elsewhere all after `#` is an anchor."""
    pages = dict.fromkeys(split_fragment(href)[0] if rendered else href.partition("#")[0] for href in hrefs)
    urls = (resolve(base, href) for href in pages if href)
    return list(dict.fromkeys(url for url in urls if url and url.startswith(("http://", "https://"))))


def refresh_target(root: Element, url: str, base: str) -> str | None:
    for meta in root.iter("meta"):
        if meta.get("http-equiv", "").lower() != "refresh" or next(meta.iterancestors("noscript"), None) is not None:
            continue
        if (found := REFRESH.match(meta.get("content", ""))) and int(found[1]) <= REDIRECT_SECONDS:
            target = split_fragment(resolve(base, found[2].strip()) or url)[0]
            return target if target != url and target.startswith(("http://", "https://")) else None
    return None
