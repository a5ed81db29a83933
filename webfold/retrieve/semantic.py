"""Ranking by meaning, fused with a lexical ranking."""

import math
import sqlite3
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched

from webfold.errors import WebfoldError
from webfold.packing import digest
from webfold.retrieve.cache import Report, cached, name_for
from webfold.retrieve.embeddings import Endpoint, Vector
from webfold.retrieve.index import PASSAGE_BITS, Index
from webfold.retrieve.query import Query
from webfold.retrieve.ranking import CANDIDATES, Match, Ranking, best_first, best_passages
from webfold.retrieve.search import Ranker
from webfold.terminal import counted

BATCH = 32  # The most that some servers accept.
MEANING_SHARE = 0.65
MANY_PASSAGES = 200


@dataclass(frozen=True)
class SemanticRanker:
    endpoint: Endpoint
    lexical: Ranker
    report: Report

    def __call__(self, index: Index, query: Query, limit: int) -> Ranking:
        """Each ranking's scores are scaled to run from 0 to 1 over its best pages, and then mixed."""
        similarity = dict(self._similarities(index, query))
        depth = max(limit, CANDIDATES)
        pages = best_passages(similarity)
        by_meaning = best_first((Match(similarity[passage], page, passage) for page, passage in pages.items()), depth)
        by_words = self.lexical(index, query, depth).matches
        floor = by_meaning[-1].score if len(by_meaning) > 1 else 0
        meanings, words = _scaled(by_meaning, floor), _scaled(by_words, 0)
        matches = []
        for page in meanings.keys() | words.keys():
            shares = [
                (weight * ranking[page].score, ranking[page].passage)
                for weight, ranking in ((MEANING_SHARE, meanings), (1 - MEANING_SHARE, words))
                if page in ranking
            ]
            matches.append(Match(sum(share for share, _ in shares), page, max(shares)[1]))
        return Ranking(best_first(matches, limit), len(pages))

    def _similarities(self, index: Index, query: Query) -> Iterator[tuple[int, float]]:
        # The query is never cached, so a dead server is always noticed.
        (question,) = self.endpoint.embed([query.text])
        model = (self.endpoint.model or self.endpoint.url, len(question))
        salt = ascii(model).encode()
        with cached(name_for("vectors", model), self.report) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            missing = {}
            for passage, text in _texts(index):
                if (vector := _stored(db, key := digest(salt, text.encode()))) is None:
                    missing[passage] = key
                else:
                    yield passage, math.sumprod(question, vector)
            if len(missing) > MANY_PASSAGES:
                self.report(f"Embedding {counted(len(missing), 'passage')}; later searches reuse them.")
            for batch in batched(((row, text) for row, text in _texts(index) if row in missing), BATCH, strict=False):
                texts = {missing[passage]: text for passage, text in batch}
                fresh = dict(zip(texts, self.endpoint.embed(list(texts.values())), strict=True))
                if any(len(vector) != len(question) for vector in fresh.values()):
                    raise WebfoldError("the embeddings server changed its model during the search: search again")
                with db:  # A batch at a time, so an interrupted run loses little.
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh.items())
                yield from ((passage, math.sumprod(question, fresh[missing[passage]])) for passage, _ in batch)


def _texts(index: Index) -> Iterator[tuple[int, str]]:
    """Each passage under its title and headings, which often say what its own words do not."""
    query = f"""SELECT passages.id, ifnull(title, ''), headings, text
        FROM passages JOIN documents ON documents.id = passages.id >> {PASSAGE_BITS} WHERE text != ''"""
    for passage, title, headings, text in index.db.execute(query):
        yield passage, " > ".join(dict.fromkeys([title, *headings.splitlines()])) + "\n" + text


def _stored(db: sqlite3.Connection, key: bytes) -> Vector | None:
    rows = db.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchall()
    return array("f", rows[0][0]) if rows else None


def _scaled(matches: list[Match], floor: float) -> dict[int, Match]:
    span = (matches[0].score - floor if matches else 0) or 1
    return {match.document: match._replace(score=(match.score - floor) / span) for match in matches}
