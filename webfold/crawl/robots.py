"""robots.txt as RFC 9309 has it: a missing file allows everything, and a failing one allows nothing."""

import asyncio

from protego import Protego

from webfold import urls
from webfold.crawl.fetcher import Fetcher
from webfold.limits import MAX_WAIT_SECONDS
from webfold.reasons import Reason, Refusal

# The standard asks a crawler to read at least 500 KiB.
ROBOTS_BYTES = 1024 * 1024
HOST_FAILURES = (Reason.NETWORK, Reason.TLS, Reason.PRIVATE)


class Robots:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, self.options = fetcher, fetcher.options
        self.rules: dict[str, asyncio.Task[Protego | Refusal | None]] = {}

    async def check(self, url: str) -> None:
        """Raise a Refusal unless the URL may be fetched."""
        if self.options.no_robots:
            return
        rules = await self.rules_for(url)
        if isinstance(rules, Refusal):
            raise Refusal(rules.reason, rules.detail)
        if rules and not rules.can_fetch(url, self.options.user_agent):
            raise Refusal(Reason.ROBOTS)

    async def sitemaps(self, url: str) -> list[str]:
        rules = await self.rules_for(url)
        return list(rules.sitemaps) if isinstance(rules, Protego) else []

    async def rules_for(self, url: str) -> Protego | Refusal | None:
        origin = urls.origin(url)
        if origin not in self.rules:
            self.rules[origin] = self.fetcher.run.spawn(self.read(origin))
        reading = self.rules[origin]
        return reading.result() if reading.done() else await reading

    async def read(self, origin: str) -> Protego | Refusal | None:
        try:
            response = await self.fetcher.follow(origin + "/robots.txt")
        except Refusal as refusal:
            if refusal.reason in HOST_FAILURES:
                return refusal
            if refusal.reason in (Reason.SERVER_ERROR, Reason.RATE_LIMITED, Reason.TIMEOUT):
                return Refusal(Reason.ROBOTS_UNAVAILABLE, f"robots.txt gives {refusal}, which forbids crawling for now")
            return None
        text = response.body[:ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
        if text.lstrip().startswith("<"):  # A site that answers every path with a page has no robots.txt.
            return None
        rules = Protego.parse(text)
        if not self.options.no_robots and (delay := rules.crawl_delay(self.options.user_agent)):
            host = self.fetcher.hosts[urls.host(origin)]
            host.delay = min(delay, MAX_WAIT_SECONDS)
            host.pause(host.delay)
        return rules
