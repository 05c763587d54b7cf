"""Running batches of work on all cores, or on any other `Executor`."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import chain, islice
from typing import Any, Self, TypeVar

Label = TypeVar("Label")
Result = TypeVar("Result")
# The caller's own note of what the task is, which never travels, and the function's arguments.
Task = tuple[Label, tuple[Any, ...]]

# One process reads and stores for all the workers, and cannot keep more than this many busy.
_MAX_DEFAULT_WORKERS = 16
_TASKS_IN_FLIGHT_PER_WORKER = 3
# With fewer tasks than these, starting the workers costs more than it saves.
_TASKS_WORTH_A_FORK = 3
_TASKS_WORTH_A_SPAWN = 16


class Pool:
    """Starts its workers when a job first needs them. Given an executor, it uses that instead."""

    def __init__(self, jobs: int | None = None, executor: Executor | None = None) -> None:
        self._jobs = jobs or min(_usable_cores(), _MAX_DEFAULT_WORKERS)
        self._executor = executor
        self._owns_executor = executor is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._executor is not None and self._owns_executor:
            self._executor.shutdown()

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

    def _farm_out(
        self, executor: Executor, function: Callable[..., Result], tasks: Iterator[Task[Label]]
    ) -> Generator[tuple[Label, Result], None, list[Task[Label]]]:
        """Yields results until a worker dies, and then returns the tasks that were lost."""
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

    if multiprocessing.current_process().daemon:  # it may not have children
        return None
    executor: Executor
    try:
        if can_fork:
            from concurrent.futures import ProcessPoolExecutor

            context = multiprocessing.get_context("fork")
            executor = ProcessPoolExecutor(count, context, _prepare_worker)
        else:
            # Unlike `spawn`, loky does not rerun the caller's script in each worker.
            import loky

            executor = loky.ProcessPoolExecutor(count, initializer=_prepare_worker)
    except (OSError, NotImplementedError):  # some containers have no semaphores
        return None
    return executor


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_when_orphaned, args=(os.getppid(),), daemon=True).start()


def _exit_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
