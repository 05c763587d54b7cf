"""An `Executor` of local processes that survives the death of any of them.

The standard library's workers share one pipe for their results, so its pool waits forever for a
worker that was killed while writing. Here each worker has a pipe of its own, which closes with it.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

_SAFE_PATH = "PYTHONSAFEPATH"
_STARTING = threading.Lock()


class Workers(Executor):
    def __init__(self, count: int, fork: bool) -> None:
        context: Any = multiprocessing.get_context("fork") if fork else _spawning_context()
        self._pipes: list[Connection] = []
        self._processes: list[multiprocessing.Process] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._messengers = ThreadPoolExecutor(count)  # its threads start later, after the forks
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            self._pipes.append(ours)
            inherited = self._pipes if fork else []
            process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)
            with theirs, nullcontext() if fork else _working_folder_off_the_path():
                process.start()
            self._processes.append(process)
            self._idle.put(ours)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._messengers.submit(self._call, (fn, args, kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._messengers.shutdown(cancel_futures=cancel_futures)
        for pipe in self._pipes:
            pipe.close()
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.join()

    def _call(self, task: object) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send(task)
            result, error = pipe.recv()
        except (EOFError, OSError) as cause:
            raise BrokenExecutor("a worker process died") from cause
        finally:
            self._idle.put(pipe)
        if error is not None:
            raise error
        return result


def _spawning_context() -> Any:
    # Unlike `spawn`, loky does not rerun the caller's script in each worker.
    from loky.backend import get_context

    return get_context("loky")


@contextmanager
def _working_folder_off_the_path() -> Iterator[None]:
    """Or a new Python would import the analysed project's modules in place of the standard ones.

    loky's own `env` would not reach the resource trackers that it starts beside a worker.
    """
    with _STARTING:
        callers = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            if callers is None:
                del os.environ[_SAFE_PATH]
            else:
                os.environ[_SAFE_PATH] = callers


def _serve(pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for parents_end in inherited:  # or the pipes would stay open after the parent has gone
        parents_end.close()
    with suppress(EOFError, OSError):
        while True:
            function, args, kwargs = pipe.recv()
            try:
                reply = (function(*args, **kwargs), None)
            except Exception as error:
                error.add_note(f"In a worker: {traceback.format_exc()}")
                pipe.send((None, error))
            else:
                pipe.send(reply)
