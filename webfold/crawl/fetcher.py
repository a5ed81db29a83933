"""Requests through Scrapy's downloader: paced for each host, tried again when that may help, and judged."""

import asyncio
import copy
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime
from http.client import responses as STATUS_NAMES
from typing import Any

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response

from webfold import urls
from webfold.crawl.http_cache import HttpCache
from webfold.limits import MAX_REDIRECTS, MAX_WAIT_SECONDS
from webfold.reasons import Reason, Refusal
from webfold.run import Run

REDIRECTS = (301, 302, 303, 307, 308)
ATTEMPTS = {Reason.RATE_LIMITED: 8, Reason.SERVER_ERROR: 5, Reason.NETWORK: 5, Reason.TIMEOUT: 3}
FIRST_BACKOFF_SECONDS = 0.2
# After this many URLs in a row have failed for good, the host is down, and trying each again only wastes the night.
HOST_DOWN_AFTER = 30
CONNECTIONS_PER_TAB = 6


class Host:
    def __init__(self) -> None:
        self.delay = 0.0
        self.next_turn = 0.0
        self.failures_in_a_row = 0
        self.has_answered = False

    def pause(self, seconds: float) -> None:
        self.next_turn = max(self.next_turn, time.monotonic() + seconds)

    async def wait_turn(self, least_delay: float) -> None:
        while (wait := self.next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self.pause(max(self.delay, least_delay))


class Fetcher:
    def __init__(self, crawler: Crawler, run: Run) -> None:
        self.crawler, self.run, self.options = crawler, run, run.options
        self.connections = asyncio.Semaphore(run.options.workers)
        self.hosts: defaultdict[str, Host] = defaultdict(Host)
        self.delay = run.options.delay
        self.cache = HttpCache(run.options.http_cache, run) if run.options.http_cache else None

    def for_browser(self) -> Fetcher:
        """A fetcher for what one rendered page asks for. The page has already waited its turn."""
        fetcher = copy.copy(self)
        fetcher.connections, fetcher.hosts, fetcher.delay = asyncio.Semaphore(CONNECTIONS_PER_TAB), defaultdict(Host), 0
        return fetcher

    async def get(self, url: str, headers: dict[str, str] | None = None, **meta: Any) -> Response:
        """One hop: a success, a redirect or a 304. Anything else raises a Refusal. `meta` may hold method and body."""
        is_get = meta.get("method", "GET") == "GET"
        cache = self.cache if is_get else None
        if cache and (cached := cache.get(url, headers, meta.get("download_maxsize"))):
            judge(cached)
            return cached
        host, attempt = self.hosts[urls.host(url)], 0
        while True:
            attempt += 1
            try:
                response = await self.download(host, url, headers, meta)
                if cache:
                    cache.put(url, headers, response)
                judge(response)
            except Refusal as refusal:
                if attempt >= attempts_allowed(refusal, host) or not (is_get or refusal.reason is Reason.RATE_LIMITED):
                    host.failures_in_a_row = host.failures_in_a_row + 1 if refusal.reason in ATTEMPTS else 0
                    raise
                await self.back_off(host, refusal, attempt)
            else:
                host.failures_in_a_row = 0
                return response

    async def follow(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        check: Callable[[str], Awaitable[None]] | None = None,
        **meta: Any,
    ) -> Response:
        """Like `get`, through redirects. `check` may refuse each hop."""
        for _ in range(MAX_REDIRECTS + 1):
            if check:
                await check(url)
            response = await self.get(url, headers, **meta)
            if not (target := redirect_target(url, response)):
                return response
            url = target
        raise Refusal(Reason.REDIRECT_LOOP, f"over {MAX_REDIRECTS} redirects")

    async def download(self, host: Host, url: str, headers: dict[str, str] | None, meta: dict[str, Any]) -> Response:
        engine = self.crawler.engine
        assert engine
        async with self.connections:
            await host.wait_turn(self.delay)
            try:
                method, body = meta.get("method", "GET"), meta.get("body")
                response = await engine.download_async(Request(url, None, method, headers, body, meta=meta))
            except Refusal:
                raise
            except Exception as error:
                raise self.refusal_for(error) from error
            host.has_answered = True
            # The pause starts before the connection is handed on, or the next request would slip through.
            if response.status in (429, 503) and (wait := retry_after(response)) is not None:
                if wait > MAX_WAIT_SECONDS:
                    host.failures_in_a_row = HOST_DOWN_AFTER
                    raise Refusal(Reason.RATE_LIMITED, f"the server asks for a wait of {wait:,.0f} s")
                host.pause(wait)
        return response

    async def back_off(self, host: Host, refusal: Refusal, attempt: int) -> None:
        if self.crawler.stats:
            self.crawler.stats.inc_value(f"webfold/retries/{refusal.reason}")
        seconds = FIRST_BACKOFF_SECONDS * 2 ** (attempt - 1)
        if refusal.reason is Reason.RATE_LIMITED:
            host.pause(seconds)
        else:
            await asyncio.sleep(seconds)

    def refusal_for(self, error: Exception) -> Refusal:
        message = urls.without_password(str(error))
        match error:
            case exceptions.DownloadTimeoutError():
                return Refusal(Reason.TIMEOUT, f"no full answer in {self.options.timeout:g} s")
            case exceptions.DownloadCancelledError():
                return Refusal(Reason.TOO_LARGE, "over the size limit")
            case exceptions.IgnoreRequest() if "DOWNLOAD_MAXSIZE" in message:
                return Refusal(Reason.TOO_LARGE, "over the size limit once decompressed")
            case exceptions.IgnoreRequest():
                return Refusal(Reason.DROPPED, message)
            case exceptions.DownloadConnectionRefusedError():
                return Refusal(Reason.NETWORK, "connection refused")
            case exceptions.CannotResolveHostError():
                return Refusal(Reason.NETWORK, "no such host")
            case exceptions.ResponseDataLossError():
                return Refusal(Reason.NETWORK, "the body was cut short")
            case _ if "certificate" in message.lower() or "VerificationError" in message:
                return Refusal(Reason.TLS, "the TLS certificate cannot be verified")
            case _ if "SSL" in message:
                return Refusal(Reason.NETWORK, "the TLS handshake failed")
            case exceptions.DownloadFailedError():
                return Refusal(Reason.NETWORK, "the connection was lost")
        return Refusal(Reason.NETWORK, message[:200] or type(error).__name__)


def attempts_allowed(refusal: Refusal, host: Host) -> int:
    if host.failures_in_a_row >= HOST_DOWN_AFTER:
        return 1
    # A mistyped seed should not keep its user waiting.
    return min(ATTEMPTS.get(refusal.reason, 1), 8 if host.has_answered else 2)


def judge(response: Response) -> None:
    status = response.status
    if 200 <= status < 300 or status == 304 or (status in REDIRECTS and b"Location" in response.headers):
        return
    detail = f"HTTP {status} {STATUS_NAMES.get(status, '')}".strip()
    known = {401: Reason.DENIED, 403: Reason.DENIED, 404: Reason.GONE, 410: Reason.GONE, 429: Reason.RATE_LIMITED}
    reason = known.get(status, Reason.SERVER_ERROR if status >= 500 or status in (408, 425) else Reason.REJECTED)
    refusal = Refusal(Reason.CHALLENGE if response.headers.get(b"cf-mitigated") == b"challenge" else reason, detail)
    refusal.response = response
    raise refusal


def header(response: Response, name: bytes) -> str | None:
    value = response.headers.get(name)
    return value.decode(errors="replace") if value else None


def redirect_target(url: str, response: Response) -> str | None:
    if response.status not in REDIRECTS:
        return None
    target = urls.resolve(url, header(response, b"Location") or "")
    if not target or not target.startswith(("http://", "https://")):
        raise Refusal(Reason.NOT_A_PAGE, "it redirects to something that is not http or https")
    return target.partition("#")[0]


def conditions(etag: str | None, last_modified: str | None) -> dict[str, str]:
    given = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in given.items() if value}


def retry_after(response: Response) -> float | None:
    value = (header(response, b"Retry-After") or "").strip()
    try:
        return (
            float(value)
            if value.replace(".", "", 1).isdecimal()
            else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError, OverflowError:
        return None
