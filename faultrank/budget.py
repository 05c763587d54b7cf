"""What to review when only so many lines can be read."""

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.errors import InputError
from faultrank_predictor.arrays import Floats

# Opening a class costs about as much as this many lines. Without it, the smallest would always win.
_OVERHEAD_LINES = 200
_NEARLY_SPENT = 0.1


def review_order(risk: Floats, sloc: NDArray[np.int64]) -> NDArray[np.intp]:
    """Risk is a percentile, and fixes grow rare far faster than it falls: hence the power."""
    return np.argsort(-np.square(np.square(risk)) / (sloc + _OVERHEAD_LINES), kind="stable")


def within_budget(order: NDArray[np.intp], sloc: NDArray[np.int64], budget: int) -> list[int]:
    """The rows that fit, in order. The last of the budget is not spent on whatever is tiny."""
    rows, left = [], budget
    for row, lines in zip(order.tolist(), sloc[order].tolist(), strict=True):
        if lines <= left:
            rows.append(row)
            left -= lines
        elif left < _NEARLY_SPENT * budget:
            break
    if not rows:
        raise InputError(f"nothing fits a budget of {budget:,}: it takes {sloc.min():,} lines")
    return rows
