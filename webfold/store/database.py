"""Opening a store, and refusing what is not one."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from webfold.errors import StoreError
from webfold.store import schema

FOLDER_STORE = Path(".webfold", "store.db")
LOCK_WAIT_SECONDS = 1.0


def store_in(path: Path) -> Path:
    """The store that a user means by a path: the file itself, or the one that belongs to that output."""
    if path.is_dir():
        return path / (FOLDER_STORE.name if path.name == FOLDER_STORE.parent.name else FOLDER_STORE)
    if path.suffix.lower() in (".zim", ".epub"):
        return path.with_suffix(".db")
    return store_beside(path) if store_beside(path).exists() else path


def store_beside(output: Path) -> Path:
    """Where a single file or dataset keeps its store until the run is complete."""
    return output.with_name(output.name + ".webfold.db")


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages that name the mend."""
    try:
        yield
    except sqlite3.Error as error:
        raise explain(path, error) from error


def explain(path: Path, error: sqlite3.Error) -> StoreError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return StoreError(f"{path} is in use by another process: wait for it to end, or choose another output")
    if name.startswith("SQLITE_NOTADB"):
        return foreign(path)
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return StoreError(f"cannot write {path} ({error}): free some disk space, then run again with --resume")
    if name.startswith("SQLITE_CORRUPT"):
        return StoreError(f"{path} is damaged ({error}): move it away and crawl again")
    return StoreError(f"cannot use {path} ({error}): check its permissions, or choose another path")


def foreign(path: Path) -> StoreError:
    return StoreError(f"{path} is not a webfold store, so it was left as it is: choose another path")


class Store:
    """An open store. A writer holds the file's lock until it closes."""

    def __init__(self, path: Path, *, write: bool = False) -> None:
        if not write and not path.is_file():
            raise StoreError(f"there is no store at {path}: give a folder or pack that webfold wrote")
        self.path, self.writing = path, write
        with explained(path):
            # Publishing runs in a thread while the reactor leaves the store alone.
            self.db = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def _prepare(self) -> None:
        version = self._format_version()
        if self.writing:
            self.db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self.db.execute("BEGIN EXCLUSIVE")
            version = self._format_version()
        if version < schema.FORMAT_VERSION:
            if not self.db.in_transaction:
                self.db.execute("BEGIN EXCLUSIVE")
            schema.migrate(self.db, version)
        self.db.commit()

    def _format_version(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if (application := self.value("PRAGMA application_id")) == schema.SHARED_APPLICATION_ID:
            raise StoreError(
                f"{self.path} is an export for sharing, which holds no HTML or history: "
                "give the pack or folder that it came from, or another path"
            )
        if application != schema.APPLICATION_ID:
            if not self.writing or self.value("SELECT count(*) FROM sqlite_schema"):
                raise foreign(self.path)
            return 0
        if version > schema.FORMAT_VERSION:
            raise StoreError(f"{self.path} was written by a newer webfold (store format {version}): upgrade webfold")
        return version

    def start_writing(self) -> None:
        """Switch to cheap commits. This changes the file, so it waits until the store is known to be the right one."""
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute("PRAGMA synchronous = NORMAL")
        self.db.execute("PRAGMA wal_autocheckpoint = 8000")
        self.db.execute("PRAGMA cache_size = -16000")

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the query's first row, or None."""
        row = self.db.execute(query, parameters).fetchone()
        return row[0] if row else None

    def recall(self, key: str, default: Any = None) -> Any:
        value = self.value("SELECT value FROM state WHERE key = ?", key)
        return default if value is None else json.loads(value)

    def remember(self, **values: object) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        self.db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", rows)

    def close(self) -> None:
        """Close, dropping what was not committed. Without a write-ahead log the file stands alone."""
        with contextlib.suppress(sqlite3.Error):  # On a full disk the log stays, and the next opening reads it.
            self.db.rollback()
            if self.writing:
                self.db.execute("PRAGMA journal_mode = DELETE")
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise explain(self.path, error) from error
