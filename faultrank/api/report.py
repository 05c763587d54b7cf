"""`faultrank.report`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from faultrank.api.results import warn_of
from faultrank.features.report.build import build_report
from faultrank.features.report.model import Report
from faultrank.features.report.request import RELEASES_SHOWN, Request
from faultrank_extractor.project.assembly import Problem


def report(
    path: Path | str = ".",
    *,
    rev: str | None = None,
    since: str | None = None,
    tags: str | Sequence[str] = (),
    last: int = RELEASES_SHOWN,
    pre_releases: bool = False,
    backtest: bool = False,
    **options: Any,
) -> Report:
    """Where the risk is and what changed, as data. Its `write` saves it in any format."""
    request = Request(rev, since, tags, last, pre_releases, backtest)
    model, _ = build_report(path, request, options)
    warn_of(Problem(file.path, file.reason, file.is_partly_read) for file in model.unread)
    return model
