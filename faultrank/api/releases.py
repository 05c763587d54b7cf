"""`diff`, `trend` and `metrics --releases` as functions."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from faultrank.api.results import as_frame, warn_of
from faultrank.features.diff.revisions import compare_revisions
from faultrank.features.metrics import release_tables
from faultrank.features.trend import Trend
from faultrank.workspace.survey import open_survey
from faultrank_extractor.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def release_metrics(
    path: Path | str,
    rev: str | None,
    *,
    tags: Sequence[str] = (),
    last: int | None = None,
    pre_releases: bool = False,
    common: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """The rows of `metrics` at every release, oldest first, with a `release` column."""
    if rev is not None:
        raise InputError("give `rev` or `releases`, not both")
    with open_survey(path, options, tags, last, pre_releases) as survey:
        tables = list(release_tables(survey, common))
    warn_of(survey.problems())
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return as_frame(columns, survey.notes())


def diff(
    old: str, new: str | None = None, path: Path | str = ".", **options: Any
) -> "pd.DataFrame":
    """A row for each class that changed between two revisions, or one and the working tree."""
    difference = compare_revisions(path, old, new, options)
    warn_of(difference.problems)
    frame = as_frame(difference.comparison.columns(), difference.notes)
    figures = frame.loc[:, "old_rank":].columns
    return frame.astype(dict.fromkeys(figures, "Int64"))  # whole numbers, though some are missing


def trend(
    name: str | None = None,
    path: Path | str = ".",
    *,
    tags: Sequence[str] = (),
    last: int | None = None,
    pre_releases: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """A row for each release, with the project's figures or those of the class called `name`."""
    with open_survey(path, options, tags, last, pre_releases) as survey:
        model = Trend(survey.level)
        model.add_releases(survey)
    warn_of(survey.problems())
    figures = model.project_figures() if name is None else model.row_figures(model.find(name))
    return as_frame(figures, survey.notes())
