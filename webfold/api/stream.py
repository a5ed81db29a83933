"""The caller's end of a crawl.

Each crawl has a process of its own. Scrapy needs a reactor that can be neither restarted nor shared, and it sets up
logging, warnings and signal handlers for itself. Apart, none of that touches the caller, and a slow loop body never
stalls a download. The socket between the two is the bounded queue, and closing it is the signal to stop.
"""

import asyncio
import contextlib
import os
import pickle
import socket
import struct
import subprocess
import sys
import threading
import warnings
from collections.abc import AsyncIterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self

from webfold.errors import WebfoldError
from webfold.options import Options
from webfold.outcome import Outcome
from webfold.page import Page
from webfold.reasons import Failure
from webfold.terminal import one_line

LENGTH = struct.Struct("!Q")
STOP_SECONDS = 20
PACKAGE = Path(__file__).parents[1]


class IncompleteCrawlWarning(UserWarning):
    """Pages that were wanted could not be read. The command line would exit with status 3."""


def frame(message: object) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


class CrawlProcess:
    """A running crawl, which sends each record and then its outcome."""

    def __init__(self) -> None:
        self.line, theirs = socket.socketpair()
        self.line.setblocking(False)
        # The same modules as here, even where the caller has changed sys.path.
        path = os.pathsep.join([*map(os.path.abspath, sys.path), str(PACKAGE.parent)])
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "webfold.api.child", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": path},
                pass_fds=[theirs.fileno()],
                process_group=0,  # What Ctrl-C means is for the caller to say.
            )
        self.ended: Future[int] = Future()
        self.ended.set_running_or_notify_cancel()
        threading.Thread(target=lambda: self.ended.set_result(self.process.wait()), daemon=True).start()

    async def send(self, message: object) -> None:
        await asyncio.get_running_loop().sock_sendall(self.line, frame(message))

    async def receive(self) -> Any:
        (length,) = LENGTH.unpack(await self.read(LENGTH.size))
        return pickle.loads(await self.read(length))

    async def read(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            if not (more := await asyncio.get_running_loop().sock_recv(self.line, min(length - len(data), 1 << 20))):
                raise ConnectionError
            data += more
        return data

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self.line.shutdown(socket.SHUT_RDWR)  # A process that the caller forked may hold the socket too.
        self.line.close()

    async def stop(self) -> int:
        self.hang_up()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.ended), STOP_SECONDS)
        except TimeoutError:
            self.process.kill()
            return await asyncio.wrap_future(self.ended)


class PageStream:
    """Pages as they are finished. Leaving the loop stops the crawl; `async with` also waits until it has stopped.

    `outcome` and `failures` are filled in once the last page has been taken.
    """

    def __init__(self, url: str, options: Options) -> None:
        self.outcome = Outcome()
        self._request = (url, options)
        self._crawl: CrawlProcess | None = None
        self._closed = False

    @property
    def failures(self) -> list[Failure]:
        """The URLs that were wanted and not read, dead links included."""
        return self.outcome.failures

    async def __aiter__(self) -> AsyncIterator[Page]:
        # A generator, because the event loop closes one that a `break` has abandoned.
        try:
            while page := await anext(self, None):
                yield page
        finally:
            self._hang_up()

    async def __anext__(self) -> Page:
        if self._closed:
            raise StopAsyncIteration
        try:
            message = await self._receive()
        except BaseException:
            await self.aclose()
            raise
        if not isinstance(message, Outcome):
            return Page(**message)
        await self.aclose()
        self._conclude(message)
        raise StopAsyncIteration

    async def _receive(self) -> Any:
        starting = self._crawl is None
        try:
            crawl = self._crawl = self._crawl or CrawlProcess()
        except OSError as error:
            raise WebfoldError(f"cannot start {sys.executable} for the crawl ({error.strerror})") from error
        try:
            if starting:
                await crawl.send(self._request)
            return await crawl.receive()
        except ConnectionError:
            raise WebfoldError(
                f"the crawl's process ended early (status {await crawl.stop()}): if it was killed, perhaps for lack of "
                "memory, crawl again with the same out or state, and resume=True"
            ) from None

    def _conclude(self, outcome: Outcome) -> None:
        self.outcome = outcome
        if outcome.error:
            raise outcome.error
        if not outcome.finished:
            raise WebfoldError(
                "the crawl was stopped from outside: crawl again with the same out or state, and resume=True"
            )
        if outcome.lost:
            lost = outcome.lost_failures
            first = next((f", such as {one.url} ({one.detail or one.reason.label})" for one in lost), "")
            warnings.warn(
                one_line(f"{outcome.lost:,} not read{first}: the result's `failures` lists them"),
                IncompleteCrawlWarning,
                skip_file_prefixes=(str(PACKAGE),),
            )

    def _hang_up(self) -> None:
        self._closed = True
        if self._crawl:
            self._crawl.hang_up()

    async def aclose(self) -> None:
        """Stop the crawl, and wait until its process has gone."""
        self._closed = True
        if self._crawl:
            await self._crawl.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def __del__(self) -> None:
        self._hang_up()
