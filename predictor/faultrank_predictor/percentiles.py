"""Ranks on a scale from 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from faultrank_predictor.arrays import Floats


def percentiles(values: ArrayLike, *tie_breakers: ArrayLike) -> Floats:
    """(rank - 0.5) / n for each value. Rows that no tie breaker parts share their mean rank."""
    keys = [np.ascontiguousarray(key) for key in (values, *tie_breakers)]
    if not tie_breakers and _are_small_counts(keys[0]):
        bins = keys[0].astype(np.intp)
        lengths = np.bincount(bins)
        middles: Floats = (lengths.cumsum() - lengths / 2) / len(bins)
        return middles[bins]
    order = np.lexsort(keys[::-1]) if tie_breakers else np.argsort(keys[0])
    count = len(order)
    starts_run = np.arange(count) == 0
    for key in keys:
        ordered = key[order]
        starts_run[1:] |= ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(starts_run)
    lengths = np.diff(starts, append=count)
    result = np.empty(count)
    result[order] = np.repeat((starts + lengths / 2) / count, lengths)
    return result


def mean_percentile(X: Floats) -> Floats:
    """Each row's percentile, averaged over the columns."""
    return mean_of_percentiles([percentiles(column) for column in X.T])


def mean_of_percentiles(columns: list[Floats]) -> Floats:
    """The mean of results of `percentiles`, summed as whole numbers so that ties stay exact."""
    steps = 2 * len(columns[0])
    total = np.zeros(len(columns[0]))
    for column in columns:
        total += np.rint(column * steps)
    return total / (steps * len(columns))


def _are_small_counts(values: NDArray[Any]) -> bool:
    """Most metrics are, and tallying them is several times faster than sorting."""
    if values.dtype.kind not in "iuf" or not len(values):
        return False
    return bool(
        0 <= values.min() <= values.max() <= len(values) and (values == np.floor(values)).all()
    )
