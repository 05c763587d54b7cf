"""Every method on every dataset, as one DataFrame, and the views of it that compare fairly."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from faultrank.output.progress import progress_bar
from faultrank.study.evaluation.datasets import Dataset, load_datasets
from faultrank.study.evaluation.trial import Trial, run_trial
from faultrank.study.evaluation.variants import BASELINES, RECORDED, Variant
from faultrank.study.tables.reading import Source
from faultrank.study.tables.roles import Choices
from faultrank.wording import listed
from faultrank_predictor.classifiers import SUPERVISED, stand_in_notes
from faultrank_predictor.errors import TableError
from faultrank_predictor.measures import LOWER_IS_BETTER, MEASURES
from faultrank_predictor.supervised import check_folds

if TYPE_CHECKING:
    from faultrank_predictor.statistics.comparison import Comparison

# Starting workers takes seconds: about as long as this many trials without labels.
_TRIALS_WORTH_WORKERS = 400
_TRIALS_PER_CROSS_VALIDATION = 50


def evaluate_tables(
    sources: Sequence[tuple[str | None, Source]],
    choices: Choices,
    variants: list[Variant],
    folds: int,
    repeats: int | None,
    min_kappa: float | None,
    jobs: int | None,
) -> pd.DataFrame:
    """`jobs` of None means every core, if the work is worth it."""
    check_folds(folds)
    datasets, notes = load_datasets(sources, choices)
    notes += _check_recorded(datasets, variants)
    pairs = list(product(datasets, variants))
    work = sum(_TRIALS_PER_CROSS_VALIDATION if v.predictor in SUPERVISED else 1 for _, v in pairs)
    workers = Parallel(jobs or (-1 if work > _TRIALS_WORTH_WORKERS else 1), return_as="generator")
    trials = workers(delayed(run_trial)(*pair, folds, repeats) for pair in pairs)
    rows = []
    with progress_bar("Evaluating") as show_progress:
        for trial, (dataset, variant) in zip(trials, pairs, strict=True):
            rows.append(_row(dataset, variant, trial))
            if show_progress:
                show_progress(len(rows), len(pairs))
    results = pd.DataFrame(rows).astype({"cutoff": "Int64"})
    notes += stand_in_notes([name for v in variants for name in (v.predictor, v.classifier or "")])
    if min_kappa is not None:
        kappas = mean_measures(results)["kappa"]
        kept = kappas.index[(kappas > min_kappa) | kappas.index.isin(BASELINES)]
        notes.append(f"left out {len(kappas) - len(kept)} methods with kappa at most {min_kappa}")
        results = results[results["method"].isin(kept)].reset_index(drop=True)
    results.attrs["notes"] = notes
    return results


def _check_recorded(datasets: list[Dataset], variants: list[Variant]) -> list[str]:
    """Refuses an order that no table records, and points to those that were not asked for."""
    found = [name for name in RECORDED if any(name in dataset.orders for dataset in datasets)]
    asked = [variant.predictor for variant in variants if variant.predictor in RECORDED]
    for name in asked:
        if name not in found:
            raise TableError(f"{name} needs {RECORDED[name]}")
    hint = f"to judge the order that `rank` gave, add --methods {','.join(found)}"
    return [hint] if found and not asked else []


def _row(dataset: Dataset, variant: Variant, trial: Trial) -> dict[str, object]:
    return {
        "dataset": dataset.name,
        "method": variant.name,
        "predictor": variant.predictor,
        "cutoff": variant.cutoff,
        "classifier": variant.classifier or "",
        **{name: trial.measures.get(name, np.nan) for name in MEASURES},
        "selected": trial.selected,
        "note": trial.note,
        "baseline": int(variant.is_baseline),
        "project": dataset.project,
    }


def by_dataset(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Datasets by methods, each in the order it was given."""
    if measure not in MEASURES:
        raise TableError(f"unknown measure {measure!r}: choose from {', '.join(MEASURES)}")
    table = results.pivot(index="dataset", columns="method", values=measure)
    return table.reindex(index=results["dataset"].unique(), columns=results["method"].unique())


def comparable(results: pd.DataFrame, measure: str = "auc") -> pd.DataFrame:
    """`by_dataset`, less the methods that never ran and the datasets where another did not."""
    return by_dataset(results, measure).dropna(axis="columns", how="all").dropna()


def mean_measures(results: pd.DataFrame) -> pd.DataFrame:
    """Methods by measures. Every mean is over the same datasets."""
    shared = results[results["dataset"].isin(comparable(results).index)]
    return shared.groupby("method")[list(MEASURES)].mean().reindex(results["method"].unique())


def tested_scores(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """`comparable`, for the methods that were asked for. A lone method is set against size.

    A baseline that always comes last would make methods that tie seem to differ.
    """
    is_added = results.get("baseline", results["method"] == "flag-all").astype(bool)
    scores = comparable(results[~is_added], measure)
    if len(scores.columns) < 2:
        return comparable(results[~is_added | (results["method"] == "size")], measure)
    return scores


def compare_methods(results: pd.DataFrame, measure: str) -> "Comparison":
    from faultrank_predictor.statistics.comparison import compare

    scores = tested_scores(results, measure)
    higher_is_better = measure not in LOWER_IS_BETTER
    tests = compare(list(scores.columns), scores.to_numpy(), higher_is_better=higher_is_better)
    tables = results[results["dataset"].isin(scores.index)].drop_duplicates("dataset")
    counts = Counter(tables.get("project", ()))
    if related := [f"{count} of {project}" for project, count in counts.items() if count > 1]:
        caution = (
            f"{'The' if len(counts) == 1 else 'Some'} tables are releases of one project "
            f"({listed(related, 3)}). The tests take them as independent, so p may be too small."
        )
        return replace(tests, cautions=(*tests.cautions, caution))
    return tests
