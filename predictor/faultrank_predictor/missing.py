"""The one treatment of missing values: each takes its column's median."""

import numpy as np

from faultrank_predictor.arrays import Floats
from faultrank_predictor.thresholds import median


def fill_missing(X: Floats, training: Floats | None = None) -> Floats:
    """X with NaN replaced by the medians of `training` (default: X), or by 0 if there is none."""
    gaps = np.isnan(X)
    if not gaps.any():
        return X
    columns = (X if training is None else training).T
    known = (column[~np.isnan(column)] for column in columns)
    return np.where(gaps, [median(values) if len(values) else 0.0 for values in known], X)
