"""Records into an Apache Iceberg table, in one commit."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from webfold.errors import OutputError, WebfoldError
from webfold.export.arrow import pa, row_groups
from webfold.export.atomic import explained
from webfold.export.ndjson import Line
from webfold.export.publish import check_writable
from webfold.export.shapes import Shape
from webfold.export.spool import Spool, spooled
from webfold.terminal import one_line

try:
    from pyiceberg.catalog import Catalog, load_catalog
    from pyiceberg.catalog.sql import SqlCatalog
    from pyiceberg.table import Table, Transaction
except ImportError as missing:
    mend = "run `bin/setup iceberg` in a checkout, or `pip install 'webfold[iceberg]'` where webfold is installed"
    raise WebfoldError(f"Iceberg needs an extra ({missing}): {mend}") from None
except Exception as error:  # pyiceberg reads its configuration as it loads.
    raise WebfoldError(f"pyiceberg could not start ({one_line(str(error))}): check .pyiceberg.yaml") from error

LOCAL_CATALOG, CATALOG_FILE = "webfold", "catalog.db"
MADE_BY, INPUT_DIGEST = "webfold.sink", "webfold.input-sha256"


class Outcome(NamedTuple):
    spool: Spool
    action: str


def sink(lines: Iterable[Line], place: Path | str, name: str, *, append: bool) -> Outcome:
    """Replace the table's rows, or add to them. `place` is a local warehouse, or the name of a configured catalog."""
    if isinstance(place, Path):
        check_warehouse(place)
    with translated(place):
        is_new = isinstance(place, Path) and not (place / CATALOG_FILE).exists()
        table = None if is_new else existing_table(open_catalog(place), name)
        if table and not append and MADE_BY not in table.properties:
            raise OutputError(f"webfold did not make {name}, so its rows were kept: give --append, or another --table")
        with spooled(lines, table.schema().as_arrow() if table and append else None) as spool:
            if table is None:
                create(open_catalog(place), name, spool)
                return Outcome(spool, "created")
            return Outcome(spool, add_rows(table, spool) if append else replace_rows(table, spool))


def check_warehouse(folder: Path) -> None:
    with explained(folder):
        check_writable(folder, is_folder=True)
    if not (file := folder.absolute() / CATALOG_FILE).exists():
        return
    query = "SELECT count(*) = 0 OR sum(name = 'iceberg_tables') FROM sqlite_schema"
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db,
    ):
        if db.execute(query).fetchone()[0]:
            return
    raise OutputError(f"{file} is not an Iceberg catalog, so it was left as it is: choose another output")


@contextlib.contextmanager
def translated(place: Path | str) -> Iterator[None]:
    try:
        with explained(place):
            yield
    except WebfoldError:
        raise
    except Exception as error:  # Each kind of catalog and storage raises its own client's errors.
        cause = one_line(str(error).partition("\n")[0]) or type(error).__name__
        raise OutputError(f"Iceberg refused the records for {place}, and the table is as it was: {cause}") from error


def open_catalog(place: Path | str) -> Catalog:
    if isinstance(place, str):
        return load_catalog(place)
    from sqlalchemy import URL

    (folder := place.resolve()).mkdir(parents=True, exist_ok=True)
    uri = URL.create("sqlite", database=str(folder / CATALOG_FILE)).render_as_string()
    return SqlCatalog(LOCAL_CATALOG, uri=uri, warehouse=str(folder))


def existing_table(catalog: Catalog, name: str) -> Table | None:
    return catalog.load_table(name) if catalog.table_exists(name) else None


def create(catalog: Catalog, name: str, spool: Spool) -> None:
    catalog.create_namespace_if_not_exists(Catalog.namespace_from(name))
    with catalog.create_table_transaction(name, spool.schema, properties={MADE_BY: "true"}) as transaction:
        write_rows(transaction, spool)


def replace_rows(table: Table, spool: Spool) -> str:
    with table.transaction() as transaction:
        transaction.delete("true")
        if outdated := differing(table.schema().as_arrow(), spool.schema):
            with transaction.update_schema() as update:
                for column in outdated:
                    update.delete_column((column,))
        add_columns(transaction, spool)
        write_rows(transaction, spool)
    return "replaced"


def add_rows(table: Table, spool: Spool) -> str:
    """The same input is never added twice, so a job that is tried again makes no duplicates."""
    for snapshot in sorted(table.snapshots(), key=lambda snapshot: snapshot.sequence_number or 0, reverse=True):
        if not snapshot.summary or snapshot.summary.operation.value != "append":
            break
        if snapshot.summary.get(INPUT_DIGEST) == spool.hasher.hexdigest():
            return "unchanged"
    with table.transaction() as transaction:
        try:
            add_columns(transaction, spool)
        except Exception as error:
            raise OutputError(
                f"the records do not fit the table's columns ({one_line(str(error))}), so none was added: "
                "give another --table, or leave out --append to replace its rows"
            ) from error
        write_rows(transaction, spool)
    return "appended"


def differing(old: pa.Schema, new: pa.Schema) -> list[str]:
    """The old columns that are gone, or have another type."""
    return [
        c.name for c in old if c.name not in new.names or Shape.of_type(c.type) != Shape.of_type(new.field(c.name).type)
    ]


def add_columns(transaction: Transaction, spool: Spool) -> None:
    with transaction.update_schema() as update:
        update.union_by_name(spool.schema)


def write_rows(transaction: Transaction, spool: Spool) -> None:
    for group in row_groups(spool.sized_rows(), spool.schema):
        transaction.append(group, snapshot_properties={INPUT_DIGEST: spool.hasher.hexdigest()})
