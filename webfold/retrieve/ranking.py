"""The two lexical rankings. Each gives every page that matches, best first, with its best passage."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from typing import NamedTuple

from webfold.retrieve.index import PASSAGE_BITS, Index, any_of
from webfold.retrieve.query import Query
from webfold.retrieve.tokens import UNSPACED, phrase
from webfold.retrieve.trail import letters

CANDIDATES = 60  # The pages whose passages are scored.
PASSAGES_READ = 3  # Of each of them.
NEGLIGIBLE = 0.1  # A term with this share of the rarest one's weight is the dearest to score, and changes little.
NAMES_IN_PAGE = 4.0
WEIGHTS = {"page_words": 1.0, "title_words": 1.3, "name_words": 0.8, "passage_words": 0.6}
PHRASE_WEIGHTS = {"title_words": 0.6, "name_words": 0.5, "passage_words": 0.3}
AS_TYPED, NAMED, LINK_DISCOUNT = 0.4, 0.9, 0.25
NUMBERING = re.compile(r"^[\d. ]+")
FTS5_LEAST_IDF = 1e-6


class Match(NamedTuple):
    score: float
    document: int
    passage: int


class Ranking(NamedTuple):
    matches: list[Match]
    total: int  # Pages that match, listed or not.


def by_bm25(index: Index, query: Query, limit: int) -> Ranking:
    """Pages are ranked by title and text. The best of them then gain the score of their best passage."""
    if not query.terms:
        return _by_symbols(index, query, limit)
    pages, rarity, titled = _score_pages(index, query)
    best = nlargest(max(limit, CANDIDATES), pages, key=pages.__getitem__)
    passages = _score_passages(index, query, rarity, best) if best else {}
    by_page = defaultdict[int, list[int]](list)
    for passage in sorted(passages):
        by_page[passage >> PASSAGE_BITS].append(passage)
    matches = []
    for page in best:
        top = page << PASSAGE_BITS
        own = nlargest(PASSAGES_READ, by_page[page], key=passages.__getitem__)
        readings = [_read(index, query, rarity, pages[page] + passages[passage], passage) for passage in own]
        (match,) = best_first(readings, 1) or [Match(pages[page], page, top)]
        # A query that names the whole page leads to its top.
        matches.append(match._replace(passage=top) if page in titled and top in passages else match)
    return Ranking(best_first(matches, limit), len(pages))


def _score_pages(index: Index, query: Query) -> tuple[dict[int, float], dict[str, float], set[int]]:
    """Each page's score, each term's rarity, and the pages whose title has every term."""
    pages, rarity, titled = defaultdict[int, float](float), dict[str, float](), Counter[int]()
    for term in query.terms:
        in_pages, in_titles = _frequencies(index, "page_words", term), _frequencies(index, "title_words", term)
        titled.update(in_titles.keys())
        if found := len(in_pages.keys() | in_titles.keys()):
            rarity[term] = math.log(1 + (index.size("page_words") - found + 0.5) / (found + 0.5))
            _add(pages, in_pages, WEIGHTS["page_words"] * rarity[term])
            _add(pages, in_titles, WEIGHTS["title_words"] * rarity[term])
    for words in query.phrases:
        _add(pages, _frequencies(index, "title_words", words), PHRASE_WEIGHTS["title_words"] * sum(rarity.values()))
    return pages, rarity, {page for page, terms in titled.items() if terms == len(query.terms)}


def _score_passages(index: Index, query: Query, rarity: dict[str, float], pages: list[int]) -> dict[int, float]:
    passages = defaultdict[int, float](float)
    for table in "name_words", "passage_words":
        for term, weight in rarity.items():
            if weight >= NEGLIGIBLE * max(rarity.values()):
                _add(passages, _frequencies(index, table, term, pages), WEIGHTS[table] * weight)
        for words in query.phrases:
            _add(passages, _frequencies(index, table, words, pages), PHRASE_WEIGHTS[table] * sum(rarity.values()))
    return passages


def _read(index: Index, query: Query, rarity: dict[str, float], score: float, passage: int) -> Match:
    """Adjust a score by what tokens do not show: the exact spelling, a name that is the query, a list of links."""
    name, text, linked = index.db.execute("SELECT name, text, linked FROM passages WHERE id = ?", (passage,)).fetchone()
    names = {letters(NUMBERING.sub("", name)), letters(name.rpartition(".")[2])}
    named = sum(weight for term, weight in rarity.items() if {letters(term), letters(query.text)} & names)
    as_typed = sum(rarity.values()) * (query.text.lower() in f"{name} {text}".lower())
    score = (score + NAMED * named + AS_TYPED * as_typed) * (1 - LINK_DISCOUNT * linked)
    return Match(score, passage >> PASSAGE_BITS, passage)


def _frequencies(index: Index, table: str, term: str, pages: list[int] | None = None) -> dict[int, float]:
    """BM25's saturated frequency of a term in each row.

    FTS5's own rarity is divided out: it is all but zero for a term on half of the pages, as most are on a small site.
    """
    weights = f", {NAMES_IN_PAGE}" if table == "page_words" else ""
    among = f"AND rowid >> {PASSAGE_BITS} IN ({', '.join(map(str, pages))})" if pages else ""
    query = f"SELECT rowid, bm25({table}{weights}) FROM {table} WHERE {table} MATCH ? {among}"
    if not (rows := index.db.execute(query, (phrase(term),)).fetchall()):
        return {}
    found = index.count(table, term) if pages else len(rows)
    idf = math.log((index.size(table) - found + 0.5) / (found + 0.5))
    return {row: -score / (idf if idf > 0 else FTS5_LEAST_IDF) for row, score in rows}


def _add(scores: defaultdict[int, float], frequencies: dict[int, float], weight: float) -> None:
    for row, frequency in frequencies.items():
        scores[row] += weight * frequency


def by_tf(index: Index, query: Query, limit: int) -> Ranking:
    """The terms' whole-word matches, divided by the log of the page's length in words."""
    if not query.terms:
        return _by_symbols(index, query, limit)
    spellings = (re.escape(term).replace("\\ ", r"[\W_]+") for term in sorted(query.terms, key=len, reverse=True))
    pattern, inside_word = re.compile("|".join(spellings)), re.compile(f"(?<=[^\\W{UNSPACED}])[^\\W{UNSPACED}]")

    def count(text: str) -> int:
        spans = (found.span() for found in pattern.finditer(text))
        return sum(not (inside_word.match(text, start) or inside_word.match(text, end)) for start, end in spans)

    rows = index.db.execute(
        "SELECT id, text FROM passages WHERE id IN (SELECT rowid FROM passage_words(?))", (any_of(query.terms),)
    )
    return _by_counts(index, {passage: count(text.lower()) for passage, text in rows}, limit)


def _by_symbols(index: Index, query: Query, limit: int) -> Ranking:
    """A query such as `->>` has no token, so the text itself is scanned."""
    rows = index.db.execute("SELECT id, text FROM passages WHERE instr(text, ?)", (query.text,))
    return _by_counts(index, {passage: text.count(query.text) for passage, text in rows}, limit)


def _by_counts(index: Index, counts: dict[int, float], limit: int) -> Ranking:
    pages = Counter[int]()
    for passage, count in counts.items():
        pages[passage >> PASSAGE_BITS] += int(count)
    words, leaders = dict(index.db.execute("SELECT id, words FROM documents")), best_passages(counts)
    matches = [Match(count / math.log(max(words[page], 2)), page, leaders[page]) for page, count in (+pages).items()]
    return Ranking(best_first(matches, limit), len(matches))


def best_passages(scores: dict[int, float]) -> dict[int, int]:
    """Each page's best passage; of equals, the first."""
    return {passage >> PASSAGE_BITS: passage for passage in sorted(scores, key=lambda row: (scores[row], -row))}


def best_first(matches: Iterable[Match], limit: int) -> list[Match]:
    return nlargest(limit, matches, key=lambda match: (match.score, -match.document))
