"""Thresholds at the point where a metric's rank curve bends most."""

import math
from typing import NamedTuple

import numpy as np

from faultrank_predictor.arrays import Floats
from faultrank_predictor.thresholds import ThresholdCount, count_above, median


class Curve(NamedTuple):
    """value = alpha * rank ** -gamma, with the R² of that fit on log scales."""

    alpha: float
    gamma: float
    r2: float

    @property
    def threshold(self) -> float:
        """The curve's value at its greatest curvature."""
        gamma, log_alpha = self.gamma, math.log(self.alpha)
        log_power = 2 * (log_alpha + math.log(gamma)) + math.log((2 * gamma + 1) / (gamma + 2))
        return math.exp(log_alpha - gamma * log_power / (2 * gamma + 2))


def ranked_values(values: Floats) -> Floats:
    """The positive values, largest first."""
    return np.sort(values[values > 0])[::-1]


def fit_curve(values: Floats) -> Curve | None:
    """Least squares of ln(value) on ln(rank); None without two distinct positive values."""
    log_values = np.log(ranked_values(values))
    if len(log_values) < 2 or log_values[0] == log_values[-1]:
        return None
    log_ranks = np.log(np.arange(1, len(log_values) + 1))
    x, y = log_ranks - log_ranks.mean(), log_values - log_values.mean()
    covariance = float((x * y).sum())
    slope = covariance / float((x * x).sum())
    log_alpha = log_values.mean() - slope * log_ranks.mean()
    return Curve(float(np.exp(log_alpha)), -slope, slope * covariance / float((y * y).sum()))


def fit_power_law(X: Floats) -> ThresholdCount:
    """Flags the rows whose count is above the median. A metric with no fit has threshold NaN."""
    curves = [fit_curve(column) for column in X.T]
    thresholds = np.array([curve.threshold if curve else np.nan for curve in curves])
    return ThresholdCount(thresholds, median(count_above(X, thresholds)))
