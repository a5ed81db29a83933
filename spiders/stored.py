"""The spider that replays a store, with no network."""

from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from webfold.crawl.asker import Asker
from webfold.crawl.walk import Walk
from webfold.errors import CrawlError, UsageError
from webfold.job import Job
from webfold.spiders.base import FoldingSpider
from webfold.store.answers import SITEMAPS


class StoredSpider(FoldingSpider):
    """`scrapy crawl stored -a store=PATH -a out=PATH`, which is `webfold export`."""

    name = "stored"

    @classmethod
    def job_from(cls, arguments: dict[str, Any], settings: BaseSettings) -> Job:
        given = dict(arguments)
        if not (store := given.pop("store", None)):
            raise UsageError("no store: give -a store=PATH")
        return Job.for_store(Path(store), given)

    async def gather(self) -> None:
        run = self.run
        run.has_pages = True
        run.scope.hosts.update(run.store.recall("hosts", ()))
        if not run.store.recall("surveyed") and run.job.seed.startswith("http"):
            # Pages that were fetched ahead of the interruption have yet to take their places.
            await Walk(run, Asker(run, None), self.listed_urls).walk()
            run.members.keep_unreached(run.answers, None, run.freshness.refreshing)
        if not len(run.members):
            raise CrawlError(f"{run.job.source} holds no page yet: run its crawl again")

    async def listed_urls(self, seed: str) -> list[str]:
        answer = self.run.answers.get(SITEMAPS)
        return answer.linked_urls() if answer and self.run.options.sitemap else []
