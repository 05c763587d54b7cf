"""The rows of totals that spreadsheets add below a table, and that would rank first."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from faultrank.study.tables.numbers import is_numeric, read_numbers
from faultrank.study.tables.sheet import SEPARATOR, Column, Sheet
from faultrank_predictor.errors import TableError
from faultrank_predictor.size import plain_name

_WORDS = {"total", "totals", "grandtotal", "sum", "average", "avg", "mean"}
_MOST_ROWS = 3


def without_totals(sheet: Sheet) -> Sheet:
    """A class may be named Total or Sum, so the row's numbers must also be sums or means."""
    count = 0
    while count < min(_MOST_ROWS, len(sheet.lines) - 2) and _has_word(sheet, count + 1):
        count += 1
    while count and not _sums_up(sheet, len(sheet.lines) - count):
        count -= 1
    if not count:
        return sheet
    note = f"passed over the totals from {sheet.line_word} {sheet.lines[-count]} on"
    columns = [_shortened(column, count) for column in sheet.columns]
    return replace(sheet, columns=columns, lines=sheet.lines[:-count], notes=[*sheet.notes, note])


def _has_word(sheet: Sheet, from_end: int) -> bool:
    return any(
        plain_name(column.cells.rsplit(SEPARATOR, from_end)[-from_end]) in _WORDS
        for column in sheet.columns
        if isinstance(column.cells, str)
    )


def _sums_up(sheet: Sheet, row: int) -> bool:
    matches: list[bool] = []
    for column in filter(is_numeric, sheet.columns):
        with suppress(TableError):
            values = read_numbers(sheet, [column], None)[0]
            if values[row] > 0:
                total = np.nansum(values[:row])
                matches.append(any(np.isclose(values[row], [total, total / row], rtol=0.01)))
    return 2 * sum(matches) > len(matches)


def _shortened(column: Column, count: int) -> Column:
    if isinstance(column.cells, str):
        return replace(column, cells=column.cells.rsplit(SEPARATOR, count)[0])
    return replace(column, cells=column.cells[:-count])
