"""What runs inside a worker process. Nothing here loads Scrapy."""

import importlib
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from webfold.errors import PageError
from webfold.limits import MAX_SECONDS_PER_PAGE
from webfold.memory import relax_collector, return_memory

type Call = tuple[Callable[..., Any], tuple[object, ...]]


@dataclass(frozen=True)
class ByName:
    """A function by its name, so that only the process which runs it pays for importing it."""

    module: str
    name: str

    def __call__(self, *arguments: object) -> Any:
        return getattr(importlib.import_module(self.module), self.name)(*arguments)


def preload() -> None:
    for name in ("webfold.extract.survey", "webfold.extract.fold", "webfold.convert"):
        importlib.import_module(name)


def prepare(parent: int) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent that decides how to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, args=(parent,), daemon=True).start()
    relax_collector()


def exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def run_batch(calls: list[Call], is_large: bool = False) -> list[Any]:
    results = []
    for call in calls:
        # An unhandled alarm ends the process, which stops a hang inside a C library too.
        signal.alarm(MAX_SECONDS_PER_PAGE)
        results.append(attempt(call))
    signal.alarm(0)
    if is_large:
        return_memory()
    return results


def attempt(call: Call) -> Any:
    """The call's result, or its error as a value: one bad page never ends a crawl."""
    function, arguments = call
    try:
        return function(*arguments)
    except PageError as error:
        return error
    except Exception as error:
        return PageError(f"webfold failed on it ({type(error).__name__}: {error})")
