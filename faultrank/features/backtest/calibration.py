"""The chances that were stated, beside what then happened."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from faultrank_extractor import Ints
from faultrank_predictor.arrays import Floats

_EDGES = (0.0, 0.1, 0.3, 0.5, 1.0)


@dataclass(frozen=True)
class Band:
    """The rows whose chance was at least `low`, and under `high`."""

    low: float
    high: float
    rows: int
    fixed: int  # of those rows
    said: float  # their mean chance
    happened: float  # the share that was fixed


def bands_of(chance: Floats, fixes: Ints) -> list[Band]:
    """Those that have a row. A chance of NaN is in none."""
    place = np.where(np.isnan(chance), -1, np.digitize(chance, _EDGES[1:-1]))
    bands = []
    for at, (low, high) in enumerate(pairwise(_EDGES)):
        if rows := int(np.count_nonzero(inside := place == at)):
            fixed, said = int(np.count_nonzero(fixes[inside])), float(chance[inside].mean())
            bands.append(Band(low, high, rows, fixed, round(said, 6), round(fixed / rows, 6)))
    return bands
