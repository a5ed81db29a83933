"""The store's tables and the steps between its format versions. docs/store.md describes them."""

import sqlite3

APPLICATION_ID = 0x77666C64  # "wfld"
SHARED_APPLICATION_ID = 0x77666C78  # "wflx": an export that holds only the public tables.

# `staged` becomes `finished` when a run is published, so both have this shape.
PAGE_TABLE = """CREATE TABLE {name} (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, source TEXT, title TEXT, depth INTEGER NOT NULL, parent INTEGER,
    reach TEXT NOT NULL, status INTEGER NOT NULL, words INTEGER NOT NULL, tokens INTEGER NOT NULL,
    folded_share REAL NOT NULL, content_hash TEXT NOT NULL, conversion BLOB NOT NULL, record BLOB NOT NULL)"""

VERSION_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE answers (
        url TEXT PRIMARY KEY, asked REAL NOT NULL, context TEXT NOT NULL, reason TEXT, detail TEXT NOT NULL,
        target TEXT, body BLOB, status INTEGER NOT NULL, text_digest BLOB NOT NULL, fetched TEXT NOT NULL, etag TEXT,
        last_modified TEXT, rendered INTEGER NOT NULL, links BLOB NOT NULL)""",
    "CREATE TABLE bodies (digest BLOB PRIMARY KEY, outline BLOB, html BLOB NOT NULL)",
    """CREATE TABLE visits (
        position INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL, referrer INTEGER,
        barren INTEGER NOT NULL, page INTEGER, reason TEXT, detail TEXT NOT NULL)""",
    "CREATE INDEX visits_by_page ON visits (page) WHERE page IS NOT NULL",
    """CREATE TABLE members (
        id INTEGER PRIMARY KEY, url TEXT NOT NULL, source TEXT, depth INTEGER NOT NULL, parent INTEGER,
        reach TEXT NOT NULL, text_digest BLOB NOT NULL, links_digest BLOB NOT NULL, spelling TEXT NOT NULL)""",
    "CREATE INDEX members_by_text ON members (text_digest, links_digest)",
    "CREATE INDEX members_by_spelling ON members (spelling)",
    "CREATE TABLE conversions (key BLOB PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE media (
        url TEXT PRIMARY KEY, asked REAL NOT NULL, name TEXT, etag TEXT, last_modified TEXT, reason TEXT,
        detail TEXT NOT NULL)""",
    "CREATE TABLE media_files (name TEXT PRIMARY KEY, type TEXT NOT NULL, data BLOB NOT NULL)",
    PAGE_TABLE.format(name="staged"),
    PAGE_TABLE.format(name="finished"),
    "CREATE TABLE addresses (url TEXT PRIMARY KEY, page INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX addresses_by_page ON addresses (page)",
    "CREATE TABLE chrome (position INTEGER PRIMARY KEY, pages INTEGER NOT NULL, draft BLOB NOT NULL)",
    "CREATE TABLE changes (url TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT, before BLOB, after BLOB)",
    "CREATE TABLE problems (url TEXT PRIMARY KEY, reason TEXT NOT NULL, detail TEXT NOT NULL, referrer TEXT)",
)

# Step N turns format N into format N + 1; an empty file is format 0. A released step never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (VERSION_1,)
FORMAT_VERSION = len(MIGRATIONS)


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Bring the store to today's format, inside the caller's transaction."""
    for step in MIGRATIONS[version:]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
