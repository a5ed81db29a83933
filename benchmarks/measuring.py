"""Time and memory of a command's whole process tree."""

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
WEBFOLD = ROOT / "bin/webfold"
SAMPLE_SECONDS = 0.5


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # Proportional set size, sampled, so it is 0 for a very short command.

    def __str__(self) -> str:
        return f"{self.wall:8.3f} s wall {self.cpu:8.2f} s CPU {self.megabytes:5.0f} MB"


def measure(command: Sequence[object], **settings: Any) -> Cost:
    peak, ended = [0], threading.Event()

    def sample(pid: int) -> None:
        while not ended.wait(SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error):
                tree = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
                peak[0] = max(peak[0], sum(process.memory_full_info().pss for process in tree))

    with tempfile.TemporaryFile() as said:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=said, **settings)
        threading.Thread(target=sample, args=(process.pid,), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        ended.set()
        if process.returncode:
            said.seek(0)
            raise SystemExit(f"{command} failed: {said.read()[-2000:].decode()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak[0] / 1e6)
