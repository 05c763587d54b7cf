"""CLAMI (Nam and Kim, 2015) and CLAMI+: guess labels, keep what agrees with them, then learn."""

from dataclasses import dataclass

import numpy as np

from faultrank_predictor.arrays import Flags, Floats, Indices
from faultrank_predictor.errors import TrainingError
from faultrank_predictor.logistic import fit_logistic
from faultrank_predictor.model import Learner, Model
from faultrank_predictor.thresholds import fit_cla, metric_cutoffs


@dataclass(frozen=True)
class SoftCount:
    """CLAMI+'s labelling: the mean logistic function of each metric's excess over its cutoff."""

    thresholds: Floats

    def scores(self, X: Floats) -> Floats:
        total = np.zeros(len(X))
        for column, threshold in zip(X.T, self.thresholds, strict=True):
            total += np.tanh((column - threshold) / 2)  # 2 * logistic - 1, with no overflow
        return 0.5 + total / (2 * len(self.thresholds))

    def flags(self, X: Floats) -> Flags:
        return self.scores(X) > 0.5


@dataclass(frozen=True)
class Clami:
    """A classifier on the selected metrics or, if none could be trained, the first labelling."""

    thresholds: Floats
    labelling: Model
    selected: Indices
    classifier: Model | None
    fallback: str = ""
    """Why there is no classifier."""

    def scores(self, X: Floats) -> Floats:
        if self.classifier is None:
            return self.labelling.scores(X)
        return self.classifier.scores(X[:, self.selected])

    def flags(self, X: Floats) -> Flags:
        if self.classifier is None:
            return self.labelling.flags(X)
        return self.classifier.flags(X[:, self.selected])


def fit_clami(X: Floats, cutoff: int, *, plus: bool, learner: Learner | None = None) -> Clami:
    labelling = SoftCount(metric_cutoffs(X, cutoff)) if plus else fit_cla(X, cutoff)
    labels = labelling.flags(X)
    selected, kept = select(X, labelling.thresholds, labels)
    try:
        if labels[kept].all() or not labels[kept].any():
            raise TrainingError("the rows kept for training are all of one kind")
        classifier = (learner or fit_logistic)(X[:, selected][kept], labels[kept])
    except TrainingError as error:
        return Clami(labelling.thresholds, labelling, selected[:0], None, str(error))
    return Clami(labelling.thresholds, labelling, selected, classifier)


def select(X: Floats, thresholds: Floats, labels: Flags) -> tuple[Indices, Flags]:
    """The metrics with fewest violations that leave some row without any, and those rows."""
    violations = (thresholds < X) != labels[:, None]
    counts = violations.sum(axis=0)
    for count in sorted(set(counts.tolist())):
        selected = np.flatnonzero(counts == count)
        kept = np.asarray(~violations[:, selected].any(axis=1))
        if kept.any():
            break
    return selected, kept
