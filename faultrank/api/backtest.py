"""`faultrank.backtest`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from faultrank.features.backtest.model import Backtest
from faultrank.features.backtest.run import run_backtest
from faultrank_extractor.errors import InputError


def backtest(
    path: Path | str = ".",
    *,
    tags: str | Sequence[str] = (),
    last: int | None = None,
    pre_releases: bool = False,
    **options: Any,
) -> Backtest:
    """Rank past releases as they were, and hold each ranking against the fixes that followed.

    The option `fixes` is "commits", "notes", or a file that lists them.
    """
    if last is not None and last < 1:
        raise InputError(f"last cannot be {last}: it is a number of releases")
    return run_backtest(path, options, tags, last, pre_releases)
