"""A quick loopback server for benchmarks: a folder or a generated site, with optional latency.

It runs in its own process and does little for each request, so that it takes almost nothing from the crawler's cores.
"""

import asyncio
import contextlib
import mimetypes
import multiprocessing
import random
import socket
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

type Pages = Callable[[str], bytes | None]

CHILDREN = 10
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class Folder:
    root: Path

    def __call__(self, path: str) -> bytes | None:
        file = self.root / (path + "index.html" * path.endswith("/")).lstrip("/")
        return file.read_bytes() if ".." not in file.parts and file.is_file() else None


@cache
def sentences() -> list[str]:
    chance = random.Random(1)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(1, 4))) for _ in range(20_000)]
    return [" ".join(chance.choices(words, k=14)).capitalize() + "." for _ in range(50_000)]


@dataclass(frozen=True)
class Generated:
    """A manual of any size: a tree of pages, each with a menu, prose, code, a table and links to other sections."""

    pages: int
    kilobytes: int = 6

    def __call__(self, path: str) -> bytes | None:
        name = "0" if path == "/" else path.rpartition("/")[2].removesuffix(".html")
        if not name.isdecimal() or (number := int(name)) >= self.pages:
            return None
        chance = random.Random(number)
        menu = "".join(f"<li>{self.link(page)}</li>" for page in range(min(CHILDREN + 1, self.pages)))
        below = range(number * CHILDREN + 1, min(number * CHILDREN + CHILDREN + 1, self.pages))
        children = "".join(f"<li>{self.link(page)}</li>" for page in below)
        sections = "".join(self.section(part, chance, number) for part in range(max(self.kilobytes - 1, 1)))
        return (
            f"<!doctype html><html lang=en><meta charset=utf-8><title>Topic {number} | Manual</title>"
            f"<div class=side><ul>{menu}</ul></div><div class=text><h1>Topic {number}</h1>{sections}<ul>{children}</ul>"
            "</div><div class=foot>Written for measuring, and for nothing else.</div></html>"
        ).encode()

    def section(self, part: int, chance: random.Random, number: int) -> str:
        prose, extra = " ".join(chance.choices(sentences(), k=8)), chance.choice(sentences())
        figure = f"<pre>{extra}</pre>" if part % 2 else f"<table><tr><th>Key<th>Use<tr><td>{part}<td>{extra}</table>"
        return (
            f"<h2 id=s{part}>Part {part}</h2><p>{prose} See {self.link(chance.randint(0, number), '#s0')}.</p>{figure}"
        )

    @staticmethod
    def link(number: int, fragment: str = "") -> str:
        return f'<a href="{f"/{number // 1000}/{number}.html" if number else "/"}{fragment}">Topic {number}</a>'


class Connection(asyncio.Protocol):
    def __init__(self, pages: Pages, latency: float, span: Any) -> None:
        self.pages, self.latency, self.span, self.request = pages, latency, span, b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.request += data
        if not self.request.endswith(b"\r\n\r\n"):
            return
        loop, request, self.request = asyncio.get_running_loop(), self.request, b""
        due = loop.time() + self.latency
        self.span[:] = [self.span[0] or time.monotonic(), time.monotonic()]
        path = unquote(request.split(b" ", 2)[1].decode().partition("?")[0])
        body = self.pages(path)
        etag = f'"{zlib.crc32(body or b"")}"'
        status = 404 if body is None else 304 if etag.encode() in request else 200
        body = body if body and status == 200 else b""
        kind = mimetypes.guess_type(path)[0] or "text/html"
        head = f"HTTP/1.1 {status} -\r\nContent-Type: {kind}\r\nETag: {etag}\r\nContent-Length: {len(body)}\r\n\r\n"
        loop.call_at(due, self.transport.write, head.encode() + body)


def serve(listener: socket.socket, pages: Pages, latency: float, span: Any, ready: Any) -> None:
    pages("/")
    ready.set()
    loop = asyncio.new_event_loop()
    loop.run_until_complete(loop.create_server(lambda: Connection(pages, latency, span), sock=listener))
    loop.run_forever()


@contextlib.contextmanager
def serving(pages: Pages, latency: float = 0) -> Iterator[tuple[str, Any]]:
    """The server's origin, and the times of its first and last request."""
    span, ready = multiprocessing.Array("d", 2, lock=False), multiprocessing.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        process = multiprocessing.Process(target=serve, args=(listener, pages, latency, span, ready), daemon=True)
        process.start()
        ready.wait()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", span
        finally:
            process.kill()
