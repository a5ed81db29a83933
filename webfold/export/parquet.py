"""Parquet: one row a page, with no link list and no HTML."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from webfold.export.arrow import Row, pa, write_parquet
from webfold.options import Options
from webfold.page import Page
from webfold.store.finished import FinishedSite

SCHEMA = pa.schema(
    [
        pa.field("url", pa.string(), nullable=False),
        pa.field("title", pa.string()),
        pa.field("text", pa.string()),
        pa.field("crawled_at", pa.string(), nullable=False),
        pa.field("status_code", pa.int64(), nullable=False),
        pa.field("depth", pa.int64(), nullable=False),
        pa.field("num_links", pa.int64(), nullable=False),
        pa.field("metadata", pa.string(), nullable=False),
        pa.field("markdown", pa.string(), nullable=False),
    ]
)


def write(site: FinishedSite, path: Path, options: Options) -> None:
    write_pages(site.pages(), path)


def write_pages(pages: Iterable[Page], path: Path) -> None:
    write_parquet(map(sized_row, pages), SCHEMA, path)


def sized_row(page: Page) -> tuple[Row, int]:
    row = {
        "url": page.url,
        "title": page.title,
        "text": page.text or None,
        "crawled_at": page.fetched,
        "status_code": page.status_code,
        "depth": page.depth,
        "num_links": len(page.links),
        "metadata": orjson.dumps(page.metadata).decode(),
        "markdown": page.markdown,
    }
    return row, sum(len(value) for value in row.values() if isinstance(value, str))
