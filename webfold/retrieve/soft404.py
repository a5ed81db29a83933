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
NONSENSE = "webfoldnosuchpage"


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
    name = NONSENSE + os.urandom(4).hex()
    if query:
        return f"{origin(url)}{path}?{re.sub(r'=[^&]*', '=' + name, query) if '=' in query else name}"
    folder, _, last = path.rstrip("/").rpartition("/")
    ending = "/" if path.endswith("/") else os.path.splitext(last)[1]
    return f"{origin(url)}{folder}/{name}{ending}"


def is_stand_in(pages: list[Glance], asked: list[str]) -> bool:
    """Whether the first page is what two nonsense URLs gave, but for the path that it echoes and what varies anyway."""
    title, *other_titles = _without_echoes([Counter(WORD.findall(page.title.lower())) for page in pages], asked)
    if _distance(title, other_titles[0]) > _distance(*other_titles):
        return False
    words, *other_words = _without_echoes([page.words for page in pages], asked)
    noise = _distance(*other_words)
    # A page of suggestions varies by more than two samples show.
    return _distance(words, other_words[0]) <= (max(3 * noise, other_words[0].total() // 4) if noise else 0)


def _without_echoes(texts: list[Counter[str]], asked: list[str]) -> list[Counter[str]]:
    """The nonsense shows how often the host repeats what was asked. Words with digits are times and request ids."""
    echoes = sum(count for word, count in texts[-1].items() if word.startswith(NONSENSE))
    spellings = [{*WORD.findall(f"{url} {unquote(url)}".lower())} for url in asked]
    everywhere = set[str]().union(*spellings) & set(texts[-1]) if echoes else set()
    return [
        Counter({word: count for word, count in text.items() if word.isalpha() and word not in everywhere})
        - Counter({word: echoes * url.lower().count(word) or echoes for word in words})
        for text, words, url in zip(texts, spellings, asked, strict=True)
    ]


def _distance(one: Counter[str], other: Counter[str]) -> int:
    return ((one - other) + (other - one)).total()
