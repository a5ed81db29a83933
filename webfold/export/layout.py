"""What every format with links between pages must know first: each page's name, where links land, and the order.

It is kept in a scratch database, so memory does not grow with the site.
"""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import orjson

from webfold.errors import OutputError
from webfold.export import names
from webfold.export.contents import Contents
from webfold.markdown.draft import Draft
from webfold.store.finished import FinishedSite
from webfold.urls import host, path_and_query, split_fragment

TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -16000;
    CREATE TABLE pages (id INTEGER PRIMARY KEY, url, title, wish, precedence);
    CREATE TABLE names (id INTEGER PRIMARY KEY, name, folded UNIQUE);
    CREATE TABLE anchors (page INTEGER PRIMARY KEY, present);
    CREATE TABLE linked (page, anchor, PRIMARY KEY (page, anchor)) WITHOUT ROWID;
    CREATE TABLE contents (position INTEGER PRIMARY KEY, level, page, label);
"""
REMEMBERED_LINKS = 30_000


class Item(NamedTuple):
    """A line of the table of contents: a page, or the label of a folder that has no page of its own."""

    level: int
    title: str
    id: int | None
    name: str


class Landing(NamedTuple):
    id: int
    name: str
    anchor: str  # Empty for the top of the page.
    fragment: str  # The anchor as the end of a Markdown link.


@contextlib.contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """A database in an unnamed temporary file."""
    with contextlib.closing(sqlite3.connect("", check_same_thread=False)) as db:
        try:
            yield db
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
                raise
            raise OutputError(
                f"cannot write a temporary file ({error}): free some disk space, or set TMPDIR"
            ) from error


@contextlib.contextmanager
def lay_out(site: FinishedSite) -> Iterator[Layout]:
    with scratch_database() as db:
        yield Layout(site, db)


class Layout:
    """`available` gives the form in which a name can be had, or None if something else holds it."""

    def __init__(
        self, site: FinishedSite, db: sqlite3.Connection, available: Callable[[str], str | None] = str
    ) -> None:
        self.site, self.db, self.available = site, db, available
        first = next(site.entries(), None)
        follows_redirect = first and first.depth == 0 and not site.seed.startswith("file:")
        self.home = first.url if first and follows_redirect else site.seed
        self.landing = lru_cache(REMEMBERED_LINKS)(self._landing)
        self.target = lru_cache(REMEMBERED_LINKS)(self._target)
        self.name = lru_cache(REMEMBERED_LINKS)(self._name)
        db.executescript(TABLES)
        self._name_pages()
        self._survey()

    def _name_pages(self) -> None:
        wishes = ((entry, names.name_for(entry.url, self.home)) for entry in self.site.entries())
        rows = (
            (e.id, e.url, e.title or self._untitled(e.url, wish), wish, names.precedence(e.url, wish))
            for e, wish in wishes
        )
        self.db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", rows)
        for page_id, url, wish in self.db.execute("SELECT id, url, wish FROM pages ORDER BY precedence"):
            for candidate in names.candidates(wish, path_and_query(url)):
                if (name := self.available(candidate)) and self.claim(name, page_id):
                    break

    def _untitled(self, url: str, name: str) -> str:
        if url.startswith("file:"):
            return name
        return host(url) if path_and_query(url) == "/" else unquote(path_and_query(url))

    def claim(self, name: str, page_id: int | None = None) -> bool:
        """Take a name, unless it is already taken in any letter case."""
        row = (page_id, name, names.folded(name))
        return bool(self.db.execute("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", row).rowcount)

    def _survey(self) -> None:
        """One pass over the drafts, for the anchors that links ask for and for the pages' own tables of contents."""
        wishes = (wish for (wish,) in self.db.execute("SELECT wish FROM pages ORDER BY id"))
        contents = Contents(zip(self.site.entries(), wishes, strict=True))
        for entry in self.site.entries():
            draft = self.site.draft(entry.id)
            self._note_links(draft)
            self.db.execute("INSERT INTO anchors VALUES (?, ?)", (entry.id, orjson.dumps(list(draft.anchors()))))
            contents.read(entry.id, draft, lambda url: self.target(url)[0])
        for draft, _ in self.site.chrome():
            self._note_links(draft)
        for page_id, present in self.db.execute("SELECT * FROM anchors"):
            if absent := self._linked(page_id).difference(orjson.loads(present)):
                self.db.executemany("DELETE FROM linked WHERE page = ? AND anchor = ?", [(page_id, a) for a in absent])
        self.db.executemany("INSERT INTO contents VALUES (NULL, ?, ?, ?)", contents.lines())

    def _note_links(self, draft: Draft) -> None:
        wanted = []
        for url in {url for _, url in draft.links if "#" in url}:
            page_id, anchors = self.target(url)
            if page_id is not None:
                wanted += [(page_id, anchor) for anchor in anchors]
        self.db.executemany("INSERT OR IGNORE INTO linked VALUES (?, ?)", wanted)

    def _target(self, url: str) -> tuple[int | None, tuple[str, ...]]:
        """The page that a link names, and the anchors that a browser would look for in it."""
        address, anchor = split_fragment(url)
        page_id = self.site.locate(address)
        if page_id is None and "#" in address:  # No page has this route, so it may be an ordinary anchor.
            address, _, anchor = url.partition("#")
            page_id = self.site.locate(address)
        written = url[len(address) + 1 :]
        return page_id, () if not anchor else (anchor,) if written == anchor else (written, anchor)

    def _landing(self, url: str) -> Landing | None:
        """Where a link leads within the output, or None if it leaves it."""
        page_id, anchors = self.target(url)
        if page_id is None:
            return None
        for anchor in anchors:
            if self.db.execute("SELECT 1 FROM linked WHERE page = ? AND anchor = ?", (page_id, anchor)).fetchone():
                return Landing(page_id, self.name(page_id), anchor, names.as_fragment(anchor))
        # A route that was not read is another page, not the top of this one.
        return None if "#" in split_fragment(url)[0] and anchors else Landing(page_id, self.name(page_id), "", "")

    def _name(self, page_id: int) -> str:
        return str(self.db.execute("SELECT name FROM names WHERE id = ?", (page_id,)).fetchone()[0])

    def url(self, page_id: int) -> str:
        return str(self.db.execute("SELECT url FROM pages WHERE id = ?", (page_id,)).fetchone()[0])

    def anchors_to_write(self, page_id: int, spelling: Callable[[str], str] = str) -> Callable[[str], str | None]:
        """What `Draft.render` takes as `anchor`: those that something links to, each at its first place only."""
        unwritten = {anchor: spelling(anchor) for anchor in self._linked(page_id)}
        return lambda anchor: unwritten.pop(anchor, None)

    def _linked(self, page_id: int) -> set[str]:
        return {anchor for (anchor,) in self.db.execute("SELECT anchor FROM linked WHERE page = ?", (page_id,))}

    def contents(self) -> Iterator[Item]:
        query = """SELECT level, coalesce(title, label), page, coalesce(name, '') FROM contents
            LEFT JOIN pages ON pages.id = page LEFT JOIN names ON names.id = page ORDER BY position"""
        return map(Item._make, self.db.execute(query))

    def pages(self) -> Iterator[tuple[int, str, str]]:
        """Each page's id, name and title, in reading order."""
        return ((item.id, item.name, item.title) for item in self.contents() if item.id is not None)
