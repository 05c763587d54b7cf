"""Array types and the arithmetic that several predictors share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


def project(X: Floats, weights: Floats) -> Floats:
    """`X @ weights`, but equal rows get equal results, which BLAS does not promise."""
    total = np.zeros(len(X))
    for column, weight in zip(X.T, weights, strict=True):
        total += weight * column
    return total


def spread(X: Floats, ddof: int = 0) -> Floats:
    """Each column's standard deviation, or 1 where it is constant and so cannot be divided by."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=ddof), 1.0)
