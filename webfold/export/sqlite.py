"""SQLite: the public tables, in the store itself for `pack` and in a file of their own for sharing."""

import contextlib
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

import orjson

from webfold import __version__
from webfold.errors import OutputError
from webfold.options import Options
from webfold.packing import digest
from webfold.page import Page
from webfold.store import schema
from webfold.store.finished import FinishedSite, page_from
from webfold.urls import host

COLUMNS = {
    "url": "TEXT NOT NULL",
    "title": "TEXT",
    "byline": "TEXT",
    "site_name": "TEXT",
    "excerpt": "TEXT",
    "lang": "TEXT",
    "published": "TEXT",
    "fetched": "TEXT NOT NULL",
    "word_count": "INTEGER NOT NULL",
    "reading_time": "INTEGER NOT NULL",
    "depth": "INTEGER NOT NULL",
    "markdown": "TEXT NOT NULL",
    "source": "TEXT",
    "status_code": "INTEGER NOT NULL",
    "rendered": "INTEGER NOT NULL",
    "content_hash": "TEXT NOT NULL",
    "html": "TEXT",
}
TABLES = (
    f"""TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, {", ".join(map(" ".join, COLUMNS.items()))},
        aliases TEXT NOT NULL, metadata TEXT NOT NULL, row_hash TEXT NOT NULL)""",
    "INDEX IF NOT EXISTS pages_by_url ON pages (url)",
    """TABLE IF NOT EXISTS links (page_id INTEGER NOT NULL REFERENCES pages (id),
        text TEXT NOT NULL, url TEXT NOT NULL, internal INTEGER NOT NULL)""",
    "INDEX IF NOT EXISTS links_by_page ON links (page_id)",
    "TABLE IF NOT EXISTS images (page_id INTEGER NOT NULL REFERENCES pages (id), alt TEXT NOT NULL, url TEXT NOT NULL)",
    "INDEX IF NOT EXISTS images_by_page ON images (page_id)",
    "TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT)",
    "VIRTUAL TABLE IF NOT EXISTS pages_fts USING fts5 (title, text, tokenize = 'porter unicode61 remove_diacritics 2')",
)
PAGE_KEYS = {"pages_fts": "rowid", "links": "page_id", "images": "page_id", "pages": "id"}


def write(site: FinishedSite, path: Path, options: Options) -> None:
    try:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA application_id = {schema.SHARED_APPLICATION_ID}")
            fill(db, site)
            db.commit()
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error


def fill(db: sqlite3.Connection, site: FinishedSite) -> None:
    """Bring the public tables up to date. Only pages that changed are indexed again."""
    for table in TABLES:
        db.execute(f"CREATE {table}")
    last_id = 0
    for entry, record in zip(site.entries(), site.records(), strict=True):
        if entry.id > last_id + 1:
            remove(db, last_id + 1, entry.id - 1)
        put(db, last_id := entry.id, record)
    remove(db, last_id + 1, 2**62)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    created = site.store.value("SELECT value FROM meta WHERE key = 'created'") or now
    meta = {"seed": site.seed, "host": host(site.seed), "created": created, "updated": now}
    db.executemany(
        "INSERT OR REPLACE INTO meta VALUES (?, ?)", {**meta, "pages": len(site), "version": __version__}.items()
    )


def put(db: sqlite3.Connection, page_id: int, record: bytes) -> None:
    page = page_from(record)
    row_hash = digest(record.replace(orjson.dumps(page.fetched), b"", 1)).hex()
    old = db.execute("SELECT row_hash, fetched FROM pages WHERE id = ?", (page_id,)).fetchone()
    if old and old[0] == row_hash:
        if old[1] != page.fetched:
            db.execute("UPDATE pages SET fetched = ? WHERE id = ?", (page.fetched, page_id))
        return
    if old:
        remove(db, page_id, page_id)
    insert(db, page_id, page, row_hash)


def insert(db: sqlite3.Connection, page_id: int, page: Page, row_hash: str) -> None:
    as_json = (orjson.dumps(value).decode() for value in (page.aliases, page.metadata))
    row = (page_id, *(getattr(page, column) for column in COLUMNS), *as_json, row_hash)
    db.execute(f"INSERT INTO pages VALUES ({', '.join('?' * len(row))})", row)
    links = [(page_id, link["text"], link["url"], link["internal"]) for link in page.links]
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", links)
    db.executemany("INSERT INTO images VALUES (?, ?, ?)", [(page_id, i["alt"], i["url"]) for i in page.images])
    db.execute("INSERT INTO pages_fts (rowid, title, text) VALUES (?, ?, ?)", (page_id, page.title, page.text))


def remove(db: sqlite3.Connection, first_id: int, last_id: int) -> None:
    if db.execute("SELECT 1 FROM pages WHERE id BETWEEN ? AND ?", (first_id, last_id)).fetchone():
        for table, key in PAGE_KEYS.items():
            db.execute(f"DELETE FROM {table} WHERE {key} BETWEEN ? AND ?", (first_id, last_id))


def application_id(path: Path) -> int | None:
    """None for a file that is no database. SQLite reads it, since a plain open and close drops a store's lock."""
    try:
        with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)) as db:
            return int(db.execute("PRAGMA application_id").fetchone()[0])
    except sqlite3.Error as error:
        return None if error.sqlite_errorname == "SQLITE_NOTADB" else 0


def refuse_to_replace_database(path: Path, *, any_file: bool = False) -> None:
    """Only a shared export may be replaced. With `any_file`, so may nothing that is not a database at all."""
    if not path.is_file() or not path.stat().st_size:
        return
    owner = application_id(path)
    if owner == schema.APPLICATION_ID:
        raise OutputError(f"{path} is a webfold store, so it was left as it is: choose another output")
    if owner != schema.SHARED_APPLICATION_ID and (any_file or owner is not None):
        raise OutputError(f"{path} is not a webfold database, so it was left as it is: choose another output")
