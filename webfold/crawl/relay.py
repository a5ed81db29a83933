"""The requests that a page makes in the browser. Each is refused, or answered through Scrapy's downloader.

So credentials, proxy, TLS, size limits and the private-address rule hold for them as for any other, hop by hop.
"""

import asyncio
import base64
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from scrapy.http import Response

from webfold import urls
from webfold.crawl.cookies import site_of
from webfold.crawl.fetcher import Fetcher, header
from webfold.crawl.handler import Transfers
from webfold.crawl.page_types import UTF8_HTML
from webfold.crawl.scope import LOG_OUT, looks_like_login
from webfold.extract.document import decode
from webfold.limits import BROWSER_CACHE_MB, MAX_REQUESTS_PER_PAGE, MEGABYTE
from webfold.reasons import Reason, Refusal

ASSETS = ("Script", "Stylesheet")
DATA = ("XHR", "Fetch", "Preflight", "Other")
# POST is how many apps ask for their content. The other methods only change things.
METHODS = ("GET", "HEAD", "OPTIONS", "POST")
# The browser's Host, lengths and encodings would not be true of the request that Scrapy sends, or of its answer.
UNSENT = ("host", "cookie", "connection", "content-length", "accept-encoding", "user-agent")
UNRETURNED = (b"content-length", b"content-encoding", b"transfer-encoding", b"content-disposition", b"refresh")


class Wanted(NamedTuple):
    url: str
    method: str
    headers: dict[str, str]  # Names in lower case.
    body: bytes
    kind: str  # What the DevTools protocol calls its resource type.

    @classmethod
    def paused_in(cls, event: dict[str, Any]) -> Wanted:
        request = event["request"]
        return cls(
            request["url"] + request.get("urlFragment", ""),
            request["method"],
            {name.lower(): value for name, value in request["headers"].items()},
            b"".join(base64.b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())),
            event["resourceType"],
        )


class Assets:
    """Scripts and styles that pages share. The browser caches nothing that it did not download itself."""

    def __init__(self) -> None:
        self.kept: OrderedDict[tuple[str, str], Response] = OrderedDict()
        self.size = 0

    async def get(self, wanted: Wanted, download: Callable[[Wanted], Awaitable[Response]]) -> Response:
        key = (wanted.url, wanted.headers.get("origin", ""))
        if response := self.kept.get(key):
            self.kept.move_to_end(key)
            return response
        response = await download(wanted)
        if response.status in (200, 301, 308, 404) and key not in self.kept:
            self.kept[key] = for_replay(response, response.body)
            self.size += weight(response)
            while self.size > BROWSER_CACHE_MB * MEGABYTE:
                self.size -= weight(self.kept.popitem(last=False)[1])
        return response


def for_replay(response: Response, body: bytes) -> Response:
    """Without its request, which would keep a whole visit alive, or its cookies, which may since have been renewed."""
    copy = Response(response.url, response.status, response.headers, body)
    copy.headers.pop(b"Set-Cookie", None)
    return copy


def weight(response: Response) -> int:
    return len(response.body) + 4096


class Relay:
    """Serves one visit to one page."""

    def __init__(self, fetcher: Fetcher, assets: Assets, url: str, document: Response) -> None:
        self.fetcher, self.assets, self.url = fetcher.for_browser(), assets, url
        self.document: Response | None = as_utf8(document)  # The page itself, until the browser has asked for it.
        self.transfers = Transfers()
        self.pending: dict[asyncio.Task[None], Wanted] = {}
        self.announced: set[object] = set()  # Requests that the page has begun and not yet seen end.
        self.count = 0
        self.moved_to: str | None = None
        self.failures: dict[str, Refusal] = {}  # The first from its "own" site, and from any "other".

    async def answer(self, wanted: Wanted, *, is_top: bool) -> Response | None:
        """None refuses the request."""
        self.count += 1
        if is_top and self.document:
            document, self.document = self.document, None
            return document
        if is_top and urls.split_fragment(wanted.url)[0] != self.url:
            self.moved_to = self.moved_to or (wanted.url if wanted.method == "GET" else None)
            return None
        if not self.allows(wanted):
            return None
        try:
            is_shared = wanted.kind in ASSETS and wanted.method == "GET"
            return await (self.assets.get(wanted, self.download) if is_shared else self.download(wanted))
        except Refusal as refusal:
            self.note(wanted, refusal)
            return None

    def allows(self, wanted: Wanted) -> bool:
        if self.count > MAX_REQUESTS_PER_PAGE or not wanted.url.startswith(("http://", "https://")):
            return False
        if wanted.method not in METHODS or wanted.headers.get("accept", "").startswith(("text/event-stream", "image/")):
            return False
        if LOG_OUT.search(wanted.url) and not self.fetcher.options.follow_all:
            return False
        if wanted.kind == "Document":  # Other sites' frames hold advertisements and players.
            return urls.host(wanted.url) == urls.host(self.url)
        return wanted.kind in ASSETS or (wanted.kind in DATA and "purpose" not in "".join(wanted.headers))

    async def download(self, wanted: Wanted) -> Response:
        headers = {name: value for name, value in wanted.headers.items() if name not in UNSENT}
        try:
            response = await self.fetcher.get(
                wanted.url,
                headers,
                method=wanted.method,
                body=wanted.body,
                browser_cookies=wanted.headers.get("cookie", ""),
                transfers=self.transfers,
                download_slot="browser",
            )
        except Refusal as refusal:
            if not isinstance(refusal.response, Response):
                raise
            self.note(wanted, Refusal(Reason.LOGIN, refusal.detail) if refusal.response.status == 401 else refusal)
            return refusal.response
        if looks_like_login(header(response, b"Location") or ""):
            self.note(wanted, Refusal(Reason.LOGIN, "a redirect to a login page"))
        return response

    def note(self, wanted: Wanted, refusal: Refusal) -> None:
        is_private = refusal.reason is Reason.PRIVATE
        if (is_private or refusal.reason.weight in ("lost", "denied")) and wanted.kind != "Stylesheet":
            is_own = self.is_own(wanted) and not is_private
            failure = Refusal(refusal.reason, f"it needs {wanted.url.partition('?')[0]}: {refusal}")
            self.failures.setdefault("own" if is_own else "other", failure)

    def is_own(self, wanted: Wanted) -> bool:
        return site_of(urls.hostname(wanted.url)) == site_of(urls.hostname(self.url))

    def close(self) -> None:
        self.transfers.cut_off()
        for task in self.pending:
            task.cancel()


def as_utf8(page: Response) -> Response:
    """The browser would guess at an encoding by other rules than the rest of the crawl."""
    copy = for_replay(page, decode(page.body, header(page, b"Content-Type")).encode(errors="replace"))
    copy.headers[b"Content-Type"] = UTF8_HTML
    return copy


def fulfilment(response: Response) -> dict[str, Any]:
    """The response as `Fetch.fulfillRequest` takes it."""
    lines = [
        name + b": " + value
        for name, values in response.headers.items()
        for value in values
        if name.lower() not in UNRETURNED
    ]
    return {
        "responseCode": response.status,
        "responsePhrase": "OK",
        "binaryResponseHeaders": base64.b64encode(b"\0".join(lines)).decode(),
        "body": base64.b64encode(response.body).decode(),
    }
