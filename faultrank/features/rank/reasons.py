"""Why a row ranks where it does, in words that are true of its own code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.signals.own_history import OwnHistory
from faultrank.wording import counted, percent
from faultrank_extractor import METRICS, REASON_COLUMNS, YEARS_READ, Table, complete
from faultrank_predictor.arrays import Floats, Indices

_MOST_REASONS = 3
_NOTABLE_PERCENT = 50
_NOT_ACTIONABLE = {"lcom"}
_FEWEST_COMMITS_FOR_A_SHARE = 4
_NOTABLE_SHARE = 0.75
_NOTABLE_CHANCE = 0.1
_WELL_COVERED = 0.8


def top_percent(values: NDArray[Any]) -> Indices:
    """For each value, the percentage of rows that reach it, rounded up: 1 is the top 1%."""
    reaching = len(values) - np.searchsorted(np.sort(values), values)
    return -(-100 * reaching // len(values))


class Reasons:
    """A row's own past, then the measures in which it stands highest within its project."""

    def __init__(
        self,
        table: Table,
        level: str,
        own: OwnHistory | None,
        chance: Floats | None,
        covered: Floats | None = None,
    ) -> None:
        self._own, self._chance, self._covered = own, chance, covered
        self._names = [
            n for n in complete(REASON_COLUMNS[level], table) if n not in _NOT_ACTIONABLE
        ]
        self._values = np.column_stack([table[name] for name in self._names])
        self._percents = np.column_stack([top_percent(table[name]) for name in self._names])
        self._strongest = np.argsort(self._percents, axis=1, kind="stable")

    def of(self, row: int) -> list[str]:
        """Up to three. A row that is unremarkable in all has none."""
        own = self._own
        past, people = (self._past(own, row), _people(own, row)) if own else ("", "")
        reasons = [*filter(None, (past, self._tests(row), people))]
        return reasons + self.standouts(row, _MOST_REASONS - len(reasons))

    def standouts(self, row: int, most: int = _MOST_REASONS) -> list[str]:
        percents, reasons = self._percents[row].tolist(), list[str]()
        for at in self._strongest[row].tolist():
            if percents[at] > _NOTABLE_PERCENT or len(reasons) == most:
                break
            if (value := int(self._values[row, at])) > 1:
                reasons.append(f"{describe_metric(self._names[at], value)}, top {percents[at]}%")
        return reasons

    def _tests(self, row: int) -> str:
        share = 1.0 if self._covered is None else float(self._covered[row])
        return describe_coverage(share) if share < _WELL_COVERED else ""

    def _past(self, own: OwnHistory, row: int) -> str:
        chance = None if self._chance is None else float(self._chance[row])
        if fixes := int(own.fixes[row]):
            past = f"{counted(fixes, 'fix')} in {YEARS_READ} years"
            return past if chance is None else f"{past}, {percent(chance)} chance of another"
        commits = int(own.commits_in_last_year[row])
        parts = [f"{counted(commits, 'commit')} in the last year"] if commits > 1 else []
        if chance is not None and chance >= _NOTABLE_CHANCE:
            parts.append(f"{percent(chance)} chance of a fix")
        return ", ".join(parts)


def _people(own: OwnHistory, row: int) -> str:
    people = own.chronicle.people
    if own.commits_by_people[row] < _FEWEST_COMMITS_FOR_A_SHARE or len(people.names) < 2:
        return ""
    share, is_active = float(own.main_share[row]), people.is_active(own.main_author[row])
    if share < (_NOTABLE_SHARE if is_active else 0.5):
        return ""
    part = "all its commits" if share == 1 else f"{share:.0%} of its commits"
    return f"one person made {part}" + ("" if is_active else " and is no longer active")


def describe_coverage(share: float) -> str:
    part = {0.0: "none", 1.0: "all"}.get(share) or percent(share)
    return f"tests run {part} of its lines"


def describe_metric(name: str, value: int) -> str:
    """`complexity 249`, but `30 coupled classes`."""
    label = METRICS[name].label
    counts_things = "s " in label + " "
    return f"{value:,} {label}" if counts_things else f"{label} {value:,}"
