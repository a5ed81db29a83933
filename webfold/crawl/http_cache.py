"""`--http-cache`: responses kept on disk, one a file.

Scrapy's own cache would write credentials down, and would sit behind the wait for a host's turn.
"""

import hashlib
import os
import tempfile
import time
from pathlib import Path

import orjson
from scrapy.http import Response

from webfold import urls
from webfold.crawl.scope import looks_like_login
from webfold.limits import HTTP_CACHE_HOURS, MEGABYTE
from webfold.run import Run

# Any other may hold a secret, as Set-Cookie does.
KEPT_HEADERS = (
    *("Content-Type", "ETag", "Last-Modified", "Location", "Refresh"),
    *("Access-Control-Allow-Origin", "Access-Control-Allow-Credentials"),
)
UNKEYED_HEADERS = ("if-none-match", "if-modified-since", "referer")


class HttpCache:
    def __init__(self, folder: str, run: Run) -> None:
        self.folder, self.run, job = Path(folder).expanduser(), run, run.job
        self.asker = (job.options.user_agent, job.options.insecure, job.access.fingerprint(urls.origin(job.seed)))
        self.oldest = max(time.time() - HTTP_CACHE_HOURS * 3600, run.freshness.stale_before)
        self.is_writable = True

    def path_of(self, url: str, headers: dict[str, str] | None) -> Path:
        keyed = sorted(item for item in (headers or {}).items() if item[0].lower() not in UNKEYED_HEADERS)
        key = hashlib.sha256(repr((self.asker, url.partition("#")[0], keyed)).encode()).hexdigest()
        return self.folder / key[:2] / key[2:]

    def get(self, url: str, headers: dict[str, str] | None, max_bytes: int | None) -> Response | None:
        try:
            with self.path_of(url, headers).open("rb") as file:
                stored, status, size, kept = orjson.loads(file.readline())
                if stored < self.oldest or size > (max_bytes or self.run.options.max_page_mb * MEGABYTE):
                    return None
                body = file.read()
            return Response(url, status, kept, body, flags=["cached"]) if len(body) == size else None
        except OSError, ValueError, TypeError:
            return None  # A damaged entry is as good as none.

    def put(self, url: str, headers: dict[str, str] | None, response: Response) -> None:
        if not self.is_writable:
            return
        if not is_reusable(response):
            self.forget(url, headers)
            return
        values = {name: response.headers.get(name) for name in KEPT_HEADERS}
        kept = {name: urls.without_password(value.decode(errors="replace")) for name, value in values.items() if value}
        head = orjson.dumps([time.time(), response.status, len(response.body), kept])
        path = self.path_of(url, headers)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, temporary = tempfile.mkstemp(dir=path.parent)
            with open(handle, "wb") as file:
                file.writelines([head, b"\n", response.body])
            os.replace(temporary, path)
        except OSError as error:
            self.is_writable = False
            self.run.outcome.notes.append(f"The --http-cache folder could not be written ({error.strerror}).")

    def forget(self, url: str, headers: dict[str, str] | None = None) -> None:
        """Also for a response that turns out to be a login form or a challenge."""
        try:
            self.path_of(url, headers).unlink()
        except OSError:
            return


def is_reusable(response: Response) -> bool:
    if "download_stopped" in response.flags:
        return False
    if location := response.headers.get(b"Location"):
        # Such a redirect is a step in a login, and leads elsewhere the next time.
        is_step = b"Set-Cookie" in response.headers or looks_like_login(location.decode(errors="replace"))
        return 300 < response.status < 400 and not is_step
    return response.status == 200 or (response.status == 404 and response.url.endswith("/robots.txt"))
