"""Rows to Parquet, a row group at a time."""

import sqlite3  # noqa: F401  On some builds it cannot be loaded after pyarrow.
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from webfold.limits import MEGABYTE

__all__ = ["Row", "pa", "row_groups", "write_parquet"]

type Row = dict[str, Any]

# A group is in memory several times over while it is written.
GROUP_SIZE = 8 * MEGABYTE
CELL_SIZE = 16


def row_groups(sized_rows: Iterable[tuple[Row, int]], schema: pa.Schema) -> Iterator[pa.Table]:
    """`sized_rows` has each row with the rough length of its values."""
    rows, total, row_size = [], 0, CELL_SIZE * len(schema)
    for row, size in sized_rows:
        rows.append(row)
        total += size + row_size
        if total >= GROUP_SIZE:
            yield pa.Table.from_pylist(rows, schema)
            rows, total = [], 0
    if rows:
        yield pa.Table.from_pylist(rows, schema)


def write_parquet(sized_rows: Iterable[tuple[Row, int]], schema: pa.Schema, path: Path) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="snappy") as writer:  # type: ignore[no-untyped-call]
        for group in row_groups(sized_rows, schema):
            writer.write_table(group)
