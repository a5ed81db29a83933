"""A real HTTP server on loopback whose pages and faults each test sets."""

import contextlib
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Seen(NamedTuple):
    path: str
    headers: dict


def document(title, body, head=""):
    return f"<!doctype html><html lang=en><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def article(title, *links, text=None):
    """A small plain page with a heading, a paragraph and links."""
    anchors = "".join(f'<li><a href="{link}">Link to {link}</a></li>' for link in links)
    prose = text or f"This page tells everything that is known about {title}, in one short paragraph."
    return document(title, f"<main><h1>{title}</h1><p>{prose}</p><ul>{anchors}</ul></main>")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.requests.append(Seen(self.path, {name.lower(): value for name, value in self.headers.items()}))
        with contextlib.suppress(ConnectionError):
            site.routes.get(self.path, site.fallback)(self)

    do_POST = do_OPTIONS = do_CONNECT = do_GET

    def reply(self, body="", status=200, type="text/html; charset=utf-8", headers=None):
        body = body.encode() if isinstance(body, str) else body
        etag = f'"{hashlib.sha1(body).hexdigest()}"'
        if status == 200 and self.headers.get("If-None-Match") == etag:
            status, body = 304, b""
        self.send_response(status)
        for name, value in {"Content-Type": type, "Content-Length": len(body), "ETag": etag, **(headers or {})}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A crawler that hangs up is no fault of the server's."""


class Site:
    """`routes` maps a path and query to a function that is given the handler, and calls its `reply`."""

    def __init__(self, tls=None, host="127.0.0.1", port=0):
        self.routes, self.requests = {}, []
        self.fallback = lambda request: request.reply("Not found", 404)
        self.server = Server((host, port), Handler)
        self.server.site = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def page(self, path, body="", **reply):
        self.routes[path] = lambda request: request.reply(body, **reply)

    def redirect(self, path, target, status=302):
        self.page(path, status=status, headers={"Location": target})

    def paths(self):
        """The paths asked for so far, robots.txt aside."""
        return [seen.path for seen in self.requests if seen.path != "/robots.txt"]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
