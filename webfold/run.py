"""One run of a job: its store, its workers and its tasks, from opening to closing."""

import asyncio
import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from webfold.conversion import Conversion
from webfold.crawl.addresses import AddressGuard
from webfold.crawl.scope import Scope
from webfold.errors import OutputError, PipeClosedError, WebfoldError
from webfold.extract.plan import Plan
from webfold.job import Job
from webfold.options import SECRET_OPTIONS
from webfold.outcome import Outcome, Progress
from webfold.packing import digest
from webfold.pool import WorkerPool
from webfold.release import release_digest
from webfold.store.answers import Answers
from webfold.store.database import explain, explained
from webfold.store.freshness import Freshness
from webfold.store.frontier import Frontier
from webfold.store.members import Member, Members
from webfold.store.publication import Publication
from webfold.store.workspace import Workspace

logger = logging.getLogger(__name__)
LISTED_FAILURES = 10_000
REMEMBERED_GROUPS = ("scope", "caps", "discovery", "content", "template", "markdown")


@dataclass
class Work:
    """A page on its way through the pipelines."""

    member: Member
    ahead: asyncio.Event  # Set once the page before this one has been exported or has failed.
    passed: asyncio.Event = field(default_factory=asyncio.Event)
    plan: Plan | None = None
    key: bytes = b""
    conversion: Conversion | None = None


class Run:
    def __init__(self, job: Job, *, owns_process: bool = False) -> None:
        self.job, self.options = job, job.options
        self.outcome, self.progress = Outcome(), Progress()
        self.scope = Scope(job.seed, job.options)
        self.guard = AddressGuard(job.seed)
        self.pool = WorkerPool()
        if owns_process and not job.one_page:
            self.pool.fork()
        self.working: dict[str, Work] = {}
        self.chrome: list[tuple[int, bytes]] = []
        self.converted = 0
        self.unmatched: Counter[str] = Counter()
        self.tasks: set[asyncio.Task[Any]] = set()
        self.deliver: Callable[[dict[str, Any]], Coroutine[Any, Any, None]] | None = None  # Takes each record.
        self.thread: asyncio.Future[Any] | None = None
        self.has_pages = self.commit_is_due = self.stopping = self.closed = False

        copy_of = job.source if job.spider == "stored" else None
        any_seed = job.starts_fresh and job.options.force
        self.workspace = Workspace(job.store_path, job.seed, copy_of=copy_of, any_seed=any_seed)
        self.store = store = self.workspace.store
        self.frontier, self.members, self.publication = Frontier(store), Members(store), Publication(store)
        with explained(store.path):
            context = self.fingerprint("access", "browser", "discovery") + job.access.fingerprint(job.seed)
            self.reach = self.fingerprint("scope") + context
            self.freshness = Freshness.begin(store, job.options, context, fresh=job.starts_fresh)
            self.answers = Answers(store, self.freshness.ignore_before)
            # Resuming an interrupted refresh of a dataset must not throw away the store that the next one needs.
            self.keeps_store = job.keeps_store or self.freshness.refreshing
            self.publication.clear()
            if store.recall("release", release_digest()) != release_digest():
                self.members.forget_outlines()
            store.remember(seed=job.seed, release=release_digest(), options=job.options.of_groups(*REMEMBERED_GROUPS))

    def fingerprint(self, *groups: str) -> str:
        """Stands for the options of these groups that can change what a site answers."""
        left_out = (*SECRET_OPTIONS, "cookies", "http_cache", "chrome")
        chosen = {name: value for name, value in self.options.changed().items() if name not in left_out}
        relevant = [(name, chosen[name]) for name in self.options.of_groups(*groups) if name in chosen]
        return digest(repr(relevant).encode())[:4].hex()

    def commit_soon(self) -> None:
        """Commit once this turn of the event loop is over. Until a first page is read, the store stays as it was."""
        if self.has_pages and not self.commit_is_due:
            self.commit_is_due = True
            asyncio.get_running_loop().call_soon(self.commit)

    def commit(self) -> None:
        if self.commit_is_due and not self.stopping:
            self.commit_is_due = False
            try:
                self.store.db.commit()
            except sqlite3.Error as error:
                self.fail(error)

    def spawn[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self.adopt(task)
        return task

    def adopt(self, task: asyncio.Task[Any] | None) -> None:
        """Have the task cancelled when the run stops."""
        if task and self.stopping:
            task.cancel()
        elif task:
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)

    async def in_thread[T](self, function: Callable[[], T]) -> T:
        """Long work on the store, off the reactor so that Ctrl-C is heard. Nothing else may use the store meanwhile."""
        self.commit()
        self.store.db.set_progress_handler(lambda: self.stopping, 200)
        self.thread = asyncio.ensure_future(asyncio.to_thread(function))
        result: T = await asyncio.shield(self.thread)
        self.store.db.set_progress_handler(None, 0)
        return result

    def fail(self, error: BaseException) -> None:
        if isinstance(error, sqlite3.Error):
            error = explain(self.store.path, error)
        elif isinstance(error, BrokenPipeError):
            error = PipeClosedError("the output's reader closed the pipe")
        elif isinstance(error, OSError):
            error = OutputError(
                f"cannot write {error.filename or 'the output'} ({error.strerror}): mend that, then resume"
            )
        elif not isinstance(error, WebfoldError):
            logger.error("Unexpected error", exc_info=error)
            error = WebfoldError(f"webfold failed ({type(error).__name__}: {error}): -v shows where; please report it")
        self.outcome.error = self.outcome.error or error
        self.stop()

    def stop(self) -> None:
        self.stopping = True
        for task in self.tasks:
            task.cancel()

    def take_stock(self) -> None:
        """Fill in the outcome from the staged pages."""
        outcome = self.outcome
        outcome.pages, outcome.words, outcome.tokens, outcome.folded_share = self.publication.totals("staged")
        outcome.skipped = self.publication.failure_counts()
        notable = (failure for failure in self.publication.failures() if failure.reason.weight != "rule")
        outcome.failures = list(islice(notable, LISTED_FAILURES))
        outcome.new = self.members.count_fetched(self.freshness.started)

    async def wind_down(self) -> None:
        self.stop()
        await asyncio.gather(*self.tasks, *filter(None, [self.thread]), return_exceptions=True)
        self.close()

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self.pool.close()
        self.store.db.set_progress_handler(None, 0)
        if self.outcome.finished:
            keep = self.keeps_store or self.outcome.lost > 0
        else:
            keep = self.has_pages or not self.workspace.is_new
        self.outcome.store = self.workspace.close(keep=keep)
