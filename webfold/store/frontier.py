"""Every URL that a run has found, in breadth-first order, and what became of it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from webfold.reasons import Reason
from webfold.store.database import Store

# Most links on a page are the menu's, found a moment ago. The table catches whatever this forgets.
RECENT_URLS = 100_000
READ_AHEAD = 200
QUEUED = "page IS NULL AND reason IS NULL"


class Visit(NamedTuple):
    position: int
    url: str
    depth: int
    referrer: int | None
    barren: int  # Hops since a page on the way here said something new.


class Frontier:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.recent: set[str] = set()
        self.queued = 0

    def clear(self) -> None:
        self.store.db.execute("DELETE FROM visits")

    def add(
        self, urls: Iterable[str], referrer: Visit | None, turn_away: Callable[[str], Reason | None], barren: int = 0
    ) -> None:
        """Queue the new ones of these URLs, or note the rule that turns them away."""
        if len(self.recent) > RECENT_URLS:
            self.recent.clear()
        recent = self.recent
        new = [url for url in urls if url not in recent]
        recent.update(new)
        place = (referrer.depth + 1, referrer.position, barren) if referrer else (0, None, 0)
        insert = "INSERT OR IGNORE INTO visits VALUES (NULL, ?, ?, ?, ?, NULL, ?, '')"
        for url in new:
            reason = turn_away(url)
            added = self.store.db.execute(insert, (url, *place, reason)).rowcount
            self.queued += added and not reason

    def settle(self, visit: Visit, url: str, page: int | None, reason: Reason | None, detail: str = "") -> None:
        """Record the end of a visit's own URL, or of one that it was redirected through."""
        self.queued -= self.is_queued(url)
        self.store.db.execute(
            """INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
               SET page = excluded.page, reason = excluded.reason, detail = excluded.detail""",
            (url, visit.depth, visit.referrer, visit.barren, page, reason, detail),
        )

    def turn_away_rest(self, reason: Reason) -> None:
        self.store.db.execute(f"UPDATE visits SET reason = ? WHERE {QUEUED}", (reason,))
        self.queued = 0

    def is_queued(self, url: str) -> bool:
        return bool(self.store.value(f"SELECT 1 FROM visits WHERE url = ? AND {QUEUED}", url))

    def page_at(self, url: str) -> int | None:
        page: int | None = self.store.value("SELECT page FROM visits WHERE url = ?", url)
        return page

    def way_to(self, visit: Visit) -> Iterator[tuple[str, int | None]]:
        """The URL and page of the visit's referrer, of that one's referrer, and so on up to the seed."""
        position = visit.referrer
        while position is not None:
            query = "SELECT url, page, referrer FROM visits WHERE position = ?"
            url, page, position = self.store.db.execute(query, (position,)).fetchone()
            yield url, page


class Cursor:
    """A place in the queue. It reads in blocks, so the queue can be any length."""

    def __init__(self, frontier: Frontier) -> None:
        self.db = frontier.store.db
        self.block: deque[Visit] = deque()
        self.position = 0
        self.taken = 0

    def take(self) -> Visit | None:
        if not self.block:
            query = f"""SELECT {", ".join(Visit._fields)} FROM visits NOT INDEXED WHERE position > ? AND {QUEUED}
                        ORDER BY position LIMIT {READ_AHEAD}"""
            self.block.extend(map(Visit._make, self.db.execute(query, (self.position,))))
            if not self.block:
                return None
            self.position = self.block[-1].position
        self.taken += 1
        return self.block.popleft()
