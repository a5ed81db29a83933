"""The distinct pages of a run. A page found under many spellings is one member, and the rest are its aliases."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webfold.packing import digest
from webfold.reasons import Reason
from webfold.store.answers import Answer, Answers
from webfold.store.database import Store

READ_AHEAD = 200
SPELLING_NOISE = re.compile(r"^https?://(www\.)?|(/(index|default))?(\.\w{2,5})?/*(\?[^#]*)?(?=#|$)", re.IGNORECASE)
KEEP_ADDRESSES = """INSERT INTO visits SELECT NULL, url, ?, NULL, 0, ?, NULL, '' FROM addresses WHERE page = ?
                    ON CONFLICT (url) DO UPDATE SET page = excluded.page WHERE page IS NULL"""


class Member(NamedTuple):
    id: int
    url: str
    source: str | None
    depth: int
    parent: int | None
    reach: str  # Stands for the scope, discovery and access options of the last run that reached it.
    body: bytes
    status: int
    fetched: str
    rendered: bool
    outline: bytes | None  # Empty for a PDF, and None until it has been made.


class Members:
    def __init__(self, store: Store) -> None:
        self.store = store

    def __len__(self) -> int:
        return int(self.store.value("SELECT coalesce(max(id), 0) FROM members"))

    def __iter__(self) -> Iterator[Member]:
        """In order, and in blocks, so that the caller may write and commit on the way."""
        query = f"""SELECT {", ".join(Member._fields)} FROM members JOIN answers USING (url)
                    JOIN bodies ON digest = body WHERE id > ? ORDER BY id LIMIT {READ_AHEAD}"""
        last = 0
        while block := self.store.db.execute(query, (last,)).fetchall():
            yield from map(Member._make, block)
            last = block[-1][0]

    def clear(self) -> None:
        self.store.db.execute("DELETE FROM members")

    def add(self, answer: Answer, depth: int, parent: int | None, reach: str, source: str | None = None) -> int:
        row = (answer.url, source, depth, parent, reach, answer.text_digest, digest(answer.links), spelling(answer.url))
        return self.store.db.execute("INSERT INTO members VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def twin_of(self, answer: Answer) -> int | None:
        """The member that this is another spelling of.

        Equal text is not enough: the same index page in two folders links to different children.
        """
        query = """SELECT id, url FROM members WHERE text_digest = ?1 AND links_digest = ?2 UNION ALL
                   SELECT id, url FROM members INDEXED BY members_by_spelling WHERE spelling = ?3 AND text_digest = ?1
                   LIMIT 1"""
        key = (answer.text_digest, digest(answer.links), spelling(answer.url))
        if not (twin := self.store.db.execute(query, key).fetchone()):
            return None
        if twin[1].partition("?")[0] + "/" == answer.url or twin[1].startswith(answer.url + "?"):
            # The plainer spelling names the page; with its slash, a folder's relative links resolve as meant.
            self.store.db.execute("UPDATE members SET url = ? WHERE id = ?", (answer.url, twin[0]))
        return int(twin[0])

    def with_text(self, text_digest: bytes) -> set[int]:
        rows = self.store.db.execute("SELECT id FROM members WHERE text_digest = ? LIMIT 100", (text_digest,))
        return {page for (page,) in rows}

    def aliases(self, member: Member) -> list[str]:
        query = "SELECT url FROM visits WHERE page = ? AND url != ? AND detail != 'unlisted' ORDER BY url"
        return [url for (url,) in self.store.db.execute(query, (member.id, member.url))]

    def add_address(self, url: str, page: int, *, exact: bool = False) -> None:
        """Let links to the URL find the page, without listing it as an alias. An exact address outranks a guess."""
        on_clash = "REPLACE" if exact else "IGNORE"
        insert = f"INSERT OR {on_clash} INTO visits VALUES (NULL, ?, 0, NULL, 0, ?, NULL, 'unlisted')"
        self.store.db.execute(insert, (url, page))

    def keep_unreached(self, answers: Answers, removable: str | None, gone_counts: bool) -> None:
        """Add the earlier pages that this run did not reach, but for those last reached under `removable`."""
        query = """SELECT id, url, finished.depth, reach FROM finished LEFT JOIN visits USING (url)
                   WHERE page IS NULL AND reach IS NOT ? ORDER BY id"""
        for earlier, url, depth, reach in self.store.db.execute(query, (removable,)).fetchall():
            answer = answers.get(url)
            if answer and answer.body and not (gone_counts and answer.reason is Reason.GONE):
                page = self.twin_of(answer) or self.add(answer, depth, None, reach)
                self.store.db.execute(KEEP_ADDRESSES, (depth, page, earlier))

    def count_fetched(self, run_started: float) -> int:
        query = "SELECT count(*) FROM members JOIN answers USING (url) WHERE asked = ? AND reason IS NULL"
        return int(self.store.value(query, run_started))

    def lack_outlines(self) -> bool:
        return bool(self.store.value("SELECT 1 FROM bodies WHERE outline IS NULL"))

    def forget_outlines(self) -> None:
        self.store.db.execute("UPDATE bodies SET outline = NULL WHERE length(outline)")

    def save_outline(self, member: Member, outline: bytes) -> None:
        self.store.db.execute("UPDATE bodies SET outline = ? WHERE digest = ?", (outline, member.body))

    def outlines(self) -> Iterator[tuple[str, bytes]]:
        """What the template is learned from. Pages with the same text vote once."""
        return self.store.db.execute(
            """SELECT url, outline FROM members JOIN answers USING (url) JOIN bodies ON digest = body
               WHERE length(outline) AND NOT EXISTS (
                   SELECT 1 FROM members AS earlier
                   WHERE earlier.text_digest = members.text_digest AND earlier.id < members.id)
               ORDER BY id"""
        )


def spelling(url: str) -> str:
    """What `/a`, `/a/`, `/a.html`, `/a/index.html` and `/a?x=1` have in common."""
    return SPELLING_NOISE.sub("", url)
