"""Running batches of work on all cores, or on any other `Executor`."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:  # it brings `logging`, which a run without workers is spared
    from concurrent.futures import Executor, Future

Label = TypeVar("Label")
Result = TypeVar("Result")
# The caller's own note of what the task is, which never travels, and the function's arguments.
Task = tuple[Label, tuple[Any, ...]]

# One process reads and stores for all the workers, and cannot keep more than this many busy.
_MAX_DEFAULT_WORKERS = 16
_TASKS_IN_FLIGHT_PER_WORKER = 3
# With fewer tasks than these, starting the workers costs more than it saves.
_TASKS_WORTH_A_FORK = 3
_TASKS_WORTH_A_SPAWN = 8


class Pool:
    """Starts its workers when a job first needs them. Given an executor, it uses that instead."""

    def __init__(self, jobs: int | None = None, executor: Executor | None = None) -> None:
        self._jobs = jobs or min(_usable_cores(), _MAX_DEFAULT_WORKERS)
        self._executor = executor
        self._owns_executor = executor is None
        # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise each
        # batch's arrays would come fresh from the kernel, at a page fault for every 4 kB.
        bytes(30 << 20)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End its own workers. A later job starts others."""
        if self._executor is not None and self._owns_executor:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def run(
        self, function: Callable[..., Result], tasks: Iterable[Task[Label]]
    ) -> Iterator[tuple[Label, Result]]:
        """Each task's label and result, in any order. Tasks are drawn only as there is room."""
        tasks = iter(tasks)
        if self._executor is None and self._jobs > 1:
            can_fork = _can_fork()
            enough = _TASKS_WORTH_A_FORK if can_fork else _TASKS_WORTH_A_SPAWN
            first = list(islice(tasks, enough))
            tasks = chain(first, tasks)
            if len(first) == enough:
                self._executor = _start_workers(self._jobs, can_fork)
        if self._executor is not None:
            unfinished = yield from self._farm_out(self._executor, function, tasks)
            tasks = chain(unfinished, tasks)
        for label, arguments in tasks:
            yield label, function(*arguments)

    def begin(self, function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Start one long task beside the caller. Calling what is returned waits for its result."""
        here = partial(function, *arguments)
        if self._executor is None and self._jobs > 1:
            self._executor = _start_workers(self._jobs, _can_fork())
        if self._executor is None:
            return here
        from concurrent.futures import BrokenExecutor

        try:
            future = self._executor.submit(function, *arguments)
        except BrokenExecutor:
            return here

        def result() -> Result:
            try:
                return future.result()
            except BrokenExecutor:
                return here()

        return result

    @property
    def jobs(self) -> int:
        return self._jobs

    def _farm_out(
        self, executor: Executor, function: Callable[..., Result], tasks: Iterator[Task[Label]]
    ) -> Generator[tuple[Label, Result], None, list[Task[Label]]]:
        """Yields results until a worker dies, and then returns the tasks that were lost."""
        from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait

        running: dict[Future[Result], Task[Label]] = {}
        unsent: list[Task[Label]] = []
        try:
            while True:
                for task in islice(tasks, self._jobs * _TASKS_IN_FLIGHT_PER_WORKER - len(running)):
                    unsent.append(task)
                    running[executor.submit(function, *task[1])] = task
                    unsent.clear()
                if not running:
                    return []
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    yield running.pop(future)[0], result
        except BrokenExecutor:
            return [*running.values(), *unsent]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    # Another thread may hold a lock as we fork, and macOS's own libraries start threads.
    return sys.platform == "linux" and threading.active_count() == 1


def _start_workers(count: int, can_fork: bool) -> Executor | None:
    import multiprocessing

    from faultrank_extractor.running.workers import Workers

    if multiprocessing.current_process().daemon:  # it may not have children
        return None
    try:
        return Workers(count, can_fork)
    except OSError:  # the system has no room for more processes
        return None
