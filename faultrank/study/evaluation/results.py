"""Every method on every dataset, as one DataFrame, and the views of it that compare fairly."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from faultrank.output.progress import progress_bar
from faultrank.study.evaluation.datasets import Dataset
from faultrank.study.evaluation.trial import Trial, run_trial
from faultrank.study.evaluation.variants import BASELINES, Variant
from faultrank_predictor.classifiers import SUPERVISED, stand_in_notes
from faultrank_predictor.errors import TableError
from faultrank_predictor.measures import LOWER_IS_BETTER, MEASURES

if TYPE_CHECKING:
    from faultrank_predictor.statistics.comparison import Comparison

# Starting workers takes seconds: about as long as this many trials without labels.
_TRIALS_WORTH_WORKERS = 400
_TRIALS_PER_CROSS_VALIDATION = 50


def evaluate_methods(
    datasets: list[Dataset],
    variants: list[Variant],
    folds: int,
    repeats: int | None,
    min_kappa: float | None,
    jobs: int | None,
) -> pd.DataFrame:
    """`jobs` of None means every core, if the work is worth it."""
    if folds < 2:
        raise TableError(f"cross-validation needs at least 2 folds, not {folds}")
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
    notes = stand_in_notes([name for v in variants for name in (v.predictor, v.classifier or "")])
    if min_kappa is not None:
        kappas = mean_measures(results)["kappa"]
        kept = kappas.index[(kappas > min_kappa) | kappas.index.isin(BASELINES)]
        notes.append(f"left out {len(kappas) - len(kept)} methods with kappa at most {min_kappa}")
        results = results[results["method"].isin(kept)].reset_index(drop=True)
    results.attrs["notes"] = notes
    return results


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


def compare_methods(results: pd.DataFrame, measure: str) -> "Comparison":
    from faultrank_predictor.statistics.comparison import compare

    scores = comparable(results, measure)
    higher_is_better = measure not in LOWER_IS_BETTER
    return compare(list(scores.columns), scores.to_numpy(), higher_is_better=higher_is_better)
