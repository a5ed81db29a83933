"""Writing pages to a dataset from Python, with the same writers that the commands use."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from webfold.errors import UsageError
from webfold.export import json, jsonl, text
from webfold.export.publish import replacing_dataset
from webfold.page import Page
from webfold.store.finished import page_from

type Pages = Iterable[Page | Mapping[str, Any]]
type AnyPath = str | os.PathLike[str]


class Writer:
    """Each method takes any iterable of pages, or of their records, and reads it once, a page at a time.

    The file appears whole or not at all, and missing folders are made.
    """

    @staticmethod
    def write_json(pages: Pages, path: AnyPath) -> None:
        save(json.write_records, as_records(pages), path)

    @staticmethod
    def write_jsonl(pages: Pages, path: AnyPath) -> None:
        save(jsonl.write_records, as_records(pages), path)

    @staticmethod
    def write_parquet(pages: Pages, path: AnyPath) -> None:
        from webfold.export import parquet

        save(parquet.write_pages, as_pages(pages), path)

    @staticmethod
    def write_text(pages: Pages, path: AnyPath) -> None:
        save(text.write_pages, as_pages(pages), path)


def save[T](write: Callable[[Iterable[T], Path], object], items: Iterable[T], path: AnyPath) -> None:
    with replacing_dataset(Path(path).expanduser()) as written:
        write(items, written)


def as_records(pages: Pages) -> Iterator[bytes]:
    return map(record_of, pages)


def as_pages(pages: Pages) -> Iterator[Page]:
    return (page if isinstance(page, Page) else page_from(record_of(page)) for page in pages)


def record_of(page: object) -> bytes:
    if isinstance(page, Page):
        return orjson.dumps(page.to_dict(), default=str)
    if isinstance(page, Mapping) and "url" in page:
        return orjson.dumps(dict(page), default=str)
    raise UsageError(f"cannot write a {type(page).__name__} as a page: give a list of Page, or of records with a url")
