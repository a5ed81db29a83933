"""`scrapy crawl` with webfold's summary and exit statuses. The stock command exits 0 whatever happens."""

import argparse
import asyncio
import json
import shlex
import sys

from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES

from webfold.cli.main import complain
from webfold.cli.progress import showing_progress
from webfold.cli.summary import resume_options, resume_seed, summary
from webfold.errors import OutputError, WebfoldError
from webfold.job import Job
from webfold.launch import Launch
from webfold.memory import relax_collector
from webfold.spiders.base import FoldingSpider


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        level_is_given = self.settings.getpriority("LOG_LEVEL") == SETTINGS_PRIORITIES["cmdline"]
        self.logs = bool(level_is_given or self.settings["LOG_FILE"])
        if not self.logs and self.settings["BOT_NAME"] == "webfold":
            self.settings.set("LOG_LEVEL", "ERROR", priority="project")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        assert process
        spider = (
            process.spider_loader.load(args[0]) if len(args) == 1 and args[0] in process.spider_loader.list() else None
        )
        if not (spider and issubclass(spider, FoldingSpider)):
            super().run(args, opts)
            return
        crawler = process.create_crawler(spider)
        launch = Launch(crawler.settings, opts.spargs)
        try:
            run = launch.open_run(spider.job_from, owns_process=True)
        except WebfoldError as error:
            self.exitcode = complain(str(error), error.exit_status)
            return
        try:
            with showing_progress(run.progress, enabled=not self.logs):
                crawling = process.crawl(crawler, run=run, **launch.scrapyd)
                relax_collector()
                process.start()
        finally:
            run.close()
        if failure := scrapy_failure(crawler, crawling):
            run.fail(failure)
            launch.report(run.outcome, run.job)
        self.exitcode = run.outcome.exit_status
        if run.outcome.error:
            complain(str(run.outcome.error), self.exitcode)
        else:
            print(*summary(run.job, run.outcome, resume_command(spider.name, run.job)), sep="\n", file=sys.stderr)


def scrapy_failure(crawler: Crawler, crawling: object) -> WebfoldError | None:
    """What went wrong outside the spider, where Scrapy only logs it."""
    if isinstance(crawling, asyncio.Task) and crawling.done() and not crawling.cancelled() and crawling.exception():
        cause = f"{type(crawling.exception()).__name__}: {crawling.exception()}"
        return WebfoldError(f"Scrapy could not start ({cause}): check the project's settings and -s")
    if crawler.stats and any(name.startswith("feedexport/failed_count/") for name in crawler.stats.get_stats()):
        return OutputError("the feed could not be written (Scrapy's log says why): mend that, then crawl again")
    return None


def resume_command(spider: str, job: Job) -> str | None:
    if job.spider != "site":
        return None
    words = ["scrapy", "crawl", spider]
    for name, value in {"seed": resume_seed(job), **resume_options(job)}.items():
        words += ["-a", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return shlex.join(words)
