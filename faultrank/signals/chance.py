"""The chance that a row needs a fix within a year, scaled by the project's own past fixes.

docs/reference/ranking.md has the formula, and docs/evidence/ranking-quality.md its test.
"""

from dataclasses import dataclass
from math import exp, log
from typing import NamedTuple

import numpy as np

from faultrank.signals.own_history import OwnHistory
from faultrank_extractor import YEAR_SECONDS, YEARS_READ, Flags, Ints
from faultrank_predictor.arrays import Floats

MOST_FILES_IN_A_FIX = 15  # a commit with more is a sweep, whatever it says

_HALF_LIFE_OF_FIX_RATE = 0.5  # in years
_YOUNGEST_IN_YEARS = 0.5
_FEWEST_FIXES = 5
_FILES_IN_AN_IMPORT = 100
_MOST_IN_IMPORTS = 0.9


class _Constants(NamedTuple):
    power_of_fixes: float
    recurring: float  # the share of the recent rate of fixes that goes on
    shape: float  # of the negative binomial: the lower, the less a row's mean foretells


_CONSTANTS = {
    "class": _Constants(0.4, 0.95, 1.1),
    "function": _Constants(0.8, 0.8, 0.33),
    "file": _Constants(0.4, 0.95, 1.6),
}


@dataclass(frozen=True)
class Outlook:
    """The arrays have an item for each row of a level's table."""

    work: Floats  # its own commits, each by its weight, and a fix twice
    share: Floats  # of the project's coming fixes; it sums to 1
    chance: Floats | None  # None where history cannot tell
    why_unknown: str
    expected: Floats | None  # fixes within a year; None as for `chance`


def outlook_of(own: OwnHistory) -> Outlook:
    history, (power_of_fixes, recurring, shape) = own.history, _CONSTANTS[own.level]
    files = history.files_touched
    is_fix = own.chronicle.is_fix & (files <= MOST_FILES_IN_A_FIX) & (own.rows_changed > 0)
    years = (history.time - max(history.began, history.since)) / YEAR_SECONDS
    weights = 0.5**history.ages / np.sqrt(own.rows_changed.clip(1))
    commits, fixes = own.total(weights), own.total(weights * is_fix)

    size, busy, near = (
        one / (one.mean() or 1)
        for one in (history.project.table(own.level)["sloc"], commits, _nearby(own, weights))
    )
    share = (size + 0.02) ** 0.75 * (busy + 0.5) ** 0.35 * (near + 0.3) ** 0.3
    share *= (1 + fixes) ** power_of_fixes
    share /= share.sum()

    expected, chance, why_unknown = None, None, _why_unknown(own.level, years, is_fix, files)
    if not why_unknown:
        expected = recurring * _fixes_a_year(own, is_fix, years) * share
        chance = np.round(1 - (1 + expected / shape) ** -shape, 4)
    return Outlook(commits + fixes, share, chance, why_unknown, expected)


def _why_unknown(level: str, years: float, is_fix: Flags, files: Ints) -> str:
    if years < _YOUNGEST_IN_YEARS:
        return "the history is under half a year old"
    if np.count_nonzero(is_fix) >= _FEWEST_FIXES:
        return ""
    if files[files > _FILES_IN_AN_IMPORT].sum() > _MOST_IN_IMPORTS * files.sum():
        return "the history is made of bulk imports"
    return (
        f"fewer than {_FEWEST_FIXES} commits of the last {YEARS_READ} years "
        f"are known to have fixed a {level}"
    )


def _fixes_a_year(own: OwnHistory, is_fix: Flags, years: float) -> float:
    """A fix counts once for each row that it changed, and recent ones count most."""
    mean_life = _HALF_LIFE_OF_FIX_RATE / log(2)
    weighted = (np.exp(-own.history.ages / mean_life) * own.rows_changed)[is_fix].sum()
    return float(weighted) / ((1 - exp(-years / mean_life)) * mean_life)


def _nearby(own: OwnHistory, weights: Floats) -> Floats:
    """The weight of commits for each line of the files that a row lies in."""
    project = own.history.project
    in_files, spans = own.history.attribution.changes("file"), project.spans(own.level)
    of_file = np.bincount(in_files.row, weights[in_files.commit], len(project.files))
    per_line = (of_file / project.spans("file").sloc.clip(1))[spans.file]
    sloc = project.table(own.level)["sloc"].clip(1)
    return np.asarray(np.bincount(spans.row, per_line * spans.sloc, own.rows) / sloc)
