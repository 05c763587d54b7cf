"""Rows of totals, which would rank first. They are known by their arithmetic, in any language."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from faultrank.study.tables.headings import is_identifying
from faultrank.study.tables.numbers import read_numbers
from faultrank.study.tables.sheet import Column, Sheet
from faultrank.wording import listed
from faultrank_predictor.arrays import Floats, Indices
from faultrank_predictor.errors import TableError

_says_total = re.compile(
    r"\W*((grand|sub)\W*)?(totals?|sum|average|avg|mean|median|(max|min)(imum)?)\W*", re.IGNORECASE
).fullmatch
_MOST_AT_AN_END = 8
# The larger the sums, the less likely they are to be hit by accident.
_LEAST_PRODUCT_OF_SUMS = 1000


def without_totals(sheet: Sheet, decimal: str | None) -> Sheet:
    numbers: dict[Column, Floats] = {}
    for column in sheet.columns:
        if column.is_numeric and not is_identifying(column.name):
            with suppress(TableError):  # refused later, if the column is needed
                (numbers[column],) = read_numbers(sheet, [column], decimal)
    rows, columns = np.arange(len(sheet.lines)), list(numbers.values())
    outer = [*rows[:_MOST_AT_AN_END], *rows[-_MOST_AT_AN_END:]]
    texts = (column.texts() for column in sheet.columns if column not in numbers)
    named = {row for cells in texts for row in outer if _says_total(cells[row])}
    found = sorted({*_totals(columns, named, rows), *_totals(columns, named, rows[::-1])})
    if not 0 < len(found) <= len(rows) - 2:
        return sheet
    places = listed([str(sheet.lines[row]) for row in found], 5)
    sheet.notes.append(f"passed over the totals of other rows, in {sheet.line_word} {places}")
    return sheet.only(np.delete(rows, found))


def _totals(columns: list[Floats], named: set[int], rows: Indices) -> set[int]:
    """The sums of earlier rows, and the means or maxima that follow the data, wherever it ends."""
    ends = range(max(len(rows) - _MOST_AT_AN_END, len(rows) // 2 + 1), len(rows) + 1)
    witnesses = defaultdict(list)
    for values in columns:
        for end, sums in _sums(np.fmax(values[rows], 0), ends):
            witnesses[end, tuple(rows[sums])].append(values)
    totals: dict[int, set[int]] = {end: set() for end in ends}
    for (end, claimed), agreeing in witnesses.items():
        filled = sum(values[claimed[0]] > 0 for values in columns)
        product = math.prod(float(values[row]) for values in agreeing for row in claimed)
        if len(agreeing) >= max(min(2, filled), filled / 3) and product >= _LEAST_PRODUCT_OF_SUMS:
            totals[end].update(claimed)
    for end, found in totals.items():
        # A class may be named Total or Sum, so even with such a name its numbers must fit.
        if rest := [row for row in rows[end:] if found or row in named]:
            data = rows[:end][~np.isin(rows[:end], list(found))]
            found.update(row for row in rest if _summarises(columns, row, data, row in named))
    return max(totals.values(), key=len)


def _sums(values: Floats, ends: range) -> Iterator[tuple[int, list[int]]]:
    """Each way in which rows of one column add up three or more others before an end."""
    slack = 0 if (values == np.rint(values)).all() else 1e-3
    before, largest = np.append(0, values.cumsum()), int(values.argmax())
    nonzero = np.count_nonzero(values)
    for end in ends:
        terms = nonzero - np.count_nonzero(values[end:])
        # One total, after the data or sorted in among it.
        for row in {largest, *range(end, len(values))}:
            others = before[end] - values[row] * (row < end)
            if terms - (row < end) >= 3 and abs(values[row] - others) <= slack * others:
                yield end, [row]
        # Subtotals, each of the rows since the last, all the way back to the first row.
        subtotals, row = [], end - 1
        while row > 0 and values[row] > 0:
            wanted, margin = before[row] - values[row], slack * values[row]
            start = int(np.searchsorted(before[:row], wanted - margin))
            if abs(before[start] - wanted) > margin:
                break
            subtotals.append(row)
            row = start - 1
        if row < 0 and 1 < len(subtotals) < end / 2:
            yield end, subtotals


def _summarises(columns: list[Floats], row: int, data: Indices, is_named: bool) -> bool:
    """Whether most of a row's numbers are the sum, mean or the like of their column."""
    # Many real rows are at the minimum or the median.
    statistics: list[Any] = [np.sum, np.mean, np.max, np.std, *[np.min, np.median] * is_named]
    matches = []
    for values in columns:
        if values[row] > 0 and (known := values[data][~np.isnan(values[data])]).size:
            matches.append(np.isclose([f(known) for f in statistics], values[row], 0.01).any())
    return bool(2 * sum(matches) > len(matches))
