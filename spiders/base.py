"""The two phases that every webfold spider goes through: gather pages into the store, then replay them as items."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure as TwistedFailure

from webfold.crawl.fetcher import Fetcher
from webfold.crawl.robots import Robots
from webfold.errors import PageError
from webfold.job import Job
from webfold.pipelines import signals as phases
from webfold.reasons import Failure, Reason
from webfold.run import Run, Work
from webfold.spiders.defaults import SETTINGS, settings_for

# Enough that the other workers have pages to convert while one works through a very long one.
ITEMS_IN_FLIGHT = 192
WATCH_SECONDS = 0.1


class FoldingSpider(Spider):
    run: Run
    robots: Robots

    @classmethod
    def job_from(cls, arguments: dict[str, Any], settings: BaseSettings) -> Job:
        """The job that a user's spider arguments ask for."""
        raise NotImplementedError

    async def gather(self) -> None:
        """Fill the store's members."""
        raise NotImplementedError

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        for name, value in SETTINGS.items():
            if isinstance(value, dict):
                settings[name].update(value, priority="addon")
            else:
                settings.set(name, value, priority="addon")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, run: Run | None = None, **arguments: Any) -> Self:
        scrapyd = {name: arguments.pop(name) for name in ("_job", "_version") if name in arguments}
        spider = super().from_crawler(crawler, *args, **scrapyd)
        spider.run = run or Run(cls.job_from(arguments, crawler.settings))
        spider.robots = Robots(Fetcher(crawler, spider.run))
        crawler.settings.setdict(settings_for(spider.run.options), priority="spider")
        crawler.signals.connect(spider.item_scraped, signals.item_scraped)
        crawler.signals.connect(spider.item_dropped, signals.item_dropped)
        crawler.signals.connect(spider.item_failed, signals.item_error)
        return spider

    async def start(self) -> AsyncIterator[dict[str, Any]]:
        run = self.run
        run.adopt(asyncio.current_task())
        run.spawn(self.watch())
        self.room = asyncio.Semaphore(ITEMS_IN_FLIGHT)
        try:
            await self.gather()
            await self.announce(phases.pages_gathered)
            run.progress.phase, run.progress.done, run.progress.queued = "converting", 0, len(run.members)
            ahead = asyncio.Event()
            ahead.set()
            for member in run.members:
                # Scrapy neither holds back the items that `start` yields nor waits for them.
                await self.room.acquire()
                run.working[member.url] = work = Work(member, ahead)
                ahead = work.passed
                yield {"url": member.url}
            for _ in range(ITEMS_IN_FLIGHT):
                await self.room.acquire()
            run.progress.phase = "writing"
            await self.announce(phases.pages_converted)
            await self.announce(phases.pages_ready)
        except Exception as error:
            run.fail(error)

    async def announce(self, phase: object) -> None:
        """Scrapy only logs what a signal's handlers raise, so they hand their work back to be awaited here."""
        for _, work in self.crawler.signals.send_catch_log(phase):
            await work()

    async def watch(self) -> None:
        """Scrapy has no signal for the start of a stop, and then waits for requests that only we can cancel."""
        engine = self.crawler.engine
        assert engine and engine._slot
        try:
            while not engine._slot.closing:
                await asyncio.sleep(WATCH_SECONDS)
        finally:
            if not self.run.stopping:
                self.run.stop()
            if not engine._slot.closing:
                self.closing = asyncio.ensure_future(engine.close_spider_async(reason="failed"))

    def item_scraped(self, item: Any) -> None:
        self.release(item)

    def item_dropped(self, item: Any, exception: Exception) -> None:
        cause = exception.__cause__
        self.release(item, Reason.UNREADABLE if isinstance(cause, PageError) else Reason.DROPPED, str(exception))

    def item_failed(self, item: Any, failure: TwistedFailure) -> None:
        assert failure.value
        if isinstance(failure.value, phases.FATAL_ERRORS):
            self.run.fail(failure.value)
        else:
            self.release(item, Reason.UNREADABLE, f"a pipeline raised {failure.value!r}")

    def release(self, item: Any, reason: Reason | None = None, detail: str = "") -> None:
        run = self.run
        if not run.stopping and (work := run.working.pop(ItemAdapter(item)["url"], None)):
            work.passed.set()
            if reason:
                run.publication.note_problem(Failure(work.member.url, reason, detail, None))
            if reason is Reason.UNREADABLE:
                run.progress.failed += 1
                run.publication.restage_earlier(work.member)
            run.progress.done += 1
            run.progress.queued -= 1
            self.room.release()

    async def closed(self, reason: str) -> None:
        await self.run.wind_down()
        outcome, stats = self.run.outcome, self.crawler.stats
        assert stats
        figures = {name: getattr(outcome, name) for name in ("pages", "words", "tokens", "new", "lost", "exit_status")}
        figures |= {**outcome.changes, **{f"skipped/{reason}": count for reason, count in outcome.skipped.items()}}
        figures["converted"] = self.run.converted
        for name, value in figures.items():
            stats.set_value(f"webfold/{name}", value)
        if outcome.error:
            self.logger.warning("%s", outcome.error)
