"""What to review when only so many lines can be read."""

import numpy as np

from faultrank.features.rank.ranking import Ranking
from faultrank.wording import counted
from faultrank_extractor import InputError, Ints
from faultrank_predictor.arrays import Floats, Indices

# Opening a row costs about as much as this many lines. Without it, the smallest would always win.
_OVERHEAD_LINES = {"class": 25, "function": 2, "file": 25}
_NEARLY_SPENT = 0.1


def rows_to_review(ranking: Ranking, budget: int) -> list[int]:
    return within_budget(review_order(ranking), ranking.table["sloc"], budget)


def review_order(ranking: Ranking) -> Indices:
    """Rows by the fixes to expect of them for each line that has to be read."""
    value = _expected_fixes(ranking) / (ranking.table["sloc"] + _OVERHEAD_LINES[ranking.level])
    # Rounded, so that the last bits of a platform's `pow` never decide an order.
    order = np.lexsort((ranking.rank, -value.round(12)))
    return order[ranking.shown[order]]


def _expected_fixes(ranking: Ranking) -> Floats:
    """On no particular scale. docs/ranking.md tells how the constants were chosen."""
    if ranking.outlook is None or ranking.activity is None:
        return ranking.risk**4  # fixes grow rare far faster than a percentile falls
    return ranking.outlook.share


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
