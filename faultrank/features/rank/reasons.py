"""Why a row ranks where it does, in words that a developer can act on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.signals.activity import Activity
from faultrank.wording import counted
from faultrank.workspace.history import YEARS_READ
from faultrank_extractor import METRICS, REASON_COLUMNS, Table, complete
from faultrank_predictor.arrays import Indices

_MOST_REASONS = 3
_NOTABLE_PERCENT = 50
_ACTIVITY = "activity"


def top_percent(values: NDArray[Any]) -> Indices:
    """For each value, the percentage of rows that reach it, rounded up: 1 is the top 1%."""
    reaching = len(values) - np.searchsorted(np.sort(values), values)
    return -(-100 * reaching // len(values))


class Reasons:
    """The measures in which each row stands highest within its project."""

    def __init__(self, table: Table, level: str, activity: Activity | None) -> None:
        self._activity = activity
        self._values = {name: table[name] for name in complete(REASON_COLUMNS[level], table)}
        if activity:
            # Among equals, it comes second: it says something that no metric of the code does.
            first = REASON_COLUMNS[level][0]
            self._values = {first: table[first], _ACTIVITY: activity.score} | self._values
        self._names = list(self._values)
        self._percents = np.column_stack([top_percent(v) for v in self._values.values()])
        self._strongest = np.argsort(self._percents, axis=1, kind="stable")

    def of(self, row: int) -> list[str]:
        """Up to three reasons, strongest first. A row that is unremarkable in all has none."""
        percents = self._percents[row].tolist()
        reasons: list[str] = []
        for at in self._strongest[row].tolist():
            if percents[at] > _NOTABLE_PERCENT or len(reasons) == _MOST_REASONS:
                break
            name = self._names[at]
            if self._activity and name == _ACTIVITY:
                reasons.append(_describe_activity(self._activity, row))
            elif (value := int(self._values[name][row])) > 1:
                reasons.append(f"{describe_metric(name, value)}, top {percents[at]}%")
        return reasons


def describe_metric(name: str, value: int) -> str:
    """`complexity 249`, but `30 coupled classes`."""
    label = METRICS[name].label
    counts_things = "s " in label + " "
    return f"{value:,} {label}" if counts_things else f"{label} {value:,}"


def _describe_activity(activity: Activity, row: int) -> str:
    if this_year := int(activity.commits_this_year[row]):
        return f"{counted(this_year, 'commit')} this year"
    return f"{counted(len(activity.commits(row)), 'commit')} in {YEARS_READ} years"
