"""What `scrapy crawl` and Scrapyd add to a job: feeds, a result file, and a daemon that may die."""

import logging
import select
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from webfold.errors import WebfoldError
from webfold.export.atomic import explained
from webfold.export.publish import check_writable
from webfold.job import Job
from webfold.nodes.secrets import inline_secret
from webfold.outcome import Outcome
from webfold.result import write_result
from webfold.run import Run

logger = logging.getLogger(__name__)
SCRAPYD_ARGUMENTS = ("_job", "_version")


class Launch:
    def __init__(self, settings: BaseSettings, arguments: Mapping[str, Any]) -> None:
        self.settings = settings
        self.scrapyd = {name: value for name, value in arguments.items() if name in SCRAPYD_ARGUMENTS}
        self.arguments = {name: value for name, value in arguments.items() if name not in SCRAPYD_ARGUMENTS}

    @property
    def result_file(self) -> Path | None:
        if chosen := self.settings["WEBFOLD_RESULT"]:
            return Path(chosen)
        if "_job" not in self.scrapyd:
            return None
        # Scrapyd serves logs/PROJECT/ over HTTP, and prunes only the spiders' folders in it.
        log = self.settings["LOG_FILE"]
        folder = Path(log).parent.parent if log else Path()
        return folder / "results" / Path(f"{self.scrapyd['_job']}.json").name

    def open_run(self, job_from: Callable[[dict[str, Any], BaseSettings], Job], *, owns_process: bool = False) -> Run:
        try:
            for path in filter(None, [self.result_file, *map(local_path, self.settings.getdict("FEEDS"))]):
                with explained(path):
                    check_writable(path, is_folder=False)
            run = Run(job_from(self.arguments, self.settings), owns_process=owns_process)
        except WebfoldError as error:
            self.report(Outcome(error=error))
            raise
        if self.scrapyd and (name := inline_secret(run.options, run.job.access.from_url)):
            run.outcome.notes.append(f"Scrapyd logs arguments, so the {name} is in its log: give an @FILE instead.")
        return run

    def report(self, outcome: Outcome, job: Job | None = None) -> None:
        if path := self.result_file:
            try:
                write_result(path, outcome, job)
            except WebfoldError as error:
                logger.warning("No result was saved: %s", error)

    def daemon_died(self) -> bool:
        """A job that outlived Scrapyd could be neither listed nor cancelled, and may have been handed to another node.

        The daemon holds the other end of standard output.
        """
        if "_job" not in self.scrapyd:
            return False
        pipe = select.poll()
        pipe.register(1, select.POLLERR | select.POLLHUP)
        return bool(pipe.poll(0))


def local_path(feed: object) -> Path | None:
    uri = str(feed)
    if uri.startswith("file:"):
        return Path(file_uri_to_path(uri))
    return None if urlsplit(uri).scheme else Path(uri)
