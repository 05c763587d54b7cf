"""What to review when only so many lines can be read."""

import numpy as np

from faultrank.features.rank.ranking import Ranking
from faultrank.wording import counted
from faultrank_extractor import InputError, Ints
from faultrank_predictor.arrays import Floats, Indices

# By level, the power of a row's share of the fixes, and the lines that opening it is taken to cost.
# Without the first a few huge classes would fill the budget; without the second, the tiniest.
_POWER_AND_OVERHEAD = {"class": (0.7, 100), "function": (1, 2), "file": (0.7, 100)}
_OVERHEAD_WITHOUT_HISTORY = 200
_NEARLY_SPENT = 0.1


def rows_to_review(ranking: Ranking, budget: int) -> list[int]:
    return within_budget(review_order(ranking), ranking.table["sloc"], budget)


def review_order(ranking: Ranking) -> Indices:
    """Rows by the fixes to expect of them for each line that has to be read."""
    # Rounded, so that the last bits of a platform's `pow` never decide an order.
    order = np.lexsort((ranking.rank, -_value(ranking).round(12)))
    return order[ranking.shown[order]]


def _value(ranking: Ranking) -> Floats:
    """On no particular scale. docs/evidence/ranking-quality.md tests the constants."""
    sloc = ranking.table["sloc"]
    if ranking.outlook is None or ranking.activity is None:
        # Fixes grow rare far faster than a percentile falls.
        return np.asarray(ranking.risk**4 / (sloc + _OVERHEAD_WITHOUT_HISTORY))
    power, overhead = _POWER_AND_OVERHEAD[ranking.level]
    return np.asarray(ranking.outlook.share**power / (sloc + overhead))


def within_budget(order: Indices, sloc: Ints, budget: int) -> list[int]:
    """The rows that fit, in order. The last of the budget is not spent on whatever is tiny."""
    rows, left = [], budget
    for row, lines in zip(order.tolist(), sloc[order].tolist(), strict=True):
        if lines <= left:
            rows.append(row)
            left -= lines
        elif left < _NEARLY_SPENT * budget:
            break
    if not rows:
        least = counted(int(sloc[order].min()), "line")
        raise InputError(f"nothing fits a budget of {budget:,}: it takes {least}")
    return rows
