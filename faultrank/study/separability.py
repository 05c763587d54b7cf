"""Whether a line, or a curved surface, parts a table's defective rows from its clean ones."""

from dataclasses import dataclass
from typing import Any

from scipy.stats import mannwhitneyu

from faultrank.study.evaluation.datasets import Dataset, load_datasets
from faultrank.study.tables.reading import Source
from faultrank.study.tables.roles import Choices
from faultrank.study.tables.table import about
from faultrank_predictor.arrays import Floats
from faultrank_predictor.classifiers import learner_for
from faultrank_predictor.errors import TableError
from faultrank_predictor.measures import auc
from faultrank_predictor.supervised import check_folds, held_out


@dataclass(frozen=True)
class Separability:
    dataset: Dataset
    projected: dict[str, Floats]
    notes: list[str]

    def rows(self) -> dict[str, Any]:
        return {"defective": self.dataset.labels.astype(int), **self.projected}

    def summary(self) -> dict[str, list[Any]]:
        """How well each projection, and size alone, parts the rows."""
        labels, size = self.dataset.labels, self.dataset.size
        views = self.projected | ({} if size is None else {"size": size})
        return {
            "projection": list(views),
            "auc": [auc(labels, scores) for scores in views.values()],
            "mann_whitney_p": [
                float(mannwhitneyu(one[labels], one[~labels]).pvalue) for one in views.values()
            ],
        }


def project_table(source: Source, choices: Choices, folds: int) -> Separability:
    """Each row's place on discriminants that were fitted without it.

    A kernel discriminant can part any rows that it was fitted on, even with shuffled labels.
    """
    check_folds(folds)
    (dataset, *others), notes = load_datasets([(None, source)], choices)
    with about(dataset.name):
        if others:
            raise TableError("it holds several releases or kinds: give a table of one")
        projected = {
            name: next(held_out(learner_for(method), dataset.X, dataset.labels, folds))[0]
            for name, method in (("lda", "ldc"), ("kda", "kdc"))
        }
    return Separability(dataset, projected, notes)
