"""What every fitted predictor offers."""

from collections.abc import Callable
from typing import Protocol

from faultrank_predictor.arrays import Flags, Floats


class Model(Protocol):
    def scores(self, X: Floats) -> Floats:
        """One number per row; higher is riskier."""

    def flags(self, X: Floats) -> Flags:
        """Whether each row is predicted defective."""


Learner = Callable[[Floats, Flags], Model]
"""Fits a model to rows and their labels."""
