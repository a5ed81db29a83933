"""Worker processes for parsing and converting. A worker that dies or hangs costs one page."""

import asyncio
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import TYPE_CHECKING, Any, NamedTuple

from webfold import worker
from webfold.errors import PageError
from webfold.limits import MAX_SECONDS_PER_PAGE
from webfold.packing import unpacked_size

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

# Past this many, the main process cannot feed them, and each costs memory.
MAX_PROCESSES = 6
# Starting the workers costs about as much as handling this much HTML here.
INLINE_BYTES = 600_000
LEAST_TASK_BYTES = 4_000
BATCH_TASKS, BATCH_BYTES = 24, 600_000
# Each trip to a worker has a fixed cost, so a task waits this long for company.
GATHER_SECONDS = 0.02


class Task(NamedTuple):
    call: worker.Call
    size: int
    result: asyncio.Future[Any]


class WorkerPool:
    """Runs a small job in this process, and a large one in batches in others."""

    def __init__(self) -> None:
        self.processes = min(os.process_cpu_count() or 1, MAX_PROCESSES)
        self.executor: ProcessPoolExecutor | None = None
        self.inline_budget = INLINE_BYTES
        self.waiting: deque[Task] = deque()
        self.suspects: deque[Task] = deque()
        self.running: set[asyncio.Future[Any]] = set()
        self.trying_suspect = False
        self.timer: asyncio.TimerHandle | None = None

    def start(self) -> ProcessPoolExecutor:
        """Start the workers now, for a caller that knows that the job is large."""
        self.inline_budget = 0
        if self.executor is None:
            from loky import ProcessPoolExecutor

            self.executor = ProcessPoolExecutor(self.processes, initializer=worker.prepare, initargs=(os.getpid(),))
            self.executor.submit(worker.run_batch, [])
        return self.executor

    async def run[T](self, size: int, function: Callable[..., T], *arguments: object) -> T:
        """Call the function on a page of about `size` bytes. Whatever goes wrong is a PageError."""
        self.inline_budget -= max(size, LEAST_TASK_BYTES)
        if self.inline_budget > 0:
            result = worker.attempt((function, arguments))
        else:
            task = Task((function, arguments), size, asyncio.get_running_loop().create_future())
            self.waiting.append(task)
            self.dispatch()
            result = await task.result
        if isinstance(result, PageError):
            raise result
        return result  # type: ignore[no-any-return]

    async def run_packed(self, function: Callable[..., Any], html: bytes, *arguments: object) -> Any:
        return await self.run(unpacked_size(html), function, html, *arguments)

    def dispatch(self, *, overdue: bool = False) -> None:
        if self.suspects or self.trying_suspect:
            # After a crash each page that was under way runs alone, to tell the guilty one from the rest.
            if not self.running:
                self.trying_suspect = True
                self.submit([self.suspects.popleft()])
            return
        while self.waiting and len(self.running) < 2 * self.processes:
            if self.running and not overdue and len(self.waiting) < BATCH_TASKS // 2:
                self.timer = self.timer or asyncio.get_running_loop().call_later(GATHER_SECONDS, self.on_timer)
                return
            self.submit(self.take_batch())

    def on_timer(self) -> None:
        self.timer = None
        self.dispatch(overdue=True)

    def take_batch(self) -> list[Task]:
        batch: list[Task] = []
        size = 0
        while self.waiting and len(batch) < BATCH_TASKS and size < BATCH_BYTES:
            batch.append(self.waiting.popleft())
            size += batch[-1].size
        return batch

    def submit(self, batch: list[Task]) -> None:
        calls = [task.call for task in batch]
        try:
            future = self.start().submit(worker.run_batch, calls)
        except BrokenExecutor:
            self.discard_executor()
            future = self.start().submit(worker.run_batch, calls)
        running = asyncio.wrap_future(future)
        self.running.add(running)
        running.add_done_callback(lambda done: self.collect(batch, done))

    def collect(self, batch: list[Task], done: asyncio.Future[list[Any]]) -> None:
        if done.cancelled():
            return
        self.running.discard(done)
        if done.exception() and not self.trying_suspect:
            self.suspects.extend(batch)
        else:
            killed = PageError(f"it crashed its worker or took over {MAX_SECONDS_PER_PAGE} s")
            for task, result in zip(batch, [killed] if done.exception() else done.result(), strict=True):
                if not task.result.done():
                    task.result.set_result(result)
        self.trying_suspect = False
        self.dispatch()

    def discard_executor(self) -> None:
        if self.executor:
            self.executor.shutdown(wait=True, kill_workers=bool(self.running))
            self.executor = None

    def close(self) -> None:
        for task in (*self.waiting, *self.suspects):
            task.result.cancel()
        self.waiting.clear()
        self.suspects.clear()
        for running in self.running:
            running.cancel()
        self.discard_executor()
        self.running.clear()


def map_in_workers[A, T](
    function: Callable[[A], T], items: Iterable[A], size: Callable[[A], int] = lambda _: 30_000
) -> Iterator[T | PageError]:
    """Results in order, for callers with no event loop. An item that fails gives its error."""
    pool, loop = WorkerPool(), asyncio.new_event_loop()
    window: deque[asyncio.Task[T | PageError]] = deque()

    async def attempt(item: A) -> T | PageError:
        try:
            return await pool.run(size(item), function, item)
        except PageError as error:
            return error

    try:
        for item in items:
            window.append(loop.create_task(attempt(item)))
            if len(window) > 4 * BATCH_TASKS * pool.processes:
                yield loop.run_until_complete(window.popleft())
        while window:
            yield loop.run_until_complete(window.popleft())
    finally:
        pool.close()
        for task in window:
            task.cancel()
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()
