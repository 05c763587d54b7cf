"""An `Executor` whose workers are those of a Dask cluster."""

import logging
import os
import pickle
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from typing import Any

from faultrank_extractor.errors import InputError
from faultrank_extractor.running.cache import code_digest

_SECONDS_TO_CONNECT = 3
_SECONDS_TO_WAIT_FOR_A_WORKER = 3
_SECONDS_BETWEEN_CHECKS = 1
_MOST_TASKS_AT_ONCE = 512
_DASK_LOGS = ("distributed", "distributed.client")  # tracebacks of what we say in a line


class Cluster(Executor):
    """It answers any trouble with `BrokenExecutor`, on which the pool does the work itself.

    The workers must have our code, our versions of `packages`, and the `shared_paths`.
    """

    def __init__(
        self, address: str, packages: Sequence[str] = (), shared_paths: Sequence[str] = ()
    ) -> None:
        self.problem = ""  # why it stopped working, if it did
        self._address, self._packages = address, list(packages)
        self._software = _software(self._packages)
        self._is_closed = False
        self._client = _connect(address)
        self._log_levels = {log: log.level for log in map(logging.getLogger, _DASK_LOGS)}
        for log in self._log_levels:
            log.setLevel(logging.CRITICAL + 1)
        self._messengers = ThreadPoolExecutor(_MOST_TASKS_AT_ONCE)
        try:
            self.threads = self._check_workers(shared_paths)
        except BaseException:
            self.shutdown()
            raise

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # As bytes, since Dask would search the arguments for keys and tasks.
        return self._messengers.submit(self._call, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._is_closed = True
        with suppress(OSError):
            self._client.close(timeout=_SECONDS_TO_CONNECT)
        self._messengers.shutdown(cancel_futures=True)
        for log, level in self._log_levels.items():
            log.setLevel(level)

    def _check_workers(self, shared_paths: Sequence[str]) -> int:
        """Refuse a cluster that cannot do the work. Returns how many tasks it runs at once."""
        cluster = f"the cluster at {self._address}"
        try:
            if not (threads := self._count_threads()):
                raise InputError(f"{cluster} has no workers: run `dask worker {self._address}`")
            answers = self._client.run(_software, self._packages, on_error="return")
            for worker, theirs in sorted(answers.items()):
                if theirs != self._software:
                    has = theirs if isinstance(theirs, str) else "no faultrank that can do this"
                    raise InputError(f"worker {worker} has {has}; install ours, {self._software}")
            for path in shared_paths:
                if not all(self._client.run(os.path.exists, path).values()):
                    raise InputError(f"the workers of {cluster} must see the same {path} as we do")
        except OSError as error:
            raise InputError(f"lost {cluster}: {error}") from error
        return threads

    def _count_threads(self) -> int:
        with suppress(TimeoutError):  # workers may be starting, or restarting
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT_FOR_A_WORKER)
        return int(sum(self._client.nthreads().values()))

    def _call(self, task: bytes) -> Any:
        try:
            if not self.problem:
                return self._result_of(task)
        except Exception as error:  # if it is the task's own, it comes again when we run the task
            if not (self.problem or self._is_closed):
                cause = " ".join(str(error).split()).partition(". ")[0] or type(error).__name__
                self.problem = f"Went on without the cluster at {self._address}: {cause}"
        raise BrokenExecutor(self.problem)

    def _result_of(self, task: bytes) -> Any:
        # Not pure: libclang reads the disk, so equal arguments may give another result.
        future = self._client.submit(_run, self._packages, self._software, task, pure=False)
        while not (self.problem or self._is_closed):
            with suppress(TimeoutError):
                return pickle.loads(future.result(_SECONDS_BETWEEN_CHECKS))
            if not self._count_threads():  # Dask would wait for ever
                raise BrokenExecutor("it has no workers left")
        raise BrokenExecutor


def _connect(address: str) -> Any:
    if find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask: install faultrank with its [cluster] extra")
    distributed = import_module("distributed")

    # A release's facts are many megabytes, and are meant to travel with their task.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        with warnings.catch_warnings(action="ignore"):  # of versions, which we check ourselves
            return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except OSError as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    except Exception as error:  # each kind of address has its own
        raise InputError(f"cannot use the scheduler address {address!r}: {error}") from error


def _software(packages: list[str]) -> str:
    """All that a task's result depends on, besides its arguments."""
    ours = f"{_installed('faultrank')} (code {code_digest()})"
    return ", ".join([ours, *map(_installed, packages)])


def _installed(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:
        return f"no {package}"


def _run(packages: list[str], software: str, task: bytes) -> bytes:
    """A worker may have joined since they were checked, and its results would be cached."""
    if (ours := _software(packages)) != software:
        raise InputError(f"a worker has {ours}")
    function, args, kwargs = pickle.loads(task)
    return pickle.dumps(function(*args, **kwargs))
