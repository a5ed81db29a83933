"""Where a query's terms are in a text, by the same tokenizer that matched them."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import pairwise

from webfold.retrieve.index import any_of
from webfold.retrieve.query import Query
from webfold.retrieve.tokens import TOKENIZE, indexed, restored

MARK = "\x1e"
SNIPPET_LENGTH = 200
LEAD_IN = 50

type Marked = list[str]  # Plain text and matches in turn, starting with plain text.


def marked(texts: Sequence[str], query: Query) -> list[Marked]:
    if not query.terms:
        return [re.split(f"({re.escape(query.text)})", text) for text in texts]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, {TOKENIZE})")
        rows = ((number, indexed(text.replace(MARK, " "))) for number, text in enumerate(texts))
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)
        select = "SELECT rowid, highlight(texts, 0, ?1, ?1) FROM texts WHERE texts MATCH ?2"
        found = dict(db.execute(select, (MARK, any_of(query.terms + query.phrases))))
    return [
        restored(found[number]).replace(MARK * 2, "").split(MARK) if number in found else [text]
        for number, text in enumerate(texts)
    ]


def snippet(parts: Marked) -> Marked:
    """The stretch of a passage that shows the most of the query."""
    text, spans, position = "".join(parts), [], 0
    for number, part in enumerate(parts):
        if number % 2:
            spans.append((position, position + len(part)))
        position += len(part)

    def shown(first: int) -> int:
        within = {text[start:end].lower() for start, end in spans if first <= start < first + SNIPPET_LENGTH - LEAD_IN}
        return sum(map(len, within))

    focus = max((start for start, _ in spans), key=shown, default=0)
    start = max(min(focus - LEAD_IN, len(text) - SNIPPET_LENGTH), 0)
    if start and (space := text.find(" ", start, min(focus, start + 25))) >= 0:
        start = space + 1
    end = start + SNIPPET_LENGTH
    if end < len(text) and (space := text.rfind(" ", end - 25, end)) >= 0:
        end = space
    cuts = [start, *(edge for span in spans if start <= span[0] and span[1] <= end for edge in span), end]
    result = [text[left:right] for left, right in pairwise(cuts)]
    result[0] = "… " * (start > 0) + result[0]
    result[-1] += " …" * (end < len(text))
    return result


def joined(parts: Iterable[str], before: str, after: str) -> str:
    return "".join(before + part + after if number % 2 else part for number, part in enumerate(parts))
