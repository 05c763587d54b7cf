"""The rule: where a project's riskiest code begins, and what counts as clearly worse.

docs/hook.md has the replay from which these figures were chosen.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from faultrank.features.check.census import Tally, class_weights
from faultrank_extractor import Entry

FEWEST_FUNCTIONS = 20  # with fewer, a project has no habits to be held to


class Standard(NamedTuple):
    metric: str
    percentile: int
    floor: int  # so that a project of simple code is not held to trivia
    step: int  # a change that writes fewer branches than this always passes


STANDARDS = {
    "class": Standard("wmc", percentile=95, floor=50, step=20),
    "function": Standard("cc", percentile=99, floor=20, step=10),
}


@dataclass(frozen=True)
class Limit:
    standard: Standard
    value: int
    population: list[int]  # sorted

    def is_broken(self, after: int, written: int, tolerance: float) -> bool:
        """Whether new branches take a row clearly past the limit, and past what it would be."""
        bar = max(self.value, after - written)
        return written >= self.standard.step and 100 * after > (100 + tolerance) * bar

    def percentile_of(self, value: int) -> int:
        below = bisect_left(self.population, value)
        return 100 * below // len(self.population) if self.population else 100


def learn_limits(census: Mapping[Entry, Tally]) -> dict[str, Limit]:
    """By level; none for a project that is too small."""
    complexities = [cc for tally in census.values() for cc in tally.complexities]
    if len(complexities) < FEWEST_FUNCTIONS:
        return {}
    # Plain structs and interfaces would drag the percentile down.
    weights = [weight for weight in class_weights(census) if weight]
    return {"class": _limit("class", weights), "function": _limit("function", complexities)}


def _limit(level: str, values: list[int]) -> Limit:
    standard, values = STANDARDS[level], sorted(values)
    percentile = values[(len(values) - 1) * standard.percentile // 100] if values else 0
    return Limit(standard, max(percentile, standard.floor), values)
