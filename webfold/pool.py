"""Worker processes for parsing and converting. A worker that dies or hangs costs one page."""

import asyncio
import contextlib
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from typing import Any, NamedTuple

from webfold import worker
from webfold.errors import PageError
from webfold.limits import MAX_SECONDS_PER_PAGE
from webfold.memory import return_memory
from webfold.packing import unpacked_size

# Past this many, the main process cannot feed them, and each costs memory.
MAX_PROCESSES = 6
# Starting the workers costs about as much as handling this much HTML here.
INLINE_BYTES = 600_000
LEAST_TASK_BYTES = 4_000
BATCH_TASKS, BATCH_BYTES = 24, 600_000
# A page's tree takes up to 25 times its size, so pages larger than this take turns.
HEAVY_BYTES = 3_000_000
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
        self.executor: Executor | None = None
        self.kill_workers: Callable[[], None] = lambda: None
        self.heavy_turn = asyncio.Lock()
        self.inline_budget = INLINE_BYTES
        self.waiting: deque[Task] = deque()
        self.suspects: deque[Task] = deque()
        self.running: set[asyncio.Future[Any]] = set()
        self.trying_suspect = False
        self.timer: asyncio.TimerHandle | None = None

    def fork(self) -> None:
        """Make workers at almost no cost, as copies of this process with the converter loaded.

        Only for a process that exists for the run, before it opens the store.
        """
        # A copy would hold for ever the locks of another thread, and macOS's own libraries start threads.
        if sys.platform != "linux" or threading.active_count() > 1:
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        worker.preload()
        # With no shared memory or no processes to spare, a small job still runs here.
        with contextlib.suppress(OSError, NotImplementedError):
            forked = ProcessPoolExecutor(self.processes, get_context("fork"), worker.prepare, (os.getpid(),))
            forked.submit(worker.run_batch, [])
            self.executor, self.kill_workers, self.inline_budget = forked, forked.kill_workers, 0

    def start(self) -> Executor:
        """Start the workers now. These are new interpreters, which is safe inside any program."""
        self.inline_budget = 0
        if self.executor is None:
            from loky import ProcessPoolExecutor

            spawned = ProcessPoolExecutor(self.processes, initializer=worker.prepare, initargs=(os.getpid(),))
            spawned.submit(worker.run_batch, [])
            self.executor, self.kill_workers = spawned, partial(spawned.shutdown, kill_workers=True)
        return self.executor

    async def run[T](self, size: int, function: Callable[..., T], *arguments: object) -> T:
        """Call the function on a page of about `size` bytes. Whatever goes wrong is a PageError."""
        self.inline_budget -= max(size, LEAST_TASK_BYTES)
        if self.inline_budget > 0:
            result = worker.attempt((function, arguments))
        elif size < HEAVY_BYTES:
            result = await self.enqueue((function, arguments), size)
        else:
            async with self.heavy_turn:
                return_memory()
                result = await self.enqueue((function, arguments), size)
        if isinstance(result, PageError):
            raise result
        return result  # type: ignore[no-any-return]

    def enqueue(self, call: worker.Call, size: int) -> asyncio.Future[Any]:
        self.waiting.append(task := Task(call, size, asyncio.get_running_loop().create_future()))
        self.dispatch()
        return task.result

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
        call = partial(worker.run_batch, [task.call for task in batch], batch[-1].size > 2 * BATCH_BYTES)
        try:
            future = self.start().submit(call)
        except BrokenExecutor:
            self.discard_executor()
            future = self.start().submit(call)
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
            if self.running:
                self.kill_workers()
            self.executor.shutdown()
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
