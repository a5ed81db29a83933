"""Updating an output folder that may also hold the user's own files.

`.webfold/manifest` lists the files that webfold wrote, and no other file is replaced or deleted. New files are first
written whole to numbered slots in `.webfold/staging/`, so a full disk changes nothing; then they are moved into place,
and stale files are moved out to slots. During the moves the manifest gives each added or stale file its slot, and such
a line counts only while that slot is empty. So the list is exact at whatever moment the process is killed.

A page's line ends with its URL, so an incomplete run can tell the files of lost pages from those of dead ones.
"""

import contextlib
import filecmp
import os
import shutil
import sqlite3
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from webfold.errors import OutputError
from webfold.export import names
from webfold.export.atomic import locked, replacing
from webfold.store.database import FOLDER_STORE

PRIVATE = FOLDER_STORE.parent.name
PAGE, OTHER = "page", "file"
TABLE = """CREATE TABLE files (
    name PRIMARY KEY, folded, kind, url, listed DEFAULT 0, wanted DEFAULT 0, slot) WITHOUT ROWID;
    CREATE INDEX files_by_folded ON files (folded) WHERE listed"""


@contextlib.contextmanager
def updating(root: Path, db: sqlite3.Connection) -> Iterator[Update]:
    """Nothing in the folder changes until `commit` is called."""
    private = root / PRIVATE
    private.mkdir(parents=True, exist_ok=True)
    with locked(private, wait=True):
        if not os.path.lexists(ignore := private / ".gitignore"):
            with replacing(ignore) as written:
                written.write_text("*\n")
        update = Update(root, db)
        try:
            yield update
        finally:
            if not update.moving:
                shutil.rmtree(update.staging, ignore_errors=True)


class Update:
    def __init__(self, root: Path, db: sqlite3.Connection) -> None:
        self.root, self.db = os.path.join(root, ""), db
        self.manifest, self.staging = root / PRIVATE / "manifest", os.path.join(root, PRIVATE, "staging", "")
        self.slots, self.moving = 0, False
        self.folder = lru_cache(maxsize=4096)(self._folder)
        db.executescript(TABLE)
        insert = "INSERT OR IGNORE INTO files (name, folded, kind, url, listed) VALUES (?, ?, ?, ?, 1)"
        db.executemany(insert, self._listed())
        if os.path.lexists(self.staging):
            self._save(db.execute("SELECT kind, name, NULL, url FROM files"))
            shutil.rmtree(self.staging)
        os.mkdir(self.staging)

    def _listed(self) -> Iterator[tuple[str, str, str, str]]:
        """The manifest's files that are still plain files inside the folder."""
        if not self.manifest.exists():
            return
        with self.manifest.open(encoding="utf-8-sig", errors="replace") as lines:
            for line in lines:
                kind, name, slot, url, *_ = [*line.rstrip("\n").split("\t"), "", "", ""]
                if not is_inside(name) or (slot and os.path.lexists(self.staging + slot)):
                    continue
                folder = name[: name.rfind("/") + 1]
                if self.folder(folder) == folder and self._type(name) == stat.S_IFREG:
                    yield name, names.folded(name), kind, url

    def _save(self, rows: Iterable[tuple[str, str, int | None, str]]) -> None:
        with replacing(self.manifest) as written, written.open("w", encoding="utf-8") as file:
            file.writelines(f"{kind}\t{name}\t{slot or ''}\t{url}\n" for kind, name, slot, url in rows)

    def _path(self, name: str) -> str:
        """Names are UTF-8 on disk in any locale, as the links to them are."""
        return self.root + os.fsdecode(name.encode())

    def _type(self, name: str) -> int | None:
        try:
            return stat.S_IFMT(os.lstat(self._path(name)).st_mode)
        except FileNotFoundError, NotADirectoryError:
            return None

    def _folder(self, folder: str) -> str:
        """The folder, such as `a/b/`, or the one that stands in for it where a file or a link is in the way."""
        if not folder:
            return ""
        parent, slash, last = folder[:-1].rpartition("/")
        choices = names.candidates(self.folder(parent + slash) + last, last)
        return next(name for name in choices if self._type(name) in (None, stat.S_IFDIR)) + "/"

    def available(self, name: str, extensions: Iterable[str]) -> str | None:
        """The name in a folder that can be written, or None if the user has a file of that name and extension."""
        start = name.rfind("/") + 1
        name = self.folder(name[:start]) + name[start:]
        return name if all(self._may_write(name + extension) for extension in extensions) else None

    def free_name(self, name: str, extension: str) -> str:
        return next(filter(None, (self.available(n, [extension]) for n in names.candidates(name, name)))) + extension

    def _may_write(self, name: str) -> bool:
        if self._type(name) is None:
            return True
        listed = self.db.execute("SELECT name FROM files WHERE listed AND folded = ?", (names.folded(name),)).fetchall()
        # Where letter case does not count, the file in the way may be ours under another spelling.
        here = os.lstat(self._path(name))
        return any(ours == name or os.path.samestat(os.lstat(self._path(ours)), here) for (ours,) in listed)

    def put(
        self, name: str, data: bytes, kind: str = OTHER, url: str = "", essence: Callable[[bytes], bytes] = bytes
    ) -> None:
        """Stage a file, unless the one that is there is the same in essence."""
        if self._is_listed(name):
            with open(self._path(name), "rb") as file:
                if essence(file.read()) == essence(data):
                    return self._want(name, kind, None, url)
        with open(self._new_slot(), "wb", buffering=len(data) + 2) as file:
            file.write(data)
        return self._want(name, kind, self.slots, url)

    def put_text(self, name: str, pieces: Iterable[str]) -> None:
        """Stage a file that may be too large to hold in memory."""
        with open(slot := self._new_slot(), "w", encoding="utf-8", newline="") as file:
            number = self.slots
            file.writelines(pieces)
        unchanged = self._is_listed(name) and filecmp.cmp(slot, self._path(name), shallow=False)
        self._want(name, OTHER, None if unchanged else number)

    def _is_listed(self, name: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM files WHERE name = ? AND listed", (name,)).fetchone())

    def is_wanted(self, name: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM files WHERE name = ? AND wanted", (name,)).fetchone())

    def _new_slot(self) -> str:
        self.slots += 1
        return f"{self.staging}{self.slots}"

    def _want(self, name: str, kind: str, slot: int | None, url: str = "") -> None:
        self.db.execute(
            """INSERT INTO files (name, kind, wanted, slot, url) VALUES (?, ?, 1, ?, ?)
            ON CONFLICT DO UPDATE SET kind = excluded.kind, wanted = 1, slot = excluded.slot, url = excluded.url""",
            (name, kind, slot, url),
        )

    def refuse_to_lose_most_pages(self) -> None:
        query = "SELECT count(*), count(*) FILTER (WHERE NOT wanted) FROM files WHERE listed AND kind = ?"
        before, stale = self.db.execute(query, (PAGE,)).fetchone()
        if stale * 2 > before:
            raise OutputError(
                f"this would remove {stale:,} of the {before:,} pages in {self.root}, so nothing was changed: "
                "add --force to go on, or choose another output"
            )

    def commit(self, may_remove: Callable[[str], bool]) -> None:
        """`may_remove` is asked about each stale file's URL, which is empty unless the file is a page's."""
        for name, url in self.db.execute("SELECT name, url FROM files WHERE NOT wanted"):
            if may_remove(url):
                self._new_slot()
                self.db.execute("UPDATE files SET slot = ? WHERE name = ?", (self.slots, name))
        if not self.db.execute("SELECT 1 FROM files WHERE slot").fetchone():
            return
        moves = "SELECT name, slot FROM files WHERE slot AND wanted = ?"
        self._make_folders(name for name, _ in self.db.execute(moves, (1,)))
        self.moving = True
        self._save(self.db.execute("SELECT kind, name, iif(listed AND wanted, NULL, slot), url FROM files"))
        for name, slot in self.db.execute(moves, (0,)):
            with contextlib.suppress(FileNotFoundError):
                os.replace(self._path(name), f"{self.staging}{slot}")
        for name, slot in self.db.execute(moves, (1,)):
            os.replace(f"{self.staging}{slot}", self._path(name))
        self._remove_empty_folders(name for name, _ in self.db.execute(moves, (0,)))
        self._save(self.db.execute("SELECT kind, name, NULL, url FROM files WHERE wanted OR slot IS NULL"))
        self.moving = False

    def _make_folders(self, files: Iterable[str]) -> None:
        made = ""
        for name in files:
            if (folder := name.rpartition("/")[0]) != made:
                os.makedirs(self._path(made := folder), exist_ok=True)

    def _remove_empty_folders(self, files: Iterable[str]) -> None:
        for name in files:
            with contextlib.suppress(OSError):  # The first folder that still holds something ends the climb.
                while name := name.rpartition("/")[0]:
                    os.rmdir(self._path(name))


def is_inside(name: str) -> bool:
    """False for a name that webfold cannot have written, as a damaged manifest might hold."""
    return not any(c in name for c in "\\:\0") and all(part[:1] not in ("", ".") for part in name.split("/"))
