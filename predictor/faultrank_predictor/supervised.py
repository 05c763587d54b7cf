"""Learning from real labels: on another table, or by cross-validation within one."""

import warnings
from collections.abc import Iterator

import numpy as np

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError, TrainingError
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.model import Learner

FOLDS = 10


def train_and_score(
    learner: Learner, training: Floats, labels: Flags, X: Floats
) -> tuple[Floats, Flags]:
    """The scores and flags of X. Only `training` is fitted on, even to fill gaps."""
    if labels.all() or not labels.any():
        raise TrainingError("training needs both defective and clean rows")
    model = learner(fill_missing(training), labels)
    filled = fill_missing(X, training)
    return model.scores(filled), model.flags(filled)


def default_repeats(rows: int) -> int:
    """Small tables give noisy folds, and are cheap to repeat."""
    return 10 if rows < 600 else 3 if rows <= 2000 else 1


def held_out(
    learner: Learner, X: Floats, labels: Flags, folds: int = FOLDS, repeats: int | None = None
) -> Iterator[tuple[Floats, Flags]]:
    """For each repeat of stratified cross-validation, every row's held-out score and flag."""
    from sklearn.model_selection import StratifiedKFold

    fewer, more = sorted(np.bincount(labels, minlength=2).tolist())
    if fewer < 2:
        raise TrainingError("cross-validation needs two defective rows and two clean ones")
    for repeat in range(repeats or default_repeats(len(X))):
        splitter = StratifiedKFold(min(folds, more), shuffle=True, random_state=repeat)
        with warnings.catch_warnings():
            # A fold with no defective row does no harm, since the folds are pooled.
            warnings.filterwarnings("ignore", "The least populated class")
            splits = list(splitter.split(X, labels))
        scores, flags = np.empty(len(X)), np.empty(len(X), dtype=np.bool_)
        for train, test in splits:
            scores[test], flags[test] = train_and_score(learner, X[train], labels[train], X[test])
        yield scores, flags


def check_folds(folds: int) -> None:
    if folds < 2:
        raise TableError(f"cross-validation needs at least 2 folds, not {folds}")
