"""The one thread that does a server's work, so that its event loop is always free to listen."""

import asyncio
import gc
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from faultrank.workspace.fresh import Fresh

Result = TypeVar("Result")

_QUIET_SECONDS = 5


class Worker:
    """It looks after the `projects`, which only its jobs may use."""

    def __init__(self, projects: Callable[[], Iterable[Fresh]]) -> None:
        self._projects = projects
        self._thread = ThreadPoolExecutor(1)
        self._pause: asyncio.TimerHandle | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.submit(self._close)
        self._thread.shutdown()

    async def run(self, job: Callable[[], Result]) -> Result:
        try:
            return await self.glance(job)
        finally:
            # What is new is quick to sweep. The whole heap waits for a pause.
            self._thread.submit(gc.collect, 1)
            if self._pause:
                self._pause.cancel()
            later = asyncio.get_running_loop().call_later
            self._pause = later(_QUIET_SECONDS, self._thread.submit, self._rest)

    async def glance(self, job: Callable[[], Result]) -> Result:
        """For a job that leaves nothing to tidy."""
        return await asyncio.wrap_future(self._thread.submit(job))

    def _rest(self) -> None:
        for project in self._projects():
            project.rest()
        gc.collect()

    def _close(self) -> None:
        for project in self._projects():
            project.close()
