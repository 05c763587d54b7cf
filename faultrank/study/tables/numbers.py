"""Numbers as people write them: with either decimal mark, grouped digits, and gaps."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import numpy as np

from faultrank.study.tables.sheet import GROUP_MARKS, NUMBERS, SEPARATOR, Column, Sheet, is_missing
from faultrank_predictor.arrays import Floats
from faultrank_predictor.errors import TableError

DECIMAL_MARKS = {"point": ".", "comma": ","}
# Larger values would overflow when squared.
_LARGEST = 1e100
_MARKED_CELL = re.compile(r"(?<![^\0])[^\0.,]*+[.,][^\0]*")
_PLAIN_DIGITS = {
    mark: str.maketrans({**dict.fromkeys(f".,%{GROUP_MARKS}"), mark: ".", "\u2212": "-"})
    for mark in NUMBERS
}
_NO_NUMBER = "{} is not a number like the rest; correct it, or leave the column out with --ignore"


def read_numbers(sheet: Sheet, columns: list[Column], decimal: str | None) -> list[Floats]:
    """Each column's values, with NaN for each gap. `decimal` is the user's choice of mark."""
    if decimal and decimal not in DECIMAL_MARKS:
        raise TableError(f"the decimal mark must be point or comma, not {decimal!r}")
    marks = [DECIMAL_MARKS[decimal]] * len(columns) if decimal else _find_marks(sheet, columns)
    for column, mark in zip(columns, marks, strict=True):
        if mark not in column.parsed:
            values = _column_numbers(sheet, column, mark)
            for row in np.flatnonzero(np.abs(values) > _LARGEST).tolist():
                raise TableError(f"{sheet.place(row, column)}: the value is infinite or too large")
            column.parsed[mark] = values
    return [column.parsed[mark] for column, mark in zip(columns, marks, strict=True)]


def _find_marks(sheet: Sheet, columns: list[Column]) -> list[str]:
    """Each column's decimal mark: shown by its own cells or, failing that, by the other columns."""
    texts = [column.cells for column in columns if isinstance(column.cells, str)]
    if not sheet.may_use_decimal_commas and not any("," in text for text in texts):
        return ["."] * len(columns)
    own = [next((m for _, m in _marked(column) if len(m) == 1), "") for column in columns]
    if len(shown := {*own} - {""}) == 1:
        return [shown.pop()] * len(columns)
    for column, mark in zip(columns, own, strict=True):
        for cell, _ in () if mark else _marked(column):
            raise TableError(
                f"{sheet.place(column.texts().index(cell), column)}: {cell} may have decimals or "
                "thousands; give the decimal mark with --decimal point or --decimal comma"
            )
    return [mark or "." for mark in own]


def _marked(column: Column) -> Iterator[tuple[str, str]]:
    """The numbers with a point or comma, and the decimal marks that each allows: both for 1,234."""
    if isinstance(column.cells, str) and ("," in column.cells or "." in column.cells):
        for cell in (match[0].strip() for match in _MARKED_CELL.finditer(column.cells)):
            if marks := "".join(mark for mark in NUMBERS if NUMBERS[mark].fullmatch(cell)):
                yield cell, marks


def _column_numbers(sheet: Sheet, column: Column, mark: str) -> Floats:
    if not isinstance(column.cells, str):
        return np.asarray(column.cells, dtype=np.float64)
    if ("," if mark == "." else ".") not in column.cells:
        # Usually the cells are also JSON numbers, which msgspec reads far faster.
        listed = column.cells.replace(",", ".").replace(SEPARATOR, ",")
        with suppress(msgspec.DecodeError):
            return np.fromiter(msgspec.json.decode(f"[{listed}]", type=list[float]), np.float64)
    return sheet.convert(column, lambda text: _parse(text, mark), _NO_NUMBER)


def _parse(text: str, mark: str) -> float | None:
    if not NUMBERS[mark].fullmatch(text):
        return math.nan if is_missing(text) else None
    return float(text.translate(_PLAIN_DIGITS[mark])) / (100 if text.endswith("%") else 1)
