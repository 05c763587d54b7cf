"""The consensus for rows it was not fitted on: each is placed among the training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.methods import top_tenth
from faultrank_predictor.model import Model

Keys = NDArray[Any]


@dataclass(frozen=True)
class FittedConsensus:
    voters: list[Model]
    size: int | None
    training_keys: list[Keys]
    """What `_places` asked to have placed, in its order, sorted."""
    limit: float

    def scores(self, X: Floats) -> Floats:
        references = iter(self.training_keys)
        places = _places(X, self.voters, self.size, lambda keys: _place(keys, next(references)))
        return places / (2 * len(self.training_keys[0]))

    def flags(self, X: Floats) -> Flags:
        return self.scores(X) > self.limit


def fit_consensus(X: Floats, voters: list[Model], size: int | None) -> FittedConsensus:
    training_keys: list[Keys] = []

    def remember_and_place(keys: Keys) -> Keys:
        training_keys.append(np.sort(keys))
        return _place(keys, training_keys[-1])

    risk = _places(X, voters, size, remember_and_place) / (2 * len(X))
    return FittedConsensus(voters, size, training_keys, float(risk[~top_tenth(risk)].max()))


def _places(
    X: Floats, voters: list[Model], size: int | None, place: Callable[[Keys], Keys]
) -> Keys:
    ties = np.sum([place(column) for column in X.T], axis=0) if size is None else X[:, size]
    votes = np.sum([place(_with_ties(voter.scores(X), ties)) for voter in voters], axis=0)
    return place(_with_ties(votes, ties))


def _with_ties(scores: Keys, ties: Keys) -> Keys:
    """Records that sort by score, and where that is equal by the tie breaker."""
    return np.rec.fromarrays([scores, ties], dtype=[("score", float), ("tie", float)])


def _place(keys: Keys, ordered: Keys) -> Keys:
    """Twice the number of training rows below each key, plus those equal to it."""
    return np.searchsorted(ordered, keys, "left") + np.searchsorted(ordered, keys, "right")
