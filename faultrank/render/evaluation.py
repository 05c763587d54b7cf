"""An evaluation in words and small tables, and its tests as data."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from faultrank.output import terminal
from faultrank.study.evaluation.results import (
    by_dataset,
    comparable,
    compare_methods,
    mean_measures,
    tested_scores,
)
from faultrank.study.evaluation.variants import RECORDED
from faultrank_predictor.classifiers import SUPERVISED

if TYPE_CHECKING:
    from faultrank_predictor.statistics.comparison import Comparison

TITLES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "accuracy": "accuracy",
    "false_alarms": "false alarms",
    "auc": "AUC",
    "kappa": "kappa",
    "mcc": "MCC",
    "recall_at_20": "recall@20%",
}
_MOST_SELECTED = 4


def summary_lines(results: pd.DataFrame, measure: str) -> list[str]:
    sections = [_means(results)]
    if results["dataset"].nunique() > 1:
        sections.append(_by_dataset(results, measure))
    if results["selected"].ne("").any():
        sections.append(_selections(results))
    if min(tested_scores(results, measure).shape) >= 2:
        sections.append(_tests(results, measure))
    if results["note"].ne("").any():
        sections.append(_notes(results))
    return [line for section in sections for line in (*section, "")][:-1]


def result_columns(results: pd.DataFrame) -> dict[str, Any]:
    cutoffs = [int(cutoff) or None for cutoff in results["cutoff"].fillna(0)]
    return {name: results[name].to_numpy() for name in results.columns} | {"cutoff": cutoffs}


def tests_as_data(tests: "Comparison", measure: str) -> dict[str, Any]:
    """Everything in `tests`, for JSON."""
    matrices = ("p_raw", "p_corrected", "p_nemenyi", "p_mann_whitney")
    return {
        "measure": measure,
        "datasets": len(tests.scores),
        "friedman": {"chi2": tests.friedman_chi2, "p": tests.friedman_p},
        "iman_davenport": {"f": tests.iman_davenport_f, "p": tests.iman_davenport_p},
        "critical_difference": tests.critical_difference,
        "correction": tests.correction,
        "methods": [
            {
                "method": method,
                "mean": float(tests.scores[:, at].mean()),
                "mean_rank": float(tests.mean_ranks[at]),
                "scott_knott_group": int(tests.scott_knott_groups[at]),
            }
            for at, method in enumerate(tests.methods)
        ],
        "pairs": [
            {"a": tests.methods[a], "b": tests.methods[b]}
            | {name: float(getattr(tests, name)[a, b]) for name in matrices}
            for a, b in combinations(range(len(tests.methods)), 2)
        ],
        "wilcoxon_p": tests.wilcoxon_p,
        "cautions": tests.cautions,
    }


def _means(results: pd.DataFrame) -> Iterator[str]:
    shared, total = len(comparable(results)), results["dataset"].nunique()
    if total == 1:
        yield terminal.heading(f"{results['dataset'].iloc[0]}, against its real labels")
    else:
        which = f"{total} tables" if shared == total else f"the {shared} tables all methods ran on"
        yield terminal.heading(f"Means over {which}, against their real labels")
    means = mean_measures(results)
    yield from _grid("method", list(means.index), {TITLES[m]: _fixed(means[m]) for m in TITLES})
    yield terminal.dim(
        "recall@20% is the share of defective rows within the riskiest 20% of lines."
    )
    if few := [name for name in ("consensus", *RECORDED) if name in results["predictor"].values]:
        who = f"{', '.join(few)} {'flag' if few[1:] else 'flags'}"
        yield terminal.dim(f"{who} a tenth of the rows and most others half: compare AUC.")
    if results["predictor"].isin(SUPERVISED).any():
        yield terminal.dim("Methods that learn from labels are measured on held-out folds.")


def _by_dataset(results: pd.DataFrame, measure: str) -> Iterator[str]:
    table = by_dataset(results, measure)
    yield terminal.heading(f"{TITLES[measure]} by table")
    room = terminal.LINE_WIDTH - max(map(len, ("table", *table.index)))
    block: dict[str, list[str]] = {}
    for method in map(str, table.columns):
        if block and sum(max(len(name), 6) + 2 for name in (*block, method)) > room:
            yield from (*_grid("table", list(table.index), block), "")
            block = {}
        block[method] = _fixed(table[method])
    yield from _grid("table", list(table.index), block)


def _selections(results: pd.DataFrame) -> Iterator[str]:
    is_single = results["dataset"].nunique() == 1
    yield terminal.heading("Metrics selected" + ("" if is_single else ", and in how many tables"))
    # The choice is made before the classifier sees anything, so it is the same for all of them.
    chosen = results[results["selected"].ne("")].drop_duplicates(["dataset", "predictor", "cutoff"])
    rows = []
    for (predictor, cutoff), trials in chosen.groupby(["predictor", "cutoff"]):
        counts = Counter(name for names in trials["selected"] for name in names.split(", "))
        listed = [f"{name} {count}" for name, count in counts.most_common(_MOST_SELECTED)]
        listed += [f"and {len(counts) - len(listed)} more"] * (len(counts) > len(listed))
        rows.append((f"{predictor}@{cutoff}", ", ".join(counts if is_single else listed)))
    yield from terminal.align(rows)


def _tests(results: pd.DataFrame, measure: str) -> Iterator[str]:
    tests = compare_methods(results, measure)
    yield terminal.heading(f"Differences in {TITLES[measure]} over {len(tests.scores)} tables")
    yield from _many_methods(tests) if tests.wilcoxon_p is None else _two_methods(tests)
    beside = by_dataset(results, measure).loc[tested_scores(results, measure).index]
    beside = beside.drop(columns=list(tests.methods)).dropna(axis="columns")
    if means := [f"{method} {mean:.3f}" for method, mean in beside.mean().items()]:
        yield f"Baselines, outside the test: {', '.join(means)}"
    for caution in tests.cautions:
        yield from textwrap.wrap(terminal.safe(caution), terminal.LINE_WIDTH)


def _two_methods(tests: "Comparison") -> Iterator[str]:
    yield f"Wilcoxon signed-rank test, paired by table: p = {tests.wilcoxon_p:.3g}"
    columns = {
        "mean": _fixed(tests.scores.mean(axis=0)),
        "mean rank": [f"{rank:.2f}" for rank in tests.mean_ranks],
    }
    yield from _grid("method", list(tests.methods), columns)


def _many_methods(tests: "Comparison") -> Iterator[str]:
    yield (
        f"Friedman chi-square {tests.friedman_chi2:.3f} (p = {tests.friedman_p:.3g}); "
        f"Iman-Davenport F {tests.iman_davenport_f:.3f} (p = {tests.iman_davenport_p:.3g})"
    )
    yield f"Nemenyi's critical difference in mean rank, at 0.05: {tests.critical_difference:.3f}"
    order = np.argsort(tests.mean_ranks, kind="stable")
    against = tests.methods.index("size") if "size" in tests.methods else order[0]
    baseline = tests.methods[against]
    p_values = {
        "Nemenyi": tests.p_nemenyi,
        tests.correction: tests.p_corrected,
        "Mann-Whitney": tests.p_mann_whitney,
    }
    columns = {
        "mean": _fixed(tests.scores.mean(axis=0)[order]),
        "mean rank": [f"{rank:.2f}" for rank in tests.mean_ranks[order]],
        "Scott-Knott group": list(map(str, tests.scott_knott_groups[order])),
    } | {
        name: ["-" if at == against else _p_value(matrix[at, against]) for at in order]
        for name, matrix in p_values.items()
    }
    yield from _grid("method", [tests.methods[at] for at in order], columns)
    yield terminal.dim(f"The last three columns are p-values of the difference from {baseline}.")
    if tests.correction == "Holm":
        yield terminal.dim("Holm's correction replaces Bergmann-Hommel's above ten methods.")


def _notes(results: pd.DataFrame) -> Iterator[str]:
    yield terminal.heading("Notes")
    for note, trials in results[results["note"].ne("")].groupby("note", sort=False):
        where = [f"{row.method} on {row.dataset}" for row in trials.head(3).itertuples()]
        where += [f"{len(trials) - len(where)} more"] * (len(trials) > len(where))
        text = terminal.safe(f"{note} ({', '.join(where)})")
        yield from textwrap.wrap(text, terminal.LINE_WIDTH, subsequent_indent="  ")


def _grid(corner: str, labels: list[str], columns: Mapping[str, list[str]]) -> list[str]:
    rows = [(corner, *columns), *zip(labels, *columns.values(), strict=True)]
    return terminal.align(rows, right=range(1, len(columns) + 1))


def _fixed(values: Any) -> list[str]:
    return ["-" if value != value else f"{value:.3f}" for value in values]


def _p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
