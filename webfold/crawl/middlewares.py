"""Downloader middleware that adds the user's headers and proxy, hop by hop."""

from typing import Self
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import NotConfigured

from webfold import urls
from webfold.crawl.access import read_proxy
from webfold.crawl.scope import same_site
from webfold.errors import UsageError
from webfold.job import Job
from webfold.reasons import Reason, Refusal

ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class RequestHeaders:
    """Each redirect is a new request that starts with no headers, so none can be carried to another origin."""

    def __init__(self, job: Job, user_agent: str) -> None:
        self.job, self.user_agent = job, user_agent

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.run.job, crawler.settings["USER_AGENT"])  # type: ignore[union-attr]

    def process_request(self, request: Request) -> None:
        request.headers.setdefault(b"User-Agent", self.user_agent)
        request.headers.setdefault(b"Accept", ACCEPT)
        if self.job.access.headers and may_carry_credentials(self.job.seed, request.url):
            request.headers.update(self.job.access.headers)


def may_carry_credentials(seed: str, url: str) -> bool:
    return same_site(seed, url) and not (seed.startswith("https:") and url.startswith("http:"))


class Proxy:
    """Picks --proxy or the environment's proxy, and has Scrapy's middleware turn its password into a header."""

    def __init__(self, given: str | None, environment: dict[str, str]) -> None:
        self.given, self.environment = given, environment
        self.chosen: dict[str, str | None] = {}
        self.scrapy = HttpProxyMiddleware("utf-8")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        given = crawler.spider.run.job.access.proxy  # type: ignore[union-attr]
        environment = getproxies() if crawler.settings.getbool("HTTPPROXY_ENABLED") else {}
        # A user's own middleware may name a proxy for each request.
        if not (given or environment.keys() & {"http", "https", "all"} or crawler.settings["DOWNLOADER_MIDDLEWARES"]):
            raise NotConfigured
        return cls(given, environment)

    def process_request(self, request: Request) -> None:
        request.meta.setdefault("proxy", self.given or self.from_environment(urls.origin(request.url)))
        self.scrapy.process_request(request)

    def from_environment(self, origin: str) -> str | None:
        if origin not in self.chosen:
            name = next((name for name in (origin.partition(":")[0], "all") if name in self.environment), None)
            try:
                is_used = name is not None and not proxy_bypass(urls.host(origin))
                self.chosen[origin] = read_proxy(self.environment[name], f"{name}_proxy") if name and is_used else None
            except UsageError as error:
                raise Refusal(Reason.NETWORK, str(error)) from None
        return self.chosen[origin]
