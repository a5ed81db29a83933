"""JSON: one indented array of records."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from webfold.options import Options
from webfold.store.finished import FinishedSite


def write(site: FinishedSite, path: Path, options: Options) -> None:
    write_records(site.records(), path)


def write_records(records: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        before = b"[\n"
        for record in records:
            array_of_one = orjson.dumps([orjson.loads(record)], option=orjson.OPT_INDENT_2)
            file.write(before + array_of_one[2:-2])
            before = b",\n"
        file.write(b"\n]\n" if file.tell() else b"[]\n")
