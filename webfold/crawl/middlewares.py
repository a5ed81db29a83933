"""Downloader middleware that adds the user's credentials, hop by hop."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from webfold.crawl.scope import same_site
from webfold.job import Job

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
