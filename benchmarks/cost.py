"""What a whole process costs. Linux only."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import click

FAULTRANK = [sys.executable, "-m", "faultrank"]
_SECONDS_BETWEEN_SAMPLES = 0.05


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak, over all of its processes together

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU, {self.megabytes:,.0f} MB"


def run(command: list[str], cache: Path, accepted: tuple[int, ...] = (0,)) -> Cost:
    variables = os.environ | {"FAULTRANK_CACHE_DIR": str(cache)}
    ended, samples = Event(), [0]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )

    def sample() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            samples.append(_resident_bytes(process.pid))

    Thread(target=sample, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    ended.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in accepted:
        raise click.ClickException(f"exit {process.returncode} from: {' '.join(command)}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(samples) / 1e6)


def _resident_bytes(pid: int, parents_sizes: str = "") -> int:
    """Of a process and its descendants, git included. Shared pages count in each."""
    with suppress(OSError):  # it may just have ended
        sizes = Path(f"/proc/{pid}/statm").read_text()
        if sizes == parents_sizes:  # between `vfork` and `exec`, it has no memory of its own
            return 0
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for listed in lists for child in listed.read_text().split()]
        own = int(sizes.split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return own + sum(_resident_bytes(child, sizes) for child in children)
    return 0
