"""The two phases that every webfold spider goes through: gather pages into the store, then replay them as items."""

import asyncio
from collections.abc import AsyncIterator
from contextvars import ContextVar
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure as TwistedFailure

from webfold.crawl.fetcher import Fetcher
from webfold.crawl.robots import Robots
from webfold.errors import PageError
from webfold.job import Job
from webfold.launch import Launch
from webfold.reasons import Failure, Reason
from webfold.result import figures
from webfold.run import Run, Work
from webfold.spiders import phases
from webfold.spiders.defaults import SETTINGS, settings_for

# Enough that the other workers have pages to convert while one works through a very long one.
ITEMS_IN_FLIGHT = 192
WATCH_SECONDS = 0.1
# The page that an item's task is about. The item cannot say, since a user's pipeline may change or replace it.
page_in_hand: ContextVar[str] = ContextVar("page_in_hand", default="")


class FoldingSpider(Spider):
    launch: Launch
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
        launch = Launch(crawler.settings, arguments)
        spider = super().from_crawler(crawler, *args, **launch.scrapyd)
        spider.launch, spider.run = launch, run or launch.open_run(cls.job_from)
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
                page_in_hand.set(member.url)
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
            while not (engine._slot.closing or self.launch.daemon_died()):
                await asyncio.sleep(WATCH_SECONDS)
        finally:
            if not self.run.stopping:
                self.run.stop()
            if not engine._slot.closing:
                self.closing = asyncio.ensure_future(engine.close_spider_async(reason="failed"))

    def item_scraped(self, item: Any) -> None:
        if self.run.deliver:
            # The page keeps its room until it is taken, so a slow taker holds back the pages behind it.
            self.run.spawn(self.run.deliver(item)).add_done_callback(lambda _: self.release())
        else:
            self.release()

    def item_dropped(self, exception: Exception) -> None:
        cause = exception.__cause__
        self.release(Reason.UNREADABLE if isinstance(cause, PageError) else Reason.DROPPED, str(exception))

    def item_failed(self, failure: TwistedFailure) -> None:
        assert failure.value
        if isinstance(failure.value, phases.FATAL_ERRORS):
            self.run.fail(failure.value)
        else:
            self.release(Reason.UNREADABLE, f"a pipeline raised {failure.value!r}")

    def release(self, reason: Reason | None = None, detail: str = "") -> None:
        run = self.run
        if not run.stopping and (work := run.working.pop(page_in_hand.get(), None)):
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
        skipped = {f"skipped/{reason}": count for reason, count in outcome.skipped.items()}
        for name, value in {**figures(outcome), **outcome.changes, **skipped, "converted": self.run.converted}.items():
            stats.set_value(f"webfold/{name}", value)
        self.launch.report(outcome, self.run.job)
        if outcome.error:
            self.logger.warning("%s", outcome.error)
