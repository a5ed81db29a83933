"""Converted pages on their way to becoming the store's finished pages, and what that changes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from webfold.conversion import Conversion
from webfold.packing import pack
from webfold.reasons import Failure, Reason
from webfold.store.database import Store
from webfold.store.members import Member
from webfold.store.schema import PAGE_TABLE

NOTE_CHANGES = (
    "DELETE FROM changes",
    "CREATE TEMP TABLE earlier (url TEXT PRIMARY KEY, title, content_hash, conversion) WITHOUT ROWID",
    "INSERT INTO earlier SELECT url, title, content_hash, conversion FROM finished",
    """INSERT INTO changes SELECT url, iif(earlier.url IS NULL, 'added', 'changed'), staged.title,
           earlier.conversion, staged.conversion
       FROM staged LEFT JOIN earlier USING (url) WHERE earlier.content_hash IS NOT staged.content_hash""",
    """INSERT INTO changes SELECT url, 'removed', title, conversion, NULL FROM earlier
       WHERE url NOT IN (SELECT url FROM staged)""",
    "DROP TABLE earlier",
)
PROMOTE = (
    "DROP TABLE finished",
    "ALTER TABLE staged RENAME TO finished",
    PAGE_TABLE.format(name="staged"),
    "DELETE FROM addresses",
    "INSERT INTO addresses SELECT url, page FROM visits WHERE page IN (SELECT id FROM finished)",
)
COLLECT_GARBAGE = (
    """DELETE FROM conversions WHERE key NOT IN
       (SELECT conversion FROM finished UNION ALL SELECT before FROM changes WHERE before IS NOT NULL)""",
    "DELETE FROM bodies WHERE digest NOT IN (SELECT body FROM answers WHERE body IS NOT NULL)",
    "DELETE FROM media_files WHERE name NOT IN (SELECT name FROM media WHERE name IS NOT NULL)",
)
# A visit's failure stands in `visits`; one that came later, in conversion or with an image, in `problems`.
FAILURES = f"""SELECT visits.url, coalesce(visits.reason, '{Reason.NOT_FETCHED}') AS reason, visits.detail, referrer.url
               FROM visits LEFT JOIN visits AS referrer ON referrer.position = visits.referrer
               WHERE visits.reason IS NOT NULL OR visits.page IS NULL
               UNION ALL SELECT url, reason, detail, coalesce(referrer, (
                   SELECT referrer.url FROM visits JOIN visits AS referrer ON referrer.position = visits.referrer
                   WHERE visits.url = problems.url)) FROM problems"""


class Change(NamedTuple):
    url: str
    kind: str  # "added", "changed" or "removed".
    title: str | None
    before: bytes | None  # Keys of conversions.
    after: bytes | None


class Publication:
    def __init__(self, store: Store) -> None:
        self.store = store

    def clear(self) -> None:
        self.execute(("DELETE FROM staged", "DELETE FROM problems"))

    def execute(self, statements: Iterable[str]) -> None:
        for statement in statements:
            self.store.db.execute(statement)

    def cached_conversion(self, key: bytes) -> bytes | None:
        data: bytes | None = self.store.value("SELECT data FROM conversions WHERE key = ?", key)
        return data

    def cache_conversion(self, key: bytes, data: bytes) -> None:
        self.store.db.execute("INSERT OR REPLACE INTO conversions VALUES (?, ?)", (key, data))

    def stage(self, member: Member, key: bytes, conversion: Conversion, record: dict[str, Any]) -> None:
        fields = conversion.fields
        place = (member.id, member.url, member.source, fields["title"], member.depth, member.parent, member.reach)
        figures = (member.status, fields["word_count"], conversion.tokens, conversion.folded_share)
        row = (*place, *figures, fields["content_hash"], key, pack(orjson.dumps(record, default=str)))
        self.store.db.execute(f"INSERT INTO staged VALUES ({', '.join('?' * len(row))})", row)

    def restage_earlier(self, member: Member) -> None:
        """Keep the last good form of a page that cannot be converted now."""
        self.store.db.execute(
            """INSERT OR IGNORE INTO staged SELECT ?, url, source, title, ?, ?, reach, status, words, tokens,
               folded_share, content_hash, conversion, record FROM finished
               WHERE id = (SELECT page FROM addresses WHERE url = ?4) AND url = ?4""",
            (member.id, member.depth, member.parent, member.url),
        )

    def note_problem(self, failure: Failure) -> None:
        self.store.db.execute("INSERT OR IGNORE INTO problems VALUES (?, ?, ?, ?)", failure)

    def failures(self) -> Iterator[Failure]:
        rows = self.store.db.execute(FAILURES)
        return (Failure(url, Reason(reason), detail, referrer) for url, reason, detail, referrer in rows)

    def failure_counts(self) -> Counter[Reason]:
        rows = self.store.db.execute(f"SELECT reason, count(*) FROM ({FAILURES}) GROUP BY reason")
        return Counter({Reason(reason): count for reason, count in rows})

    def changes(self) -> Iterator[Change]:
        return map(Change._make, self.store.db.execute("SELECT * FROM changes ORDER BY kind, url"))

    def change_counts(self) -> Counter[str]:
        return Counter(dict(self.store.db.execute("SELECT kind, count(*) FROM changes GROUP BY kind")))

    def totals(self, table: str = "finished") -> tuple[int, int, int, float]:
        """Pages, words, tokens, and the mean share of a page that was folded."""
        query = f"SELECT count(*), total(words), total(tokens), coalesce(avg(folded_share), 0) FROM {table}"
        pages, words, tokens, share = self.store.db.execute(query).fetchone()
        return pages, int(words), int(tokens), share

    def promote(self, chrome: Iterable[tuple[int, bytes]]) -> None:
        """Make the staged pages the finished ones, in a transaction that the caller ends."""
        self.execute((*NOTE_CHANGES, *PROMOTE, "DELETE FROM chrome"))
        self.store.db.executemany("INSERT INTO chrome VALUES (NULL, ?, ?)", chrome)

    def collect_garbage(self, ignored_before: float) -> None:
        self.store.db.execute("DELETE FROM answers WHERE asked < ?", (ignored_before,))
        self.store.db.execute("DELETE FROM media WHERE asked < ?", (ignored_before,))
        # A removed page must not come back as a kept one.
        self.store.db.execute(
            """DELETE FROM answers WHERE url IN (SELECT url FROM changes WHERE kind = 'removed')
               AND url NOT IN (SELECT url FROM visits)"""
        )
        self.store.db.execute(
            """UPDATE answers SET body = NULL, links = x'', etag = NULL, last_modified = NULL
               WHERE body IS NOT NULL AND (reason IS NOT NULL OR target IS NOT NULL)
               AND url NOT IN (SELECT url FROM members)"""
        )
        self.execute(COLLECT_GARBAGE)
