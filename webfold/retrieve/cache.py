"""Databases that outlive a search, in the user's own cache folder. Any of them may be deleted at any time."""

import contextlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from webfold import __version__
from webfold.errors import WebfoldError

FORMAT = 1  # Raise it whenever what is cached, or how text is split or tokenised, changes.
UNUSED_SECONDS = 30 * 86400
LOCK_WAIT_SECONDS = 3600  # Another search may be building the same index.

type Report = Callable[[str], None]


def cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path(os.path.expanduser("~/.cache"))) / "webfold" / "search"


def name_for(*identity: object) -> str:
    """Callers check what they find under the name, so a clash costs only time."""
    return f"{zlib.crc32(ascii((FORMAT, __version__, *identity)).encode()):08x}"


@contextlib.contextmanager
def cached(name: str, report: Report) -> Iterator[sqlite3.Connection]:
    """The named database; in memory where the cache cannot be written."""
    path = cache_folder() / f"{name}.db"
    try:
        db = _open(path)
    except (OSError, sqlite3.Error) as error:
        report(f"cannot keep an index in {path.parent} ({error}): set XDG_CACHE_HOME to make later searches quick")
        db = sqlite3.connect(":memory:", check_same_thread=False)
    try:
        yield db
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            path.unlink(missing_ok=True)
            raise WebfoldError("the search index was damaged and has been deleted: search again") from error
        raise WebfoldError(f"cannot use {path} ({error}): free some disk space, or set XDG_CACHE_HOME") from error
    finally:
        db.close()


def _open(path: Path, *, retry: bool = True) -> sqlite3.Connection:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _delete_unused(path.parent)
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)
    try:
        db.execute("PRAGMA page_size = 16384")
        db.execute("PRAGMA synchronous = OFF")
        db.execute("SELECT count(*) FROM sqlite_schema")
    except sqlite3.DatabaseError as error:
        db.close()
        if not retry or isinstance(error, sqlite3.OperationalError):
            raise
        path.unlink()
        return _open(path, retry=False)
    return db


def _delete_unused(folder: Path) -> None:
    for path in folder.glob("*.db"):
        with contextlib.suppress(OSError):
            if path.stat().st_mtime < time.time() - UNUSED_SECONDS:
                path.unlink()
