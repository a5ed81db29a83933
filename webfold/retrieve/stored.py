"""Bringing an index up to date with a store's finished pages, or with a SQLite export made for sharing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from webfold.errors import PageError, StoreError
from webfold.packing import digest
from webfold.pool import map_in_workers
from webfold.retrieve.index import Document, Index
from webfold.retrieve.passages import passages_of_draft, passages_of_markdown
from webfold.store.database import LOCK_WAIT_SECONDS, Store, explained
from webfold.store.finished import FinishedSite


def index_database(index: Index, path: Path) -> None:
    address = f"{path.resolve().as_uri()}?mode=ro"
    with explained(path), closing(sqlite3.connect(address, uri=True, timeout=LOCK_WAIT_SECONDS)) as db:
        has_columns = {"url", "title", "markdown"} <= {row[1] for row in db.execute("PRAGMA table_info(pages)")}
        if has_columns and not db.execute("PRAGMA table_info(finished)").fetchone():
            _index_export(index, db)
            return
    with Store(path) as store:
        index_site(index, finished_site(store))


def finished_site(store: Store) -> FinishedSite:
    if not len(site := FinishedSite(store)):
        raise StoreError(f"{store.path} holds no finished page: finish its crawl with --resume, or export it first")
    return site


def index_site(index: Index, site: FinishedSite) -> None:
    entries = {entry.url: entry for entry in site.entries()}
    versions = dict(site.store.db.execute("SELECT url, hex(conversion) || quote(title) || quote(source) FROM finished"))

    def load(urls: list[str]) -> Iterator[Document]:
        drafts = (site.draft(entries[url].id) for url in urls)
        readings = map_in_workers(passages_of_draft, drafts, lambda draft: len(draft.text) // 8)
        for url, passages in zip(urls, readings, strict=True):
            found, problem = ([], str(passages)) if isinstance(passages, PageError) else (passages, "")
            yield Document(url, url, entries[url].source, entries[url].title, found, problem)

    index.sync(versions, load)


def _index_export(index: Index, db: sqlite3.Connection) -> None:
    """An export has no anchors, so its hits name their section but carry no fragment."""
    rows, versions = {}, {}
    for row, url, title, markdown in db.execute("SELECT rowid, url, title, markdown FROM pages"):
        rows[url], versions[url] = row, digest(repr((title, markdown)).encode()).hex()

    def load(urls: list[str]) -> Iterator[Document]:
        for url in urls:
            title, markdown = db.execute("SELECT title, markdown FROM pages WHERE rowid = ?", (rows[url],)).fetchone()
            passages = [passage._replace(fragment="") for passage in passages_of_markdown(markdown or "")]
            yield Document(url, url, None, title, passages)

    index.sync(versions, load)
