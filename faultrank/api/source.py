"""`metrics`, `rank`, `explain` and `check`. Options are the settings, spelled with underscores."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultrank.api.results import as_frame, warn_of
from faultrank.features.check.checking import Verdict, check_change
from faultrank.features.explain import Explanation, explain_name
from faultrank.features.rank.budget import rows_to_review
from faultrank.features.rank.ranking import rank_project
from faultrank.workspace.analysis import Analysis, analyse

if TYPE_CHECKING:
    import pandas as pd


def metrics(
    path: Path | str = ".", *, rev: str | None = None, releases: bool = False, **options: Any
) -> "pd.DataFrame":
    """A row of metrics for each class under `path`, or for each row of another `level`.

    With `releases`, the rows of every release. `tags`, `last`, `pre_releases` and `common` choose.
    """
    if releases or options.keys() & {"tags", "last", "pre_releases", "common"}:
        from faultrank.api.releases import release_metrics

        return release_metrics(path, rev, **options)
    analysis = _analyse(path, rev, options, for_ranking=False)
    return as_frame(
        analysis.project.table(analysis.settings.chosen_level or "class"), analysis.notes()
    )


def rank(
    path: Path | str = ".", *, rev: str | None = None, budget: int | None = None, **options: Any
) -> "pd.DataFrame":
    """The rows of `metrics`, riskiest first, with `rank`, `risk`, `flagged` and `reasons`.

    With a `budget` of lines of code, the rows most worth reading within it, best value first.
    """
    analysis = _analyse(path, rev, options, for_ranking=True)
    ranking = rank_project(analysis)
    rows = (
        ranking.top(None) if budget is None else rows_to_review(ranking, analysis.settings, budget)
    )
    rows = rows[: options.get("top") or None]  # the project's own `top` is meant for a screen
    return as_frame(ranking.columns(rows), analysis.notes() + ranking.notes)


def explain(
    name: str, path: Path | str = ".", *, rev: str | None = None, **options: Any
) -> Explanation:
    """What lies behind the rank of the class, function or file called `name`."""
    return explain_name(_analyse(path, rev, options, for_ranking=True), name)[0]


def check(
    path: Path | str | None = None,
    *,
    from_ref: str | None = None,
    to_ref: str | None = None,
    **options: Any,
) -> Verdict:
    """Judge what is staged or, given `from_ref`, what `to_ref` did since they parted."""
    verdict = check_change(path, from_ref, to_ref, options)
    warn_of(verdict.problems)
    return verdict


def _analyse(
    path: Path | str, rev: str | None, options: Mapping[str, Any], *, for_ranking: bool
) -> Analysis:
    analysis = analyse(path, rev, options, for_ranking=for_ranking)
    warn_of(analysis.problems, stacklevel=2)
    return analysis
