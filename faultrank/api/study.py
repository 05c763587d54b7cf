"""`faultrank.predict`, `faultrank.evaluate`, `faultrank.compare` and `faultrank.separability`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from faultrank.study.evaluation.results import compare_methods, evaluate_tables
from faultrank.study.evaluation.variants import choose_variants
from faultrank.study.prediction import rank_table
from faultrank.study.separability import project_table
from faultrank.study.tables.reading import Source
from faultrank.study.tables.roles import Choices
from faultrank_predictor.statistics.comparison import Comparison
from faultrank_predictor.supervised import FOLDS


def predict(
    table: Source,
    predictor: str | None = None,
    *,
    cutoff: int = 50,
    classifier: Any = None,
    train: "Source | None" = None,
    **columns: Any,
) -> pd.DataFrame:
    """The rows of a file or DataFrame, in their order, with `rank`, `risk` and `flagged`.

    `columns` takes the command's options for tables: `names`, `metrics`, `ignore`, `label`, `size`,
    `defective`, `decimal` and `sheet`. `attrs["notes"]` says what was taken as what.
    """
    ranked = rank_table(table, _choices(columns), predictor, cutoff, classifier, train)
    result = pd.DataFrame(ranked.columns())
    if isinstance(table, pd.DataFrame):
        result.index = table.index[[row - 1 for row in ranked.table.sheet.lines]]
        result = result.drop(columns=[name for name in result if name in table.index.names])
    result.attrs["notes"] = ranked.notes
    return result


def evaluate(
    tables: "Source | Iterable[Source] | Mapping[str, Source]",
    methods: str | Iterable[str] = "unsupervised",
    *,
    cutoffs: str | int | Iterable[int] = 50,
    classifiers: str | Iterable[str] = "logistic",
    folds: int = FOLDS,
    repeats: int | None = None,
    min_kappa: float | None = None,
    jobs: int | None = 1,
    **columns: Any,
) -> pd.DataFrame:
    """A row of measures for each labelled table and method. `columns` is as for `predict`."""
    if isinstance(tables, str | os.PathLike | pd.DataFrame):
        tables = [tables]
    variants = choose_variants(_listed(methods), _listed(cutoffs), _listed(classifiers))
    named = tables.items() if isinstance(tables, Mapping) else [(None, table) for table in tables]
    choices = _choices(columns)
    return evaluate_tables(list(named), choices, variants, folds, repeats, min_kappa, jobs)


def compare(results: pd.DataFrame, measure: str = "auc") -> Comparison:
    """Tests whether the methods in a result of `evaluate` differ on `measure`."""
    return compare_methods(results, measure)


def separability(table: Source, *, folds: int = FOLDS, **columns: Any) -> pd.DataFrame:
    """Each labelled row's held-out projections. `attrs["summary"]` has the AUC of each."""
    projected = project_table(table, _choices(columns), folds)
    result = pd.DataFrame(projected.rows())
    result.attrs.update(summary=projected.summary(), notes=projected.notes)
    return result


def _choices(columns: dict[str, Any]) -> Choices:
    for key in ("names", "metrics", "ignore"):
        columns[key] = _listed(() if columns.get(key) is None else columns[key])
    return Choices(**columns)


def _listed(given: str | int | Iterable[object]) -> list[str]:
    return [str(given)] if isinstance(given, str | int) else [str(item) for item in given]
