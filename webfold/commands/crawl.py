"""`scrapy crawl` with webfold's summary and exit statuses. The stock command exits 0 whatever happens."""

import argparse
import json
import shlex
import sys

from scrapy.commands import crawl

from webfold.cli.main import complain
from webfold.cli.progress import showing_progress
from webfold.cli.summary import resume_options, resume_seed, summary
from webfold.errors import WebfoldError
from webfold.job import Job
from webfold.run import Run
from webfold.spiders.base import FoldingSpider

SCRAPYD_ARGUMENTS = ("_job", "_version")


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        self.logs = bool(opts.loglevel or self.settings["LOG_FILE"] or self.settings.getpriority("LOG_LEVEL") == 40)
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
        arguments = dict(opts.spargs)
        scrapyd = {name: arguments.pop(name) for name in SCRAPYD_ARGUMENTS if name in arguments}
        try:
            run = Run(spider.job_from(arguments, crawler.settings))
        except WebfoldError as error:
            self.exitcode = complain(str(error), error.exit_status)
            return
        try:
            with showing_progress(run.progress, enabled=not self.logs):
                process.crawl(crawler, run=run, **scrapyd)
                process.start()
        finally:
            run.close()
        if process.bootstrap_failed:
            run.fail(WebfoldError("Scrapy could not start: check the settings that the log above names"))
        self.exitcode = run.outcome.exit_status
        if run.outcome.error:
            complain(str(run.outcome.error), self.exitcode)
        else:
            print(*summary(run.job, run.outcome, resume_command(spider.name, run.job)), sep="\n", file=sys.stderr)


def resume_command(spider: str, job: Job) -> str | None:
    if job.spider != "site":
        return None
    words = ["scrapy", "crawl", spider]
    for name, value in {"seed": resume_seed(job), **resume_options(job)}.items():
        words += ["-a", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return shlex.join(words)
