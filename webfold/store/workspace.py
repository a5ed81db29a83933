"""The store that a run writes to: made or reopened at the start, and kept or removed at the end."""

import contextlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from webfold.errors import OutputError, StoreError
from webfold.store.database import FOLDER_STORE, Store, explained


class Workspace:
    def __init__(self, path: Path | None, seed: str, *, copy_of: Path | None = None, any_seed: bool = False) -> None:
        """With no path the store is scratch."""
        self.scratch = None if path else Path(tempfile.mkdtemp(prefix="webfold-"))
        self.path = path or Path(self.scratch or "", "store.db")
        self.is_new = not self.path.exists()
        self.new_folders = [folder for folder in self.path.parents if not folder.exists()]
        try:
            self.make_folder()
            if copy_of:
                with Store(copy_of) as source, contextlib.closing(sqlite3.connect(self.path)) as copy:
                    source.db.backup(copy)
            self.store = Store(self.path, write=True)
        except BaseException:
            self.remove_folders()
            raise
        with explained(self.path):
            owner = self.store.recall("seed", seed)
            if owner != seed and not any_seed:
                self.store.db.close()
                raise StoreError(
                    f"{self.path} holds a crawl of {owner}, not {seed}: choose another output, or remove it"
                )
            self.store.start_writing()

    def make_folder(self) -> None:
        folder = self.path.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if folder.name == FOLDER_STORE.parent.name and not (folder / ".gitignore").exists():
                (folder / ".gitignore").write_text("*\n")
        except OSError as error:
            raise OutputError(f"cannot write to {folder} ({error.strerror}): choose another output") from None

    def close(self, *, keep: bool) -> Path | None:
        """The store's path, if it still exists."""
        self.store.close()
        if keep and not self.scratch:
            return self.path
        for suffix in ("", "-wal", "-journal"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        self.remove_folders()
        return None

    def remove_folders(self) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch, ignore_errors=True)
        for folder in self.new_folders:
            with contextlib.suppress(OSError):  # One that holds the output stays.
                if folder.name == FOLDER_STORE.parent.name:
                    (folder / ".gitignore").unlink()
                folder.rmdir()
