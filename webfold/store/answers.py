"""What each URL last answered, and the pages' HTML."""

from typing import NamedTuple

from webfold.packing import unpack
from webfold.reasons import Reason
from webfold.store.database import Store

# The key under which the sitemaps' URLs are kept, as if they were one page's links.
SITEMAPS = "sitemap:"


class Answer(NamedTuple):
    """A failure or a redirect is noted beside the last good page, so that the page outlives a bad night."""

    url: str
    asked: float  # When the run that last asked began.
    context: str  # Stands for the access and browser options that it asked with.
    reason: Reason | None = None
    detail: str = ""
    target: str | None = None
    body: bytes | None = None  # The key of the HTML in `bodies`.
    status: int = 0
    text_digest: bytes = b""
    fetched: str = ""
    etag: str | None = None
    last_modified: str | None = None
    rendered: bool = False
    links: bytes = b""

    def linked_urls(self) -> list[str]:
        return unpack(self.links).decode().split() if self.links else []


SAVE = f"INSERT OR REPLACE INTO answers VALUES ({', '.join('?' * len(Answer._fields))})"


class Answers:
    def __init__(self, store: Store, ignore_before: float = 0) -> None:
        self.store, self.ignore_before = store, ignore_before

    def get(self, url: str) -> Answer | None:
        query = "SELECT * FROM answers WHERE url = ? AND asked >= ?"
        row = self.store.db.execute(query, (url, self.ignore_before)).fetchone()
        return row and Answer._make((*row[:3], row[3] and Reason(row[3]), *row[4:]))

    def save(self, answer: Answer) -> None:
        self.store.db.execute(SAVE, answer)

    def save_body(self, digest: bytes, outline: bytes | None, html: bytes) -> None:
        self.store.db.execute("INSERT OR REPLACE INTO bodies VALUES (?, ?, ?)", (digest, outline, html))

    def html(self, body: bytes) -> bytes:
        """The packed HTML."""
        html: bytes = self.store.value("SELECT html FROM bodies WHERE digest = ?", body)
        return html
