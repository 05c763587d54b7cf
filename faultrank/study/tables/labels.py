"""Finding the label column, reading it, and noticing columns that give it away."""

import math

import numpy as np

from faultrank.study.tables import headings
from faultrank.study.tables.sheet import Column, Sheet, is_missing, is_number
from faultrank_predictor.arrays import Floats
from faultrank_predictor.size import plain_name

_DEFECTIVE = {"y", "yes", "t", "true", "b", "bug", "buggy", "defect", "defective", "faulty", "fp"}
_CLEAN = {"n", "no", "f", "false", "c", "clean", "nfp", "ok"} | {
    negation + word for negation in ("no", "non", "not") for word in _DEFECTIVE
}
_VERDICTS = dict.fromkeys(_DEFECTIVE, 1.0) | dict.fromkeys(_CLEAN, 0.0)
_MOST_CATEGORIES = 5
# How unlikely by chance a column's match with the label must be, for it to count as a leak.
_LEAK_CHANCE = 1e-6


def find_label(columns: list[Column]) -> Column | None:
    """By its heading; failing that, by its holding only two verdicts."""
    outcomes = list(filter(is_outcome, columns))
    named = [column for column in outcomes if headings.is_label(column.name)]
    if candidates := named or (outcomes if len(outcomes) == 1 else []):
        return max(reversed(candidates), key=_is_two_valued)
    for column in reversed(columns):
        is_last = column is columns[-1] and not headings.is_well_known_metric(column.name)
        if (is_last or headings.may_be_label(column.name)) and _is_two_valued(column):
            return column
    return None


def is_surely_label(column: Column) -> bool:
    """A last column of yes and no is kept from the predictors, but it could say anything."""
    if headings.may_be_label(column.name):
        return True
    return any(map(headings.is_about_defects, {column.name, *column.texts()}))


def is_outcome(column: Column) -> bool:
    """Whether the column is about defects. Free text is not: a `label` may be the row's name."""
    if not headings.is_about_defects(column.name):
        return False
    unknown = (text for text in set(column.texts()) if _verdict(text, None) is None)
    return column.is_numeric or len(list(unknown)) <= _MOST_CATEGORIES


def read_label(sheet: Sheet, column: Column, defective: str | None = None) -> Floats:
    """1 where a row is defective, 0 where it is clean, and NaN where it has no label."""
    complaint = "cannot tell whether {} means defective; give the value that does with --defective"
    return sheet.convert(column, lambda text: _verdict(text, defective), complaint)


def leaks(values: Floats, label: Floats) -> bool:
    """Whether a column is non-zero only in defective rows, or is the label's exact opposite."""
    known = ~np.isnan(label)
    marked, defective = values[known] > 0, label[known] > 0
    if np.array_equal(marked, ~defective):
        defective = ~defective
    if (marked & ~defective).any():
        return False
    drawn = np.arange(marked.sum())
    log_chance = np.log((defective.sum() - drawn) / (len(defective) - drawn)).sum()
    return bool(log_chance < math.log(_LEAK_CHANCE))


def _verdict(text: str, defective: str | None) -> float | None:
    if defective is not None and text.casefold() == defective.casefold():
        return 1.0
    if is_missing(text):
        return math.nan
    if defective is not None:
        return 0.0
    if is_number(text):
        mantissa = text.casefold().partition("e")[0]
        return float(text[0] not in "-\u2212" and any(digit in mantissa for digit in "123456789"))
    # SciPy's ARFF reader gives bytes, which pandas then writes as b'yes'.
    return _VERDICTS.get(plain_name(text.removeprefix("b'")))


def _is_two_valued(column: Column) -> bool:
    if len(set(column.sample[:50])) > _MOST_CATEGORIES:
        return False
    texts = {text for text in set(column.texts()) if not is_missing(text)}
    if not all(text in ("-1", "0", "1", "0.0", "1.0") or not is_number(text) for text in texts):
        return False
    return {_verdict(text, None) for text in texts} == {0.0, 1.0}
