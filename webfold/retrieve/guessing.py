"""Which of a site's real pages a guessed URL most likely means."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz.distance import OSA

from webfold.urls import path_and_query

LEAST_FIT = 0.72
PATH_SHARE = 0.25  # How far the folders decide between pages whose names fit alike.
CERTAIN = 1.1  # The score of a name that is right but for a slip, in about the right folder.
MAX_WORDS = 40
EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|md|pdf)$", re.IGNORECASE)
INDEX_NAMES = ("", "index", "default")
WORD = re.compile(r"\d+(?:[._-]\d+)*|[^\W\d_]+")  # A version or a date is one word.
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

type Words = tuple[str, ...]


class Fit(NamedTuple):
    score: float
    url: str


class Address(NamedTuple):
    name: Words  # Those of the last segment and the query.
    path: Words  # All of them.

    @classmethod
    def of(cls, url: str) -> Address:
        path, _, query = path_and_query(url).replace("#!", "#").replace("#/", "/").partition("#")[0].partition("?")
        segments = [EXTENSION.sub("", unquote(segment)) for segment in path.split("/")]
        while segments and segments[-1].lower() in INDEX_NAMES:
            segments.pop()
        values = " ".join(unquote(pair.rpartition("=")[2]) for pair in query.split("&") if not pair.startswith("utm_"))
        return cls(_words(f"{''.join(segments[-1:])} {values}"), _words(" ".join([*segments, values])))


def ranked(guess: str, titles: Mapping[str, str]) -> list[Fit]:
    """The pages that fit the guess at all, best first. `titles` has each real URL's title, or ''."""
    wanted = Address.of(guess)
    pages = {url: Address.of(url) for url in titles}
    uses = Counter(word for address in pages.values() for word in set(address.path))
    likeness = cache(_likeness)

    def coverage(words: Words, others: Words) -> float:
        """The share of the words that the others have. A word in most of the site's URLs says little."""
        weights = [math.log(2 + len(pages) / (1 + uses[word])) * min(len(word) + 1, 5) for word in words]
        found = [max((likeness(word, other) for other in others), default=0) for word in words]
        return math.sumprod(weights, found) / sum(weights) if words else 0

    fits = []
    for url, page in pages.items():
        if (fit := _name_fit(wanted, page, _words(titles[url]), coverage)) >= LEAST_FIT:
            shared = (coverage(wanted.path, page.path) + coverage(page.path, wanted.path)) / 2
            spelling = OSA.normalized_similarity(path_and_query(guess)[:300], path_and_query(url)[:300])
            fits.append(Fit(fit + PATH_SHARE * (shared + spelling / 2), url))
    return sorted(fits, key=lambda fit: (-fit.score, len(fit.url), fit.url))


def _name_fit(wanted: Address, page: Address, title: Words, coverage: Callable[[Words, Words], float]) -> float:
    """By the words of the two names, wherever in the path they stand; by their letters alone; or by the title."""
    if not wanted.name:
        return float(not page.name)
    asked, offered = coverage(wanted.name, page.path), coverage(page.name, wanted.path)
    in_place = coverage(wanted.name, page.name)
    by_words = (asked**0.65 * offered**0.35) * (0.95 + 0.05 * in_place)
    by_letters = _likeness("".join(wanted.name), "".join(page.name), prefixes=False)
    in_title = coverage(wanted.name, title)
    by_title = in_title * (0.74 + 0.16 * coverage(title, wanted.path)) if in_title else 0
    return float(max(by_words, by_letters, by_title))


def _words(text: str) -> Words:
    words = WORD.findall(CAMEL_HUMP.sub(" ", text).casefold())[-MAX_WORDS:]
    return tuple(word.replace("_", ".").replace("-", ".") for word in words)


def _likeness(word: str, other: str, *, prefixes: bool = True) -> float:
    if word == other:
        return 1
    short, long = sorted((word, other), key=len)
    if not short or long.replace(".", "").isdigit():
        return 0
    if long in (short + "s", short + "es", short[:-1] + "ies") and len(short) > 1:
        return 0.97
    slips = OSA.distance(short, long, score_cutoff=2)
    # Another number is another page, as `v2` is not a slip for `v3`.
    if slips <= (len(long) >= 4) + (len(long) >= 10) and re.findall(r"\d+", short) == re.findall(r"\d+", long):
        return 1 - slips * (0.04 + 0.8 / len(long))
    if slips == 1 and sorted(short) == sorted(long):
        return 0.8
    return 0.8 if prefixes and len(short) >= 4 and long.startswith(short) else 0
