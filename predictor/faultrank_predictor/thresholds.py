"""CLA (Nam and Kim, 2015), and the threshold counting that it shares with the power law."""

from dataclasses import dataclass

import numpy as np

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError

CUTOFFS = tuple(range(10, 100, 10))


@dataclass(frozen=True)
class ThresholdCount:
    """Scores a row by how many metrics are above their threshold, and flags it above `limit`."""

    thresholds: Floats
    limit: float

    def scores(self, X: Floats) -> Floats:
        return count_above(X, self.thresholds)

    def flags(self, X: Floats) -> Flags:
        return self.scores(X) > self.limit


def count_above(X: Floats, thresholds: Floats) -> Floats:
    counts: Floats = (thresholds < X).sum(axis=1).astype(np.float64)
    return counts


def median(values: Floats) -> float:
    # np.median and np.unique import numpy.ma on first use, which takes longer than a ranking.
    ordered = np.sort(values)
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def metric_cutoffs(X: Floats, cutoff: int) -> Floats:
    """Each column's value at position cutoff * (n + 1) / 100, as CLA's authors take it."""
    if cutoff not in CUTOFFS:
        raise TableError(f"the cutoff must be one of 10, 20, ..., 90, not {cutoff}")
    position, remainder = divmod(int(cutoff) * (len(X) + 1), 100)
    around = np.clip([position - 1, position], 0, len(X) - 1)
    lower, upper = np.array([np.sort(column)[around] for column in X.T]).T
    cutoffs: Floats = lower + remainder / 100 * (upper - lower)
    return cutoffs


def cutoff_notes(rows: int, cutoff: int) -> tuple[str, ...]:
    """A warning where CLA's authors would refuse so high a cutoff for so few rows."""
    if cutoff > 100 - -(-100 // rows):
        return (f"with {rows} rows, cutoff {cutoff} is at or near each metric's largest value",)
    return ()


def fit_cla(X: Floats, cutoff: int) -> ThresholdCount:
    """Flags the rows whose count is above the median of the distinct counts."""
    thresholds = metric_cutoffs(X, cutoff)
    distinct = np.flatnonzero(np.bincount(count_above(X, thresholds).astype(np.intp)))
    return ThresholdCount(thresholds, median(distinct.astype(np.float64)))
