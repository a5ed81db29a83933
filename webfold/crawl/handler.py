"""Scrapy's HTTP download handler, made to connect only where the private-address rule allows."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler, TunnelError
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError, IgnoreRequest
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.web.client import HTTPConnectionPool

from webfold.crawl.addresses import AddressGuard
from webfold.reasons import Reason, Refusal

# With several addresses to try, one that never answers must not use up the request's whole time.
SECONDS_PER_ADDRESS = 8
PROXY_WANTS_LOGIN = "the proxy asks for a valid user and password, as in --proxy http://USER:PASSWORD@HOST:PORT"


class Transfers:
    """Downloads that can be cut off together. Scrapy goes on with one even when nothing waits for it any longer."""

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()
        self.wanted = True

    def join(self) -> None:
        if not self.wanted:
            raise IgnoreRequest("no longer wanted")
        if task := asyncio.current_task():
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)

    def cut_off(self) -> None:
        self.wanted = False
        for task in self.tasks:
            task.cancel()


class GuardedEndpoint(NamedTuple):
    guard: AddressGuard
    name: str
    port: int
    timeout: float
    source: tuple[str, int] | None

    def connect(self, factory: Any) -> Deferred[Any]:
        return deferred_from_coro(self.connect_in_turn(factory))

    async def connect_in_turn(self, factory: Any) -> Any:
        from twisted.internet import reactor

        failure: Exception = DNSLookupError(self.name)
        addresses = await self.guard.allowed(self.name)
        for address in addresses:
            kind = TCP4ClientEndpoint if address.version == 4 else TCP6ClientEndpoint
            timeout = self.timeout if address is addresses[-1] else SECONDS_PER_ADDRESS
            try:
                endpoint = kind(reactor, str(address), self.port, timeout, self.source)
                return await maybe_deferred_to_future(endpoint.connect(factory))
            except ConnectError as error:
                failure = error if address is addresses[0] else failure
        raise failure


class GuardedPool(HTTPConnectionPool):
    endpoint_for: Callable[[bytes, bytes, int], Any]

    def _newConnection(self, key: Any, endpoint: Any) -> Any:
        to_proxy = len(key) > 3 or key[0] == b"http-proxy"
        endpoint = endpoint if to_proxy else self.endpoint_for(*key)
        return super()._newConnection(key, endpoint)


class GuardedHandler(HTTP11DownloadHandler):
    """The rule sits in the connection pool, since the reactor's resolver is shared by all crawls in a process."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        from twisted.internet import reactor

        super().__init__(crawler)
        self.guard: AddressGuard = crawler.spider.run.guard  # type: ignore[union-attr]
        pool = GuardedPool(reactor)  # type: ignore[no-untyped-call]
        pool.maxPersistentPerHost, pool.endpoint_for = self._pool.maxPersistentPerHost, self.endpoint_for
        self._pool = pool
        # Each new set of TLS options reads all the trusted certificates again.
        self.tls_options: Callable[[bytes, int], Any] = lru_cache(64)(self._contextFactory.creatorForNetloc)

    def endpoint_for(self, scheme: bytes, host: bytes, port: int) -> Any:
        source = (self._bind_address, 0) if isinstance(self._bind_address, str) else self._bind_address
        # Twisted's own time-out must come second, so that the failure is reported as the request's.
        timeout = self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT") + 1
        endpoint: Any = GuardedEndpoint(self.guard, host.decode().lower(), port, timeout, source)
        return endpoint if scheme == b"http" else wrapClientTLS(self.tls_options(host, port), endpoint)

    async def download_request(self, request: Request) -> Response:
        if transfers := request.meta.get("transfers"):
            transfers.join()
        if request.meta.get("proxy"):
            return await self.download_by_proxy(request)
        return await super().download_request(request)

    async def download_by_proxy(self, request: Request) -> Response:
        """The proxy looks names up itself, so one that this machine does not know is left to it."""
        if (name := urlparse_cached(request).hostname or "") != self.guard.seed_name:
            await self.guard.allowed(name)
        try:
            response = await super().download_request(request)
        except DownloadConnectionRefusedError, CannotResolveHostError:
            raise Refusal(Reason.NETWORK, f"the proxy {request.meta['proxy']} cannot be reached") from None
        except TunnelError as error:
            if "'status': 407" not in str(error):
                raise
        else:
            if response.status != 407:
                return response
        raise Refusal(Reason.NETWORK, PROXY_WANTS_LOGIN)
