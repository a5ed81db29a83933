"""JSON Lines: one record a line."""

from collections.abc import Iterable
from pathlib import Path

from webfold.options import Options
from webfold.store.finished import FinishedSite


def write(site: FinishedSite, path: Path, options: Options) -> None:
    write_records(site.records(), path)


def write_records(records: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(record.rstrip(b"\n") + b"\n" for record in records)
