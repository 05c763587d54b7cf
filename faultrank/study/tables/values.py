"""A table's columns on their way out again: numbers as numbers, and names as they were written."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.study.tables.numbers import is_numeric, read_numbers
from faultrank.study.tables.sheet import Column
from faultrank.study.tables.table import Table
from faultrank_predictor.errors import TableError

# Not a version such as 1.10, nor a code such as 007.
_are_plain_integers = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17})(?:\0(?!\Z)|\Z))++").fullmatch


def typed_values(table: Table, column: Column) -> NDArray[Any]:
    if not isinstance(column.cells, str):
        return column.cells
    numbers = table.roles.numbers.get(column)
    if numbers is None and column in table.roles.names:
        if _are_plain_integers(column.cells):
            return np.array(column.texts(), dtype=np.int64)
    elif numbers is None and is_numeric(column):
        with suppress(TableError):  # nothing was predicted from it, so its text will do
            numbers = read_numbers(table.sheet, [column], table.choices.decimal)[0]
    if numbers is None:
        return np.array(column.texts(), dtype=object)
    is_whole = (numbers == np.rint(numbers)).all() and np.abs(numbers).max() < 2**53
    return numbers.astype(np.int64) if is_whole else numbers
