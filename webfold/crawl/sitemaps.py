"""The URLs that a site's sitemaps list."""

import zlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from webfold import limits, urls
from webfold.crawl.robots import Robots
from webfold.reasons import Reason, Refusal

MAX_BYTES = limits.MAX_SITEMAP_MB * limits.MEGABYTE


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


async def sitemap_urls(seed: str, robots: Robots, report: Callable[[str, Refusal], None]) -> AsyncIterator[list[str]]:
    """Page URLs, a sitemap at a time. One that exists but cannot be read is reported."""
    named = [urls.resolve(seed, url) for url in await robots.sitemaps(seed)]
    guesses = [urls.resolve(seed, "/sitemap.xml"), urls.resolve(seed, "sitemap.xml")]
    queue = deque((url, 1) for url in dict.fromkeys(named + guesses) if url)
    seen, listed = {url for url, _ in queue}, 0
    while queue:
        url, depth = queue.popleft()
        try:
            if depth > limits.MAX_SITEMAP_DEPTH or listed > limits.MAX_SITEMAP_URLS:
                raise Refusal(Reason.UNREADABLE, "the sitemaps are nested too deep or list too many URLs")
            if not url.startswith(("http://", "https://")):
                raise Refusal(Reason.NOT_A_PAGE)
            response = await robots.fetcher.follow(url, download_maxsize=MAX_BYTES)
            sitemap = read_sitemap(url, response.body)
            children = [child for child in dict.fromkeys(sitemap.sitemaps) if child not in seen]
            if len(seen) + len(children) > limits.MAX_SITEMAPS:
                raise Refusal(Reason.UNREADABLE, f"there are over {limits.MAX_SITEMAPS:,} sitemaps")
        except Refusal as refusal:
            if refusal.reason.weight == "lost" or url not in guesses:
                report(url, refusal)
            continue
        seen.update(children)
        queue.extend((child, depth + 1) for child in children)
        listed += len(sitemap.pages)
        yield sitemap.pages


def read_sitemap(url: str, body: bytes) -> Sitemap:
    """XML, an Atom or RSS feed, or plain text, gzipped or not. The content decides, since servers mislabel it."""
    body = (gunzip(body) if body.startswith(b"\x1f\x8b") else body).removeprefix(b"\xef\xbb\xbf").lstrip()
    found: dict[bool, list[str]] = {False: [], True: []}
    if body.startswith((b"<", b"\xff\xfe", b"\xfe\xff")):
        entries = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
        try:
            for _, entry in etree.iterparse(BytesIO(body), tag=entries, recover=True, resolve_entities=False):
                link = entry.find("{*}loc") if entry.find("{*}loc") is not None else entry.find("{*}link")
                if link is not None and (href := (link.text or link.get("href") or "").strip()):
                    found[str(entry.tag).endswith("sitemap")].append(href)
                entry.clear()
        except etree.XMLSyntaxError:
            pass  # What came before the fault still counts.
    else:
        lines = body.decode(errors="replace").splitlines()
        found[False] = [line.strip() for line in lines if line.strip().lower().startswith(("http://", "https://"))]
    pages, sitemaps = ([target for href in hrefs if (target := urls.resolve(url, href))] for hrefs in found.values())
    return Sitemap([page.partition("#")[0] for page in pages if page.startswith(("http://", "https://"))], sitemaps)


def gunzip(body: bytes) -> bytes:
    try:
        data = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
    except zlib.error:
        raise Refusal(Reason.UNREADABLE, "the sitemap is not valid gzip") from None
    if len(data) > MAX_BYTES:
        raise Refusal(Reason.UNREADABLE, f"the sitemap is over {limits.MAX_SITEMAP_MB} MB")
    return data
