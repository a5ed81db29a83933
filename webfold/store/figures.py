"""Figures that describe a store or a dataset."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from webfold.errors import StoreError
from webfold.extract.words import measure
from webfold.reasons import Failure
from webfold.store import schema
from webfold.store.database import Store, explained, store_in
from webfold.store.publication import Publication

SQLITE_MAGIC, PARQUET_MAGIC = b"SQLite format 3\0", b"PAR1"
WEIGHT_ORDER = ("lost", "denied", "dead", "rule")


@dataclass
class Figures:
    """A dataset does not say how much was folded or what was skipped, so those are None for it."""

    pages: int = 0
    words: int = 0
    depths: Counter[int] = field(default_factory=Counter)
    statuses: Counter[int] = field(default_factory=Counter)
    seed: str | None = None
    state: str | None = None
    folded_share: float | None = None
    failures: list[Failure] | None = None

    def add(self, rows: Iterable[tuple[int, int | None, int | None]]) -> None:
        for words, depth, status in rows:
            self.pages += 1
            self.words += words
            self.depths.update([] if depth is None else [depth])
            self.statuses.update([] if status is None else [status])


def figures_of(given: Path) -> Figures:
    path = store_in(given)
    if not path.is_file():
        raise StoreError(f"there is no store or dataset at {given}: give a folder or file that webfold wrote")
    with path.open("rb") as file:
        start = file.read(72)
    if start.startswith(SQLITE_MAGIC) and int.from_bytes(start[68:72]) != schema.SHARED_APPLICATION_ID:
        return store_figures(path)
    figures = Figures()
    try:
        figures.add(map(row_of, dataset_records(path, start)))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else str(error).partition(": line 1 ")[0]
        cause += f" in record {figures.pages + 1:,}" * (": line " not in cause)
        raise StoreError(f"cannot read {path} ({cause}): give a store, or JSON, JSONL or Parquet pages") from None
    return figures


def store_figures(path: Path) -> Figures:
    with Store(path) as store:
        publication = Publication(store)
        state = "unfinished" if store.recall("unfinished") else "complete" if store.recall("complete") else "incomplete"
        figures = Figures(seed=store.recall("seed"), state=state, folded_share=round(publication.totals()[3], 4))
        figures.add(store.db.execute("SELECT words, depth, status FROM finished"))
        if not figures.pages:  # The first run has yet to convert what it has read.
            figures.add(store.db.execute("SELECT 0, depth, status FROM members JOIN answers USING (url)"))
        figures.failures = sorted(publication.failures(), key=lambda failure: WEIGHT_ORDER.index(failure.reason.weight))
    return figures


def dataset_records(path: Path, start: bytes) -> Iterator[dict[str, Any]]:
    if start.startswith(SQLITE_MAGIC):
        with explained(path), contextlib.closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            yield from map(dict, db.execute("SELECT * FROM pages"))
    elif start.startswith(PARQUET_MAGIC):
        from pyarrow.parquet import ParquetFile

        for batch in ParquetFile(path).iter_batches(256):  # type: ignore[no-untyped-call]
            yield from batch.to_pylist()
    else:
        with path.open(encoding="utf-8-sig") as file:
            is_array = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")
            yield from orjson.loads(file.read()) if is_array else (orjson.loads(line) for line in file if line.strip())


def row_of(record: dict[str, Any]) -> tuple[int, int | None, int | None]:
    words = record["word_count"] if "word_count" in record else measure(record["text"] or "").words
    if not isinstance(words, int | float):
        raise ValueError("a word_count that is no number")
    return int(words), record.get("depth"), record.get("status_code")
