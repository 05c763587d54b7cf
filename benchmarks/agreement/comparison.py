"""Pair the engine's rows with an oracle's, and say how alike they are."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import isclose, nan
from typing import NamedTuple

from benchmarks.agreement.oracle import Findings, Key, Rows

_ROUNDING = 0.0011  # the engine gives three decimals


class Pair(NamedTuple):
    key: Key
    engine: float
    oracle: float

    @property
    def agrees(self) -> bool:
        return isclose(self.engine, self.oracle, abs_tol=_ROUNDING)


@dataclass
class Comparison:
    """One level's rows."""

    matched: int = 0
    missed: list[Key] = field(default_factory=list)
    invented: list[Key] = field(default_factory=list)
    unseen: int = 0  # engine rows where the oracle did not look
    pairs: dict[str, list[Pair]] = field(default_factory=lambda: defaultdict(list))

    @property
    def precision(self) -> float:
        return _share(self.matched, self.matched + len(self.invented))

    @property
    def recall(self) -> float:
        return _share(self.matched, self.matched + len(self.missed))

    def disagreements(self, metric: str) -> list[Pair]:
        """Largest first."""
        unequal = [pair for pair in self.pairs[metric] if not pair.agrees]
        return sorted(unequal, key=lambda pair: -abs(pair.engine - pair.oracle))

    def equal(self, metric: str) -> float:
        return _share(sum(pair.agrees for pair in self.pairs[metric]), len(self.pairs[metric]))

    def correlation(self, metric: str) -> float:
        """Spearman's, which a constant column does not have."""
        from scipy.stats import spearmanr

        _, engine, oracle = zip(*self.pairs[metric], strict=True)
        varies = len(set(engine)) > 1 and len(set(oracle)) > 1
        return float(spearmanr(engine, oracle).statistic) if varies else nan


def compare(engine: Rows, findings: Findings) -> dict[str, Comparison]:
    """A comparison for each level that the oracle has rows of."""
    levels = {key.level: Comparison() for key, _ in findings.rows}
    unmatched: dict[tuple[str, str, int], Rows] = defaultdict(list)
    for key, values in engine if findings.engine_rows is None else findings.engine_rows:
        if key.level in levels:
            unmatched[key[:3]].append((key, values))

    for key, expected in findings.rows:
        comparison, on_line = levels[key.level], unmatched[key[:3]]
        row = next((row for row in on_line if key.name in ("", row[0].name)), None)
        if row is None:
            comparison.missed.append(key)
            continue
        on_line.remove(row)
        comparison.matched += 1
        for metric, value in expected.items():
            comparison.pairs[metric].append(Pair(row[0], row[1][metric], value))

    for key, _ in (row for rows in unmatched.values() for row in rows):
        if findings.sees(key):
            levels[key.level].invented.append(key)
        else:
            levels[key.level].unseen += 1
    return dict(sorted(levels.items()))


def _share(part: int, whole: int) -> float:
    return part / whole if whole else nan
