"""The full-text index: documents, their passages, and four FTS5 tables that hold only tokens."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from webfold.retrieve.tokens import TOKENIZE, indexed, normal, phrase

if TYPE_CHECKING:
    from webfold.retrieve.passages import Passage

PASSAGE_BITS = 24  # A passage's id is its document's, shifted by this, plus its position.
# A short field has a table of its own, since BM25 would otherwise discount it by the length of the whole page.
FIELDS = {"title_words": "text", "page_words": "names, text", "name_words": "text", "passage_words": "text"}
NAME_ENDING = re.compile(r"(?:(?:^|/)(?:index)?)?(?:\.[A-Za-z]+)?$")
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value)",
    """CREATE TABLE IF NOT EXISTS documents (
        id INTEGER PRIMARY KEY, key TEXT UNIQUE, version TEXT, url TEXT, source TEXT, title TEXT, words INTEGER,
        problem TEXT)""",
    "CREATE INDEX IF NOT EXISTS problems ON documents (problem) WHERE problem != ''",
    """CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY, headings TEXT, name TEXT, fragment TEXT, text TEXT, linked REAL)""",
    *(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5({columns}, content = '', {TOKENIZE})"
        for table, columns in FIELDS.items()
    ),
)


class Document(NamedTuple):
    key: str  # What its corpus calls it.
    url: str | None
    source: str | None
    title: str | None
    passages: list[Passage]
    problem: str = ""  # Why it could not be read, or not in full.


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        for statement in SCHEMA:
            db.execute(statement)

    def recall(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def remember(self, key: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, value))

    def size(self, table: str) -> int:
        return int(self.recall(table) or 0)

    def count(self, table: str, *terms: str) -> int:
        """The rows that hold any of the terms."""
        query = f"SELECT count(*) FROM {table} WHERE {table} MATCH ?"
        return int(self.db.execute(query, (any_of(terms),)).fetchone()[0])

    def occurs(self, term: str) -> bool:
        query = "SELECT 1 FROM page_words(?1) UNION ALL SELECT 1 FROM title_words(?1) LIMIT 1"
        return bool(self.db.execute(query, (phrase(term),)).fetchone())

    def sync(self, versions: Mapping[str, str], load: Callable[[list[str]], Iterable[Document]]) -> None:
        """Hold exactly these keys. Only those that are new, or whose version differs, are loaded."""
        current = set()
        for document_id, key, version in self.db.execute("SELECT id, key, version FROM documents").fetchall():
            if versions.get(key) == version:
                current.add(key)
            else:
                self._remove(document_id)
        if wanted := [key for key in versions if key not in current]:
            for document in load(wanted):
                self._add(document, versions[document.key])
        for table in FIELDS:
            if not current:
                self.db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
            self.remember(table, self.db.execute(f"SELECT count(*) FROM {table}_docsize").fetchone()[0])

    def _add(self, document: Document, version: str) -> None:
        key, url, source, title, passages, problem = document
        words = sum(passage.text.count(" ") + 1 for passage in passages)
        query = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        (document_id,) = self.db.execute(query, (key, version, url, source, title, words, problem)).fetchone()
        rows = [(number, *passage) for number, passage in enumerate(passages, document_id << PASSAGE_BITS)]
        self.db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", rows)
        for table, fields in self._fields(document_id):
            marks = ", ?" * len(FIELDS[table].split())
            self.db.executemany(f"INSERT INTO {table} (rowid, {FIELDS[table]}) VALUES (?{marks})", fields)

    def _remove(self, document_id: int) -> None:
        # A table without content forgets a row only when it is shown the same text again.
        for table, fields in self._fields(document_id):
            marks = ", ?" * len(FIELDS[table].split())
            query = f"INSERT INTO {table} ({table}, rowid, {FIELDS[table]}) VALUES ('delete', ?{marks})"
            self.db.executemany(query, fields)
        self.db.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", passage_range(document_id))
        self.db.execute("DELETE FROM documents WHERE id = ?", (document_id,))

    def _fields(self, document_id: int) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
        key, title = self.db.execute("SELECT key, title FROM documents WHERE id = ?", (document_id,)).fetchone()
        query = "SELECT id, name, text FROM passages WHERE id BETWEEN ? AND ?"
        rows = self.db.execute(query, passage_range(document_id)).fetchall()
        names = [(number, indexed(name)) for number, name, _ in rows if name]
        texts = [(number, indexed(text)) for number, _, text in rows]
        yield "title_words", [(document_id, indexed(normal(f"{title} {_file_name(key)}" if title else "")))]
        yield "page_words", [(document_id, *("\n".join(text for _, text in field) for field in (names, texts)))]
        yield "name_words", names
        yield "passage_words", texts


def _file_name(key: str) -> str:
    """The last telling part of an address, which is often a second title."""
    return unquote(NAME_ENDING.sub("", key.split("/", 3)[-1] if "://" in key else key).rpartition("/")[2])


def any_of(terms: Iterable[str]) -> str:
    return " OR ".join(map(phrase, terms))


def passage_range(document_id: int) -> tuple[int, int]:
    return document_id << PASSAGE_BITS, ((document_id + 1) << PASSAGE_BITS) - 1
