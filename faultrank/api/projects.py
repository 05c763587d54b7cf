"""The commands on a project, as functions. Options are theirs, spelled with underscores."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from faultrank.api.results import Report, as_frame, only, warn_of
from faultrank.features import copies as copying
from faultrank.features import explain as explaining
from faultrank.features import files as accounting
from faultrank.features import log as logging
from faultrank.features import metrics as measuring
from faultrank.features import trend as following
from faultrank.features.backtest import run as backtesting
from faultrank.features.backtest.model import Backtest
from faultrank.features.check import checking
from faultrank.features.diff import difference
from faultrank.features.plan import planning
from faultrank.features.plan.model import Plan
from faultrank.features.rank import groups, listing
from faultrank.features.report import build
from faultrank.features.report.past import RELEASES_SHOWN, Request
from faultrank.features.review import reviewing
from faultrank.features.review.model import Review
from faultrank.workspace.settings import FIX_RULE, PREDICTING
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Paths, ReleaseChoice

if TYPE_CHECKING:
    import pandas as pd

_RANKING = (*PREDICTING, "history", *FIX_RULE)
_FIXES = ("fixes", "fix_days", "notes")
_Tags = str | Sequence[str]


def metrics(
    path: Paths = ".",
    *,
    rev: str | None = None,
    releases: bool = False,
    tags: _Tags = (),
    last: int | None = None,
    pre_releases: bool = False,
    common: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """A row of metrics for each class under `path`, or for each row of another `level`.

    With `releases`, the rows of every release. `tags`, `last`, `pre_releases` and `common` choose.
    """
    choice = ReleaseChoice(tags, last, pre_releases)
    releases = releases or common or choice != ReleaseChoice()
    only(options, "level", "compile_commands")
    with Workspace(path, options, rev, in_history=releases) as workspace:
        if releases:
            series = measuring.release_metrics(workspace, choice, common)
            tables, notices = list(series.tables), series.notices
        else:
            measured = measuring.metrics(workspace)
            tables, notices = [measured.table], measured.notices
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return as_frame(columns, notices + workspace.outages)


def files(path: Paths = ".", *, rev: str | None = None, **options: Any) -> "pd.DataFrame":
    """A row for each source file under `path`, with its `status` and the `reason` for it."""
    with Workspace(path, only(options), rev) as workspace:
        listed = accounting.files(workspace)
    return as_frame(listed.table, listed.notices + workspace.outages)


def rank(
    path: Paths = ".",
    *,
    rev: str | None = None,
    budget: int | None = None,
    by: str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """The rows of `metrics`, riskiest first, with `rank`, `risk`, `flagged` and `reasons`.

    With a `budget` of lines of code, the rows most worth reading within it, best value first.
    With `by`, a row for each "folder" or "owner".
    """
    only(options, *_RANKING, "top", "compile_commands", "coverage")
    top = options.get("top")  # the project's own is meant for a screen
    with Workspace(path, options, rev) as workspace:
        result = (
            groups.rank_by(workspace, by, top, budget)
            if by
            else listing.rank(workspace, top, budget)
        )
    return as_frame(result.columns(), result.notices + workspace.outages)


def explain(
    name: str, path: Paths = ".", *, rev: str | None = None, **options: Any
) -> explaining.Explanation:
    """What lies behind the rank of the class, function or file called `name`."""
    only(options, *_RANKING, "compile_commands", "coverage")
    with Workspace(path, options, rev) as workspace:
        result = explaining.explain(workspace, name)
    warn_of(result.notices)
    return result.explanation


def plan(
    path: Paths = ".",
    *,
    rev: str | None = None,
    top: int = planning.TOP,
    since: str | date | None = None,
    coverage_then: Paths = (),
    **options: Any,
) -> Plan:
    """The few actions that buy most for the least work; with `since`, those of then, checked."""
    reports = [coverage_then] if isinstance(coverage_then, str | PathLike) else coverage_then
    with Workspace(path, only(options, *FIX_RULE, "coverage"), rev) as workspace:
        result = planning.plan(
            workspace, top, str(since) if since else None, list(map(str, reports))
        )
    warn_of(result.notices)
    return result.plan


def copies(
    path: Paths = ".", *, rev: str | None = None, top: int | None = None, **options: Any
) -> "pd.DataFrame":
    """A row for each function in each group of copies, the groups most worth merging first."""
    with Workspace(path, only(options), rev) as workspace:
        result = copying.copies(workspace, top)
    return as_frame(result.columns(), result.notices + workspace.outages)


def log(
    name: str | None = None,
    path: Paths = (),
    *,
    since: str | date | None = None,
    fixes: bool = False,
    rev: str | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """The project's commits, newest first, or those to the own code of the row called `name`."""
    name, path = logging.name_and_paths(name, path)
    with Workspace(path, only(options, "level", "top", *FIX_RULE), rev) as workspace:
        result = logging.log(workspace, name, str(since) if since else None, fixes)
    return as_frame(result.columns(options.get("top")), result.notices + workspace.outages)


def check(
    path: Paths | None = None,
    *,
    from_ref: str | None = None,
    to_ref: str | None = None,
    **options: Any,
) -> checking.Verdict:
    """Judge what is uncommitted or, given `from_ref`, what `to_ref` did since they parted."""
    only(options, "tolerance", "warn_only")
    with Workspace(path, options, in_history=bool(from_ref)) as workspace:
        verdict = checking.check(workspace, from_ref, to_ref)
    verdict.notes += map(str, workspace.outages)
    warn_of(verdict.notices)
    return verdict


def review(
    path: Paths | None = None,
    *,
    from_ref: str | None = None,
    to_ref: str | None = None,
    **options: Any,
) -> Review:
    """What to read first in this branch and its uncommitted work, and what it may lack."""
    with Workspace(
        path, only(options, "history", "coverage", *FIX_RULE), in_history=True
    ) as workspace:
        result = reviewing.review(workspace, from_ref, to_ref)
    result.notices.extend(workspace.outages)
    warn_of(result.notices)
    return result


def diff(old: str, new: str | None = None, path: Paths = ".", **options: Any) -> "pd.DataFrame":
    """A row for each class that changed between two revisions, or one and the working tree."""
    with Workspace(path, only(options, *_RANKING, "top"), in_history=True) as workspace:
        result = difference.diff(workspace, old, new)
    columns = result.comparison.limited(options.get("top")).columns()
    frame = as_frame(columns, result.notices + workspace.outages)
    figures = frame.loc[:, "old_rank":].columns.drop("why")
    return frame.astype(dict.fromkeys(figures, "Int64"))  # whole numbers, though some are missing


def trend(
    name: str | None = None,
    path: Paths = ".",
    *,
    tags: _Tags = (),
    last: int | None = None,
    pre_releases: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """A row for each release, with the project's figures or those of the class called `name`."""
    with Workspace(path, only(options, *PREDICTING), in_history=True) as workspace:
        result = following.trend(workspace, ReleaseChoice(tags, last, pre_releases), name)
    return as_frame(result.figures, result.notices + workspace.outages)


def backtest(
    path: Paths = ".",
    *,
    tags: _Tags = (),
    last: int | None = None,
    pre_releases: bool = False,
    **options: Any,
) -> Backtest:
    """Rank past releases as they were, and hold each ranking against the fixes that followed.

    The option `fixes` is "commits", "notes", or a file that lists them.
    """
    only(options, *_FIXES, *FIX_RULE, "history", "cutoff", "level")
    with Workspace(path, options, in_history=True) as workspace:
        result = backtesting.backtest(workspace, ReleaseChoice(tags, last, pre_releases))
    result.notices.extend(workspace.outages)
    return result


def report(
    path: Paths = ".",
    *,
    rev: str | None = None,
    since: str | None = None,
    tags: _Tags = (),
    last: int = RELEASES_SHOWN,
    pre_releases: bool = False,
    backtest: bool = False,
    names: bool = False,
    **options: Any,
) -> Report:
    """Where the risk is and what changed, as data. Its `write` saves it in any format."""
    request = Request(since, ReleaseChoice(tags, last, pre_releases), backtest, names)
    with Workspace(path, only(options, *_RANKING, *_FIXES, "top", "coverage"), rev) as workspace:
        result = build.report(workspace, request)
    warn_of(result.notices)
    return Report(**structs.asdict(result.report))
