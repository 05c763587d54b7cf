"""`faultrank.report`."""

import warnings
from pathlib import Path
from typing import Any

from faultrank.api import SourceWarning
from faultrank.reporting.build import RELEASES_SHOWN, build_report
from faultrank.reporting.model import Report
from faultrank_extractor.extraction import Problem


def report(
    path: Path | str = ".",
    *,
    rev: str | None = None,
    since: str | None = None,
    last: int = RELEASES_SHOWN,
    backtest: bool = False,
    **options: Any,
) -> Report:
    """Where the risk is and what changed, as data. Its `write` saves it in any format."""
    model, _ = build_report(path, rev, since, last, backtest, options)
    for file in model.unread:
        problem = Problem(file.path, file.reason, file.is_partly_read)
        warnings.warn(str(problem), SourceWarning, stacklevel=2)
    return model
