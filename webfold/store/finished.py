"""The finished pages of a store, as exporters, search and the reader see them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import orjson

from webfold.conversion import Conversion
from webfold.markdown.draft import Draft
from webfold.packing import unpack
from webfold.page import Page
from webfold.reasons import Reason
from webfold.store.database import Store


class Entry(NamedTuple):
    """A page without its text. Ids rise in breadth-first order, so the first is the home page."""

    id: int
    url: str
    source: str | None
    title: str | None
    depth: int
    parent: int | None  # The page whose link first reached this one.


class MediaFile(NamedTuple):
    name: str  # A digest of the bytes with the type's extension, so equal images share it.
    type: str
    data: bytes


class FinishedSite:
    """Everything is read on demand, so no caller needs to hold the site in memory."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.seed: str = store.recall("seed", "")
        self.complete: bool = store.recall("complete", True)
        self.locate = lru_cache(maxsize=50_000)(self._locate)

    def __len__(self) -> int:
        return int(self.store.value("SELECT count(*) FROM finished"))

    def entries(self) -> Iterator[Entry]:
        return map(Entry._make, self.store.db.execute(f"SELECT {', '.join(Entry._fields)} FROM finished ORDER BY id"))

    def records(self) -> Iterator[bytes]:
        """Each page's record as one line of JSON, with any field that a user's pipeline added."""
        return (unpack(record) for (record,) in self.store.db.execute("SELECT record FROM finished ORDER BY id"))

    def pages(self) -> Iterator[Page]:
        return map(page_from, self.records())

    def page(self, page_id: int) -> Page:
        return page_from(unpack(self.store.value("SELECT record FROM finished WHERE id = ?", page_id)))

    def draft(self, page_id: int) -> Draft:
        return self.conversion(page_id).draft

    def conversion(self, page_id: int) -> Conversion:
        query = "SELECT data FROM finished JOIN conversions ON key = conversion WHERE id = ?"
        return Conversion.loads(self.store.value(query, page_id))

    def _locate(self, url: str) -> int | None:
        """The page that a URL without its fragment gives, under any of its spellings."""
        page_id: int | None = self.store.value("SELECT page FROM addresses WHERE url = ?", url)
        return page_id

    def is_settled(self, url: str) -> bool:
        """Whether the URL gives one of these pages or is a dead link, so that no lost page is behind it."""
        is_dead = self.store.value("SELECT 1 FROM visits WHERE url = ? AND reason = ?", url, Reason.GONE)
        return bool(is_dead) or self.locate(url) is not None

    def media_name(self, url: str) -> str | None:
        """The name of the image at a URL, if it was downloaded."""
        name: str | None = self.store.value("SELECT name FROM media WHERE url = ?", url)
        return name

    def media_file(self, name: str) -> MediaFile:
        return MediaFile._make(self.store.db.execute("SELECT * FROM media_files WHERE name = ?", (name,)).fetchone())

    def chrome(self) -> Iterator[tuple[Draft, int]]:
        """Each folded block once, with the number of pages that it was on."""
        rows = self.store.db.execute("SELECT draft, pages FROM chrome ORDER BY position")
        return ((Draft.loads(draft), pages) for draft, pages in rows)


def page_from(record: bytes) -> Page:
    return Page(**{name: value for name, value in orjson.loads(record).items() if name in Page.__dataclass_fields__})
