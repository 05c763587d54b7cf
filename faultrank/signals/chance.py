"""The chance that a row needs a fix within a year, scaled by the project's own past fixes."""

from dataclasses import dataclass
from math import exp, log

import numpy as np

from faultrank.signals.activity import ages_of
from faultrank.signals.own_history import OwnHistory
from faultrank_extractor import YEAR_SECONDS
from faultrank_predictor.arrays import Floats

MOST_FILES_IN_A_FIX = 15  # a commit with more is a sweep, whatever it says

_HALF_LIFE_OF_FIX_RATE = 180 / 365
_YOUNGEST_IN_YEARS = 0.5
_FEWEST_FIXES = 5
_FILES_IN_AN_IMPORT = 100
_MOST_IN_IMPORTS = 0.9
_SPREAD = 1.5  # the shape of the negative binomial: fixes come in bursts


@dataclass(frozen=True)
class Outlook:
    share: Floats  # of the project's coming fixes; it sums to 1
    expected: Floats | None  # fixes within a year; None where history cannot tell
    why_unknown: str = ""

    @property
    def chance(self) -> Floats | None:
        if self.expected is None:
            return None
        return np.round(1 - (1 + self.expected / _SPREAD) ** -_SPREAD, 4)


def outlook_of(own: OwnHistory) -> Outlook:
    history, share = own.history, _shares(own)
    files = np.bincount(history.attribution.touches[1], minlength=len(history.commits))
    is_fix = own.chronicle.is_fix & (files <= MOST_FILES_IN_A_FIX) & (own.rows_changed > 0)
    years = (history.time - max(history.began, history.since)) / YEAR_SECONDS
    if years < _YOUNGEST_IN_YEARS:
        return Outlook(share, None, "the history is under half a year old")
    if np.count_nonzero(is_fix) < _FEWEST_FIXES:
        if files[files > _FILES_IN_AN_IMPORT].sum() > _MOST_IN_IMPORTS * files.sum():
            return Outlook(share, None, "the history is made of bulk imports")
        return Outlook(share, None, f"under {_FEWEST_FIXES} recent commits are known as fixes")
    weights = 0.5 ** (ages_of(history) / _HALF_LIFE_OF_FIX_RATE)
    mean_life = _HALF_LIFE_OF_FIX_RATE / log(2)
    weighted_years = (1 - exp(-years / mean_life)) * mean_life
    fixes_a_year = (weights * own.rows_changed)[is_fix].sum() / weighted_years
    return Outlook(share, 0.85 * fixes_a_year * share)


def _shares(own: OwnHistory) -> Floats:
    """By size, own commits and neighbours' commits, each as a multiple of the project's mean."""
    history, project = own.history, own.history.project
    weights = 0.5 ** ages_of(history) / np.sqrt(own.rows_changed.clip(1))
    in_files, spans = history.attribution.changes("file"), project.spans(own.level)
    of_file = np.bincount(in_files.row, weights[in_files.commit], len(project.files))
    per_line = (of_file / project.spans("file").sloc.clip(1))[spans.file]
    sloc = project.table(own.level)["sloc"]
    near = np.bincount(spans.row, per_line * spans.sloc, own.rows) / sloc.clip(1)
    size, work, near = (one / (one.mean() or 1) for one in (sloc, own.total(weights), near))
    share = (size + 0.02) ** 0.78 * (work + 0.5) ** 0.34 * (near + 0.3) ** 0.38
    return np.asarray(share / share.sum())
