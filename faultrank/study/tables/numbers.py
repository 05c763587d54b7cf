"""Numbers as people write them: with either decimal mark, grouped digits, and gaps."""

import math
import re
from collections.abc import Iterator

import msgspec
import numpy as np

from faultrank.study.tables.sheet import SEPARATOR, Column, Sheet
from faultrank_predictor.arrays import Floats
from faultrank_predictor.errors import TableError

MISSING = {
    *("", "?", "-", "--", "\u2013", "\u2014", ".", "na", "n/a", "n.a.", "nan", "null", "none"),
    *("<na>", "#n/a", "#div/0!", "#value!", "#num!"),
}
DECIMAL_MARKS = {"point": ".", "comma": ","}
# Larger values would overflow when squared.
LARGEST = 1e100
_SAMPLE_CHARACTERS = 20_000
_MARKED_CELL = re.compile(r"(?<![^\0])[^\0.,]*+[.,][^\0]*")
_GROUP_MARKS = " '\u2019\u00a0\u202f\u2009"


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}{_GROUP_MARKS}]\d{{3}})+|\d+)"
    return re.compile(
        rf"[-+\u2212]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?(?:\s?%)?"
    )


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN_DIGITS = {
    mark: str.maketrans({**dict.fromkeys(f".,%{_GROUP_MARKS}"), mark: ".", "\u2212": "-"})
    for mark in _PATTERNS
}


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def is_number(text: str) -> bool:
    return bool(_decimal_marks(text.strip()))


def is_numeric(column: Column) -> bool:
    """Whether the column is meant to hold numbers: most of its filled cells do."""
    if not isinstance(column.cells, str):
        return True
    sample = column.cells.lstrip(SEPARATOR)[:_SAMPLE_CHARACTERS].split(SEPARATOR)
    filled = [cell for cell in sample if not is_missing(cell)]
    filled = filled or [cell for cell in set(column.texts()) if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def is_empty(column: Column) -> bool:
    if not isinstance(column.cells, str):
        return bool(np.isnan(column.cells).all())
    return is_missing(column.cells.partition(SEPARATOR)[0]) and all(
        map(is_missing, set(column.texts()))
    )


def read_numbers(sheet: Sheet, columns: list[Column], decimal: str | None) -> list[Floats]:
    """Each column's values, with NaN for each gap. `decimal` is the user's choice of mark."""
    if decimal and decimal not in DECIMAL_MARKS:
        raise TableError(f"the decimal mark must be point or comma, not {decimal!r}")
    marks = [DECIMAL_MARKS[decimal]] * len(columns) if decimal else _find_marks(sheet, columns)
    numbers = [_column_numbers(sheet, *pair) for pair in zip(columns, marks, strict=True)]
    for column, values in zip(columns, numbers, strict=True):
        if ((values > LARGEST) | (values < -LARGEST)).any():
            row = int(np.nanargmax(np.abs(values)))
            raise TableError(f"{sheet.place(row, column)}: the value is infinite or too large")
    return numbers


def _decimal_marks(text: str) -> list[str]:
    """The decimal marks with which `text` is a number: both for 12 and for 1,234."""
    return [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text)]


def _find_marks(sheet: Sheet, columns: list[Column]) -> list[str]:
    """Each column's decimal mark: shown by its own cells or, failing that, by the other columns."""
    texts = [column.cells for column in columns if isinstance(column.cells, str)]
    if not sheet.may_use_decimal_commas and not any("," in text for text in texts):
        return ["."] * len(columns)
    own_marks = [_shown_mark(column) for column in columns]
    shown = {mark for mark in own_marks if mark}
    if len(shown) == 1:
        return [shown.pop()] * len(columns)
    for column, mark in zip(columns, own_marks, strict=True):
        if mark is None and (cell := next(_marked_numbers(column), None)):
            raise TableError(
                f"{sheet.place(column.texts().index(cell), column)}: {cell} may have decimals or "
                "thousands; give the decimal mark with --decimal point or --decimal comma"
            )
    return [mark or "." for mark in own_marks]


def _marked_numbers(column: Column) -> Iterator[str]:
    """The numbers that have a point or a comma in them."""
    if isinstance(column.cells, str) and ("," in column.cells or "." in column.cells):
        cells = (match[0].strip() for match in _MARKED_CELL.finditer(column.cells))
        yield from filter(is_number, cells)


def _shown_mark(column: Column) -> str | None:
    readings = map(_decimal_marks, _marked_numbers(column))
    return next((marks[0] for marks in readings if len(marks) == 1), None)


def _column_numbers(sheet: Sheet, column: Column, mark: str) -> Floats:
    if not isinstance(column.cells, str):
        return np.asarray(column.cells, dtype=np.float64)
    if (numbers := _plain_numbers(column.cells, mark)) is not None:
        return numbers
    complaint = (
        "{} is not a number like the rest; correct it, or leave the column out with --ignore"
    )
    return sheet.convert(column, lambda text: _parse(text, mark), complaint)


def _plain_numbers(cells: str, mark: str) -> Floats | None:
    """The usual case, where the cells are also JSON numbers, which msgspec reads far faster."""
    if ("," if mark == "." else ".") in cells:
        return None
    listed = cells.replace(",", ".").replace(SEPARATOR, ",")
    try:
        numbers = msgspec.json.decode(f"[{listed}]", type=list[float])
    except msgspec.DecodeError:
        return None
    return np.fromiter(numbers, np.float64, len(numbers))


def _parse(text: str, mark: str) -> float | None:
    if is_missing(text):
        return math.nan
    if not _PATTERNS[mark].fullmatch(text):
        return None
    value = float(text.translate(_PLAIN_DIGITS[mark]))
    return value / 100 if text.endswith("%") else value
