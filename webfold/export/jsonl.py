"""JSON Lines: one record a line."""

from collections.abc import Iterable
from pathlib import Path

from webfold.options import Options
from webfold.store.finished import FinishedSite


def write(site: FinishedSite, path: Path, options: Options) -> None:
    write_records(site.records(), path)


def write_records(records: Iterable[bytes], path: Path) -> int:
    """Returns how many there were."""
    count = 0
    with path.open("wb") as file:
        for record in records:
            file.write(record + b"\n")
            count += 1
    return count
