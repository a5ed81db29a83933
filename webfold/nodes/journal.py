"""What `submit` has placed and finished, kept so that running it again repeats nothing."""

import contextlib
import fcntl
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from webfold.errors import OutputError, StoreError

HEADING = b'{"webfold": "submit journal", "version": 1}\n'


@dataclass(frozen=True)
class Placement:
    key: str
    host: str
    node: str
    job: str
    result: dict[str, Any] | None = None  # None while the job may still be running.


class Journal:
    """One line of JSON for each change, so that a kill can spoil no more than the last line."""

    def __init__(self, path: Path) -> None:
        self.latest: dict[str, Placement] = {}
        self.unsettled: dict[str, Placement] = {}  # By job. It has those that a dead node was left with too.
        try:
            self.file = path.open("a+b", buffering=0)
        except OSError as error:
            raise OutputError(f"cannot write {path} ({error.strerror}): give --journal another path") from None
        try:
            self.load(path)
        except BaseException:
            self.file.close()
            raise

    def load(self, path: Path) -> None:
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(f"another `webfold submit` is using {path}: wait for it to end") from None
        self.file.seek(0)
        if not (heading := self.file.read(len(HEADING))):
            self.file.write(HEADING)
        elif heading != HEADING:
            raise StoreError(
                f"{path} is not a journal of `submit`, so it was left as it is: give --journal another path"
            )
        *lines, torn = self.file.read().split(b"\n")
        if torn:
            self.file.write(b"\n")
        for line in lines:
            with contextlib.suppress(ValueError, TypeError):
                self.note(Placement(**json.loads(line)))

    def note(self, placement: Placement) -> None:
        self.latest[placement.key] = placement
        if placement.result:
            self.unsettled.pop(placement.job, None)
        else:
            self.unsettled[placement.job] = placement

    def record(self, placement: Placement) -> None:
        self.file.write(json.dumps(asdict(placement)).encode() + b"\n")
        os.fsync(self.file.fileno())
        self.note(placement)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.file.close()
