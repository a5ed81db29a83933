"""An index that is current for a folder or a store. When nothing changed, nothing heavy is imported or read."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from webfold.errors import StoreError, WebfoldError
from webfold.options import Options
from webfold.retrieve.cache import Report, cached, name_for
from webfold.retrieve.files import KINDS, UNSETTLED, Listing, documents_under, saved_pages_under, stamp
from webfold.retrieve.index import Index
from webfold.terminal import counted

MANY_FILES = 1000
LARGE_STORE_BYTES = 20_000_000
PROBLEMS_SHOWN = 5

type Opened = contextlib.AbstractContextManager[Index]


def folder_index(folder: Path, options: Options, report: Report, kinds: Collection[str] = KINDS.values()) -> Opened:
    """A document's key is its path within the folder."""
    if not (files := documents_under(folder, kinds, report)):
        raise WebfoldError(f"{folder} holds no Markdown, text, HTML or PDF that is neither hidden nor git-ignored")
    return _files_index(folder.resolve(), files, " ".join(sorted(set(kinds))), options, report)


def saved_index(folder: Path, options: Options, report: Report) -> Opened:
    """A folder with no HTML may be one that webfold wrote, copied without its store."""
    if not (files := saved_pages_under(folder, report)):
        return folder_index(folder, options, report)
    return _files_index(folder.resolve(), files, "saved", options, report)


def _files_index(folder: Path, files: Listing, choice: str, options: Options, report: Report) -> Opened:
    def update(index: Index) -> None:
        from webfold.retrieve.folder import index_files

        if len(files) > MANY_FILES and not index.size("page_words"):
            report(f"Indexing {counted(len(files), 'file')}; later searches reuse the index.")
        index_files(index, folder, files, options)

    identity = (str(folder), choice, options.of_groups("content"), options.max_page_mb)
    return _current(identity, ascii(files), update, report)


def store_index(path: Path, report: Report) -> Opened:
    def update(index: Index) -> None:
        from webfold.retrieve.stored import index_database

        if path.stat().st_size > LARGE_STORE_BYTES and not index.size("page_words"):
            report(f"Indexing {path}; later searches reuse the index.")
        index_database(index, path)

    return _current(str(path.resolve()), store_state(path), update, report)


def store_state(path: Path) -> str:
    if not path.is_file():
        raise StoreError(f"there is no folder or store at {path}: give saved HTML, or what webfold wrote")
    log = Path(f"{path.resolve()}-wal")
    return stamp(path.stat()) + (stamp(log.stat()) if log.exists() else "")


@contextlib.contextmanager
def _current(identity: object, state: str, update: Callable[[Index], None], report: Report) -> Iterator[Index]:
    with cached(name_for(identity), report) as db:
        db.execute("BEGIN IMMEDIATE")  # A second search waits here, then finds the work done.
        index = Index(db)
        if index.recall("identity") != ascii(identity):
            index.sync({}, lambda _: ())
            index.remember("identity", ascii(identity))
            index.remember("state", None)
        if index.recall("state") != state:
            update(index)
            index.remember("state", None if UNSETTLED in state else state)
        db.commit()
        db.execute("BEGIN")  # One view of the index, whatever another process does meanwhile.
        problems = db.execute("SELECT key, problem FROM documents WHERE problem != ''").fetchall()
        for key, problem in problems[:PROBLEMS_SHOWN]:
            report(f"{key}: {problem}")
        if rest := problems[PROBLEMS_SHOWN:]:
            report(f"{counted(len(rest), 'more file')} could not be read in full")
        yield index
