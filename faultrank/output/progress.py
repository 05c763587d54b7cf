"""A progress bar for long work, drawn on a terminal only and without a thread (see pool.py)."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BEFORE_SHOWING = 0.4
_SECONDS_BETWEEN_DRAWS = 0.1
_CELLS = 30


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Gives a function to call with the work done and the total. The bar is erased at the end."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    next_draw = time.monotonic() + _SECONDS_BEFORE_SHOWING
    widest = 0

    def update(done: int, total: int) -> None:
        nonlocal next_draw, widest
        if time.monotonic() >= next_draw:
            next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS
            line = f"{label} [{'#' * (_CELLS * done // total):-<{_CELLS}}] {done:,}/{total:,}"
            widest = max(widest, len(line))
            print("\r" + line.ljust(widest), end="", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if widest:
            print("\r" + " " * widest, end="\r", file=sys.stderr, flush=True)
