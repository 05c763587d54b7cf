"""Whether a line, or a curved surface, parts a table's defective rows from its clean ones."""

from typing import Any

from scipy.stats import mannwhitneyu

from faultrank.study.evaluation.datasets import Dataset
from faultrank_predictor.arrays import Floats
from faultrank_predictor.classifiers import learner_for
from faultrank_predictor.measures import auc
from faultrank_predictor.supervised import held_out


def projections(dataset: Dataset, folds: int) -> dict[str, Floats]:
    """Each row's place on discriminants that were fitted without it.

    A kernel discriminant can part any rows that it was fitted on, even with shuffled labels.
    """
    return {
        name: next(held_out(learner_for(method), dataset.X, dataset.labels, folds))[0]
        for name, method in (("lda", "ldc"), ("kda", "kdc"))
    }


def separation(dataset: Dataset, projected: dict[str, Floats]) -> dict[str, list[Any]]:
    """How well each projection, and size alone, parts the rows."""
    views = projected | ({} if dataset.size is None else {"size": dataset.size})
    labels = dataset.labels
    return {
        "projection": list(views),
        "auc": [auc(labels, scores) for scores in views.values()],
        "mann_whitney_p": [
            float(mannwhitneyu(scores[labels], scores[~labels]).pvalue) for scores in views.values()
        ],
    }
