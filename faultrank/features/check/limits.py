"""The rule: where a project's most tangled code begins, and what counts as clearly worse.

docs/evidence/advice.md has the replay by which these figures are judged.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from faultrank.features.check.census import Tally, class_weights
from faultrank.features.check.scales import CC, COGNITIVE, Scale
from faultrank_extractor import Entry

FEWEST_FUNCTIONS = 20  # with fewer, a project has no habits to be held to


class Standard(NamedTuple):
    percentile: int
    floor: int  # so that a project of simple code is not held to trivia
    step: int  # a change that adds less than this always passes


_STANDARDS = {
    COGNITIVE: {
        "class": Standard(percentile=95, floor=80, step=60),
        "function": Standard(percentile=99, floor=22, step=20),
    },
    CC: {"function": Standard(percentile=99, floor=20, step=10)},
}


@dataclass(frozen=True)
class Limit:
    value: int  # the most that passes, for a class or function that is new
    step: int
    tolerance: float
    population: list[int]  # sorted

    def for_row(self, after: int, added: int) -> int:
        """The most that passes, for one that would be `after - added` without the change."""
        without = after - added
        return max(self.value, _tolerated(without, self.tolerance), without + self.step - 1)

    def is_broken(self, after: int, added: int) -> bool:
        return after > self.for_row(after, added)

    def percentile_of(self, value: int) -> int:
        below = bisect_left(self.population, value)
        return 100 * below // len(self.population) if self.population else 100


def learn_limits(census: Mapping[Entry, Tally], scale: Scale, tolerance: float) -> dict[str, Limit]:
    """By level."""
    populations = {
        "function": [value for tally in census.values() for value in tally.complexities],
        # Plain structs and interfaces would drag the percentile down.
        "class": [weight for weight in class_weights(census) if weight],
    }
    return {
        level: _limit(standard, sorted(populations[level]), tolerance)
        for level, standard in _STANDARDS[scale].items()
    }


def _limit(standard: Standard, values: list[int], tolerance: float) -> Limit:
    percentile = values[(len(values) - 1) * standard.percentile // 100] if values else 0
    value = _tolerated(max(percentile, standard.floor), tolerance)
    return Limit(value, standard.step, tolerance, values)


def _tolerated(value: int, tolerance: float) -> int:
    return int(value * (100 + min(tolerance, 1e9)) // 100)  # a tolerance may be `inf`
