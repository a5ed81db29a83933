"""The crawl's end of a `PageStream`: a process that runs one job and sends back its records."""

import asyncio
import contextlib
import os
import pickle
import signal
import socket
import sys
import threading
from typing import Any

from webfold.api.stream import LENGTH, frame
from webfold.cli.running import crawl, open_run
from webfold.errors import WebfoldError
from webfold.job import Job
from webfold.options import Options
from webfold.outcome import Outcome


class Caller:
    def __init__(self, line: socket.socket) -> None:
        self.line, self.incoming = line, line.makefile("rb")
        self.turn, self.left = asyncio.Lock(), False

    def request(self) -> tuple[str, Options]:
        self.incoming.read(LENGTH.size)
        request: tuple[str, Options] = pickle.load(self.incoming)
        return request

    def interrupt_on_hang_up(self) -> None:
        """The caller sends nothing more, so this returns when it has left or died."""
        with contextlib.suppress(OSError):
            self.line.recv(1)
        os.kill(os.getpid(), signal.SIGINT)

    async def deliver(self, record: dict[str, Any]) -> None:
        """Waits while the caller is behind, which holds back the conversion of further pages."""
        async with self.turn:
            data = frame(record)
            with contextlib.suppress(BlockingIOError, ConnectionError):
                data = data[self.line.send(data, socket.MSG_DONTWAIT) :]
            if data:
                await asyncio.to_thread(self.send, data)
            if self.left:
                # The interrupt is on its way. Until then, no page may count as taken.
                await asyncio.Event().wait()

    def send(self, data: bytes) -> None:
        try:
            self.line.sendall(data)
        except ConnectionError:
            self.left = True


def serve(caller: Caller) -> Outcome:
    seed, options = caller.request()
    try:
        run = open_run(Job.for_site(seed, options))
    except WebfoldError as error:
        return Outcome(error=error)
    run.deliver = caller.deliver
    try:
        threading.Thread(target=caller.interrupt_on_hang_up, daemon=True).start()
        crawl(run, verbose=False)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        run.close()
    return run.outcome


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A caller in the background passes it on ignored.
    line = socket.socket(fileno=int(sys.argv[1]))
    line.set_inheritable(False)
    caller = Caller(line)
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        outcome = serve(caller)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.stdout.flush()
        caller.send(frame(outcome))


if __name__ == "__main__":
    main()
