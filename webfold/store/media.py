"""Downloaded images. Equal bytes are stored once, under a name made from their digest."""

from typing import NamedTuple

from webfold.packing import digest
from webfold.reasons import Reason
from webfold.store.database import Store

EXTENSIONS = {"jpeg": "jpg", "svg+xml": "svg", "x-icon": "ico"}


class MediaAnswer(NamedTuple):
    url: str
    asked: float
    name: str | None = None  # The last good file, which a failure leaves in place.
    etag: str | None = None
    last_modified: str | None = None
    reason: Reason | None = None
    detail: str = ""


class Media:
    def __init__(self, store: Store, ignore_before: float) -> None:
        self.db, self.ignore_before = store.db, ignore_before

    def get(self, url: str) -> MediaAnswer | None:
        row = self.db.execute("SELECT * FROM media WHERE url = ? AND asked >= ?", (url, self.ignore_before)).fetchone()
        return row and MediaAnswer._make((*row[:5], row[5] and Reason(row[5]), row[6]))

    def save(self, answer: MediaAnswer) -> None:
        self.db.execute("INSERT OR REPLACE INTO media VALUES (?, ?, ?, ?, ?, ?, ?)", answer)

    def save_file(self, data: bytes, subtype: str) -> str:
        name = f"{digest(data).hex()[:20]}.{EXTENSIONS.get(subtype, subtype)}"
        self.db.execute("INSERT OR IGNORE INTO media_files VALUES (?, ?, ?)", (name, "image/" + subtype, data))
        return name
