"""Corrections of pairwise p-values for the number of pairs. Matrices are methods by methods."""

import numpy as np
from numpy.typing import NDArray

from faultrank_predictor.arrays import Floats

# Bergmann-Hommel visits every partition of the methods: 115,975 of ten, and 8e10 of seventeen.
MAX_BERGMANN_HOMMEL = 10


def bergmann_hommel(raw: Floats) -> Floats:
    first, second = np.triu_indices(len(raw), 1)
    blocks = _partitions(len(raw))
    # The pairs that share a block can all be equal at once: an exhaustive set.
    in_set = blocks[:, first] == blocks[:, second]
    set_values = in_set.sum(axis=1) * np.where(in_set, raw[first, second], 1).min(axis=1)
    return _as_monotone_matrix(raw, (in_set * set_values[:, None]).max(axis=0))


def holm(raw: Floats) -> Floats:
    pairs = raw[np.triu_indices(len(raw), 1)]
    return _as_monotone_matrix(raw, pairs * (len(pairs) - np.searchsorted(np.sort(pairs), pairs)))


def _partitions(count: int) -> NDArray[np.int8]:
    """One row for each partition of `count` items, giving each item's block."""
    blocks = np.zeros((1, 1), dtype=np.int8)
    for item in range(1, count):
        used = blocks.max(axis=1) + 1
        blocks = np.vstack(
            [np.insert(blocks[used >= block], item, block, axis=1) for block in range(item + 1)]
        )
    return blocks


def _as_monotone_matrix(raw: Floats, adjusted: Floats) -> Floats:
    """Raises each pair to the largest value among the pairs whose raw p is no greater."""
    upper = np.triu_indices(len(raw), 1)
    pairs = raw[upper]
    order = np.argsort(pairs)
    running = np.maximum.accumulate(adjusted[order])
    matrix = np.ones_like(raw)
    matrix[upper] = np.minimum(running[np.searchsorted(pairs[order], pairs, side="right") - 1], 1)
    return np.minimum(matrix, matrix.T)
