"""The reader's HTTP server: loopback only, for requests that name it, with no script allowed."""

import contextlib
import errno
import sqlite3
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qs, unquote

from webfold.errors import UsageError, WebfoldError
from webfold.retrieve.cache import Report
from webfold.retrieve.reader import Reader, stylesheet
from webfold.retrieve.shelves import PAGES, open_shelf

LOOPBACK = "127.0.0.1"
POLICY = "default-src 'none'; img-src 'self' data:; style-src 'self'; style-src-attr 'unsafe-inline'; "
HEADERS = {
    "Content-Security-Policy": POLICY + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Answer(NamedTuple):
    body: str | bytes
    status: HTTPStatus = HTTPStatus.OK
    type: str = "text/html; charset=utf-8"


class ReaderServer(ThreadingHTTPServer):
    """Threads only keep idle connections out of each other's way. Answers are made one at a time."""

    def __init__(self, path: Path, report: Report) -> None:
        self.path, self.report = path, report
        self.lock, self.opened = threading.Lock(), contextlib.ExitStack()
        self.reader = Reader(self.opened.enter_context(open_shelf(path, report)))
        super().__init__((LOOPBACK, 0), Handler, bind_and_activate=False)

    def listen(self, port: int, *, or_any: bool) -> str:
        """The reader's address."""
        try:
            self.server_address = (LOOPBACK, port)
            TCPServer.server_bind(self)  # HTTPServer's own would look up this machine's name, which can stall.
        except OSError as error:
            if or_any and error.errno == errno.EADDRINUSE:
                return self.listen(0, or_any=False)
            raise WebfoldError(f"cannot listen on port {port} ({error.strerror}): give another --port") from None
        self.server_activate()
        return f"http://{LOOPBACK}:{self.server_address[1]}/"

    def server_close(self) -> None:
        super().server_close()
        with self.lock:
            self.opened.close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(error := sys.exception(), ConnectionError | TimeoutError):
            self.report(f"could not answer a request ({type(error).__name__}: {error})")

    def answer(self, target: str) -> Answer:
        path, _, query = target.partition("?")
        if path == "/style.css":
            return Answer(stylesheet(), type="text/css; charset=utf-8")
        with self.lock:
            try:
                self._follow_changes()
                return self._route(unquote(path), parse_qs(query).get("q", [""])[0].strip())
            except UsageError as error:
                return Answer(self.reader.message("That cannot be done", str(error)), HTTPStatus.BAD_REQUEST)
            except (WebfoldError, sqlite3.Error, OSError) as error:
                return Answer(self.reader.message("Not available now", str(error)), HTTPStatus.SERVICE_UNAVAILABLE)

    def _follow_changes(self) -> None:
        if not self.reader.shelf.is_current():
            opened = contextlib.ExitStack()
            self.reader = Reader(opened.enter_context(open_shelf(self.path, self.report)))
            self.opened.close()
            self.opened = opened

    def _route(self, path: str, query: str) -> Answer:
        reader, name = self.reader, path.removeprefix(PAGES)
        if path in ("/", "/search"):
            return Answer(reader.results(query) if query else reader.contents())
        if name != path and (leaf := reader.shelf.leaf(name)):
            return Answer(reader.page(name, leaf, query))
        if name != path and (image := reader.shelf.image(name)):
            return Answer(image[1], type=image[0])
        return Answer(reader.message("No such page", "Try the search or the contents."), HTTPStatus.NOT_FOUND)


class Handler(BaseHTTPRequestHandler):
    server: ReaderServer
    timeout = 60

    def do_GET(self) -> None:
        # Any port will do, since a tunnel changes it. It is the name that another site could point here.
        if self.headers.get("Host", "").lower().rsplit(":", 1)[0] in (LOOPBACK, "localhost"):
            answer = self.server.answer(self.path)
        else:
            answer = Answer(f"Open this reader as {LOOPBACK} or localhost.\n", HTTPStatus.FORBIDDEN, "text/plain")
        body = answer.body.encode(errors="replace") if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {**HEADERS, "Content-Type": answer.type, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: they hold what the user searched for."""
