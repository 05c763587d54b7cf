"""The scaling that distance-based methods need, since metrics have heavy tails."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultrank_predictor.arrays import Floats, spread


@dataclass(frozen=True)
class LogScale:
    """sign(x) ln(1 + |x|), then each column's z-score."""

    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, X: Floats) -> Self:
        logs = signed_log(X)
        return cls(logs.mean(axis=0), spread(logs))

    def __call__(self, X: Floats) -> Floats:
        return (signed_log(X) - self.centre) / self.scale


def signed_log(X: Floats) -> Floats:
    logs: Floats = np.sign(X) * np.log1p(np.abs(X))
    return logs
