"""What `index map` and `index resolve` share: the site's own walk, with no second phase."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy.settings import BaseSettings

from webfold.crawl.asker import Asker
from webfold.crawl.sitemaps import sitemap_urls
from webfold.crawl.walk import Walk
from webfold.discovery import Discovery
from webfold.errors import UsageError
from webfold.job import Job
from webfold.reasons import Failure, Refusal
from webfold.spiders.base import FoldingSpider
from webfold.store.answers import Answer
from webfold.store.frontier import Visit


class WatchedWalk(Walk):
    on_page: Callable[[Answer], None]

    def admit(self, visit: Visit, answer: Answer) -> tuple[int, bool]:
        before, result = self.pages, super().admit(visit, answer)
        if self.pages > before:
            self.on_page(answer)
        return result


class DiscoverySpider(FoldingSpider):
    job: Discovery

    @classmethod
    def job_from(cls, arguments: dict[str, Any], settings: BaseSettings) -> Job:
        raise UsageError(f"this spider yields no items: run `webfold index {cls.name}`")

    async def start(self) -> AsyncIterator[dict[str, Any]]:
        run = self.run
        assert isinstance(run.job, Discovery)
        self.job, self.asker = run.job, Asker(run, self.robots)
        run.adopt(asyncio.current_task())
        run.spawn(self.watch())
        try:
            await self.gather()
            run.outcome.finished = True
        except Exception as error:
            run.fail(error)
        return
        yield  # Scrapy wants a generator.

    async def walk(self, on_page: Callable[[Answer], None], also: list[str]) -> None:
        async def listed(_: str) -> list[str]:
            return also

        walk = WatchedWalk(self.run, self.asker, listed)
        walk.on_page = on_page
        await walk.walk()

    async def listed(self, seed: str) -> AsyncIterator[str]:
        """The URLs in the site's sitemaps that are in scope."""

        def report(url: str, refusal: Refusal) -> None:
            self.run.publication.note_problem(Failure(url, refusal.reason, f"sitemap: {refusal}", None))

        async for found in sitemap_urls(seed, self.robots, report):
            for url in found:
                if not self.run.scope.turn_away(url):
                    yield url
