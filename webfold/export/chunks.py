"""Retrieval chunks, as JSON Lines."""

from pathlib import Path

import orjson

from webfold.export.jsonl import write_records
from webfold.options import Options
from webfold.retrieve.chunks import chunks_of
from webfold.store.finished import FinishedSite


def write(site: FinishedSite, path: Path, options: Options) -> None:
    chunks = (
        chunk for entry in site.entries() for chunk in chunks_of(site.page(entry.id), site.draft(entry.id), options)
    )
    write_records(map(orjson.dumps, chunks), path)
