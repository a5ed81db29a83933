"""Telling a real page from the one that a host gives, with status 200, for every path that it does not know."""

import os
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from webfold.extract.document import base_href, parse
from webfold.urls import base_of, origin, path_and_query, resolve

WORD = re.compile(r"[^\W_]+")


class Glance(NamedTuple):
    url: str
    title: str
    canonical: str | None
    words: Counter[str]

    @classmethod
    def at(cls, url: str, html: bytes) -> Glance:
        root = parse(html)
        etree.strip_elements(root, "script", "style", with_tail=False)
        links = (link for link in root.iter("link") if "canonical" in link.get("rel", "").lower().split())
        href = next((link.get("href", "").strip() for link in links), "")
        canonical = resolve(base_of(url, base_href(root)), href.partition("#")[0]) if href else None
        title = " ".join((root.findtext("head/title") or root.findtext(".//h1") or "").split())
        return cls(url, title, canonical, Counter(WORD.findall(" ".join(map(str, root.itertext())).lower())))


def nonsense_beside(url: str) -> str:
    """A URL of the same folder and shape that cannot exist."""
    path, _, query = path_and_query(url).partition("#")[0].partition("?")
    name = "webfold-no-such-page-" + os.urandom(4).hex()
    if query:
        return f"{origin(url)}{path}?{re.sub(r'=[^&]*', '=' + name, query) if '=' in query else name}"
    folder, _, last = path.rstrip("/").rpartition("/")
    ending = "/" if path.endswith("/") else os.path.splitext(last)[1]
    return f"{origin(url)}{folder}/{name}{ending}"


def is_stand_in(page: Glance, asked: list[str], first: Glance, second: Glance) -> bool:
    """Whether the page is what two nonsense URLs gave, but for the paths that it echoes and what varies anyway."""
    echoed = {word for url in asked for word in WORD.findall(f"{url} {unquote(url)}".lower())}

    def distance(one: Counter[str], other: Counter[str]) -> int:
        return sum(count for word, count in ((one - other) + (other - one)).items() if word not in echoed)

    def title(glance: Glance) -> Counter[str]:
        return Counter(WORD.findall(glance.title.lower()))

    if distance(title(page), title(first)) > distance(title(first), title(second)):
        return False
    noise = distance(first.words, second.words)
    # A page of suggestions varies by more than two samples show, so then its title has to decide.
    share = 0.5 if noise else 0
    return distance(page.words, first.words) <= max(3 * noise, share * first.words.total())
