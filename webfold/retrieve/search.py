"""The one search that every command and the reader use."""

from collections.abc import Callable
from typing import Any, NamedTuple

from webfold.retrieve.highlight import Marked, joined, marked, snippet
from webfold.retrieve.index import Index
from webfold.retrieve.query import Query, parse
from webfold.retrieve.ranking import Match, Ranking, by_bm25, by_tf
from webfold.retrieve.trail import letters, with_fragment

type Ranker = Callable[[Index, Query, int], Ranking]

RANKERS: dict[str, Ranker] = {"bm25": by_bm25, "tf": by_tf}


class Hit(NamedTuple):
    key: str
    url: str | None
    source: str | None
    fragment: str
    title: str | None
    headings: list[str]
    score: float
    snippet: Marked

    @property
    def address(self) -> str:
        if self.source:
            return f"{self.source}#{self.fragment}" if self.fragment else self.source
        return with_fragment(self.url or "", self.fragment)

    @property
    def section(self) -> list[str]:
        """The headings, less those that the title repeats."""
        return [heading for heading in self.headings if letters(heading) not in letters(self.title or "")]

    def to_dict(self) -> dict[str, Any]:
        place = {"source": self.source, "fragment": self.fragment} if self.source else {"url": self.address}
        rest = {"title": self.title, "headings": self.headings, "score": round(self.score, 4)}
        return place | rest | {"snippet": joined(self.snippet, "**", "**")}


class Results(NamedTuple):
    hits: list[Hit]
    total: int


def search(index: Index, text: str, limit: int, ranker: Ranker = by_bm25) -> Results:
    """The best pages, each once, with the section that fits best."""
    query = parse(text, index.occurs)
    ranking = ranker(index, query, limit)
    rows = [_row(index, match) for match in ranking.matches]
    texts = marked([row[-1] for row in rows], query)
    hits = [
        Hit(key, url, source, fragment, title, headings.splitlines(), match.score, snippet(parts))
        for match, (key, url, source, title, headings, fragment, _), parts in zip(
            ranking.matches, rows, texts, strict=True
        )
    ]
    return Results(hits, ranking.total)


def _row(index: Index, match: Match) -> tuple[Any, ...]:
    query = """SELECT key, url, source, title, ifnull(headings, ''), ifnull(fragment, ''), ifnull(text, '')
        FROM documents LEFT JOIN passages ON passages.id = ? WHERE documents.id = ?"""
    return tuple(index.db.execute(query, (match.passage, match.document)).fetchone())
