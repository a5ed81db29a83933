"""Finding the processes that a command started, even once they have been orphaned."""

import contextlib
import os
import time
import uuid

import psutil


class Family:
    """Start the command with `environment`, which marks it and all its descendants."""

    def __init__(self, folder):
        self.mark = uuid.uuid4().hex
        self.environment = os.environ | {"TEST_FAMILY": self.mark, "TMPDIR": str(folder)}
        self.seen = set()

    def members(self):
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process not in self.seen and process.environ().get("TEST_FAMILY") == self.mark:
                    self.seen.add(process)
        # Chromium writes its title over its environment, so its processes are known by their parents.
        for process in list(self.seen):
            with contextlib.suppress(psutil.Error):
                self.seen.update(process.children(recursive=True))
        return [process for process in self.seen if is_alive(process)]

    def with_argument(self, text):
        found = []
        for process in self.members():
            with contextlib.suppress(psutil.Error):
                found += [process] * (text in " ".join(process.cmdline()))
        return found

    def survivors(self, seconds=20):
        deadline = time.monotonic() + seconds
        while (left := self.members()) and time.monotonic() < deadline:
            time.sleep(0.2)
        return left


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
