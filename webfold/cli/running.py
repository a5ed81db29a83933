"""Running a job from the command line."""

import argparse
import gc
import inspect
import logging
import signal
import sys

from webfold.cli.progress import showing_progress
from webfold.cli.summary import resume_command, summary
from webfold.job import Job
from webfold.memory import relax_collector
from webfold.outcome import Outcome
from webfold.run import Run

FROZEN_MODULES = ("importlib._bootstrap", "importlib._bootstrap_external", "runpy")


def run_job(job: Job, args: argparse.Namespace, *, summarise: bool = True, progress: bool = True) -> Outcome:
    """Crawl, show progress, and print the summary. A run that failed raises its error."""
    run = open_run(job)
    try:
        stop_cleanly_on_signals()
        with showing_progress(run.progress, enabled=progress and not (args.quiet or args.verbose)):
            crawl(run, args.verbose)
    except KeyboardInterrupt:
        pass
    finally:
        run.close()
    if run.outcome.error:
        raise run.outcome.error
    for line in summary(job, run.outcome, resume_command(job), brief=args.quiet or not summarise):
        print(line, file=sys.stderr)
    return run.outcome


def stop_cleanly_on_signals() -> None:
    """Scrapy hears SIGTERM only once it has loaded, and never the hang-up of a terminal that is closed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:  # Under `nohup` it is ignored, and must stay so.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def open_run(job: Job) -> Run:
    """For a process that does nothing else. `crawl` must follow."""
    # Loading libraries makes a great many objects that all stay alive, so collecting them is wasted time.
    gc.disable()
    return Run(job, owns_process=True)


def crawl(run: Run, verbose: bool) -> None:
    # Scrapy inspects the stack as it loads, and would search every module for each frame of the import system.
    inspect.modulesbyfile.update({f"<frozen {name}>": name for name in FROZEN_MODULES})
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings
    from twisted.logger import globalLogBeginner

    settings = Settings()
    settings.setmodule("webfold.settings")
    settings.setdict({"SPIDER_MODULES": [f"webfold.spiders.{run.job.spider}"], "LOG_VERSIONS": []})
    if not verbose:
        logging.disable()
        # Or Twisted would print its own tracebacks, as it does for a certificate that names no host.
        globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)
    process = AsyncCrawlerProcess(settings, install_root_handler=verbose)
    crawling = process.crawl(run.job.spider, run=run)
    relax_collector()
    process.start()
    if crawling.done() and not crawling.cancelled() and (error := crawling.exception()):
        run.fail(error)
