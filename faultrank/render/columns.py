"""A table as the writers of every format take it."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Each column is a numpy array or a list. NaN and None are missing values.
Columns = Mapping[str, Any]

_ROWS_PER_CHUNK = 4096


def as_array(column: Any) -> NDArray[Any]:
    if isinstance(column, list | tuple) and not all(isinstance(x, int | float) for x in column):
        return np.fromiter(column, dtype=object, count=len(column))
    array = np.asarray(column)
    return array.astype(np.int8) if array.dtype == bool else array


def is_numeric(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "iuf"


def slices(table: Columns) -> Iterator[list[NDArray[Any]]]:
    arrays = [as_array(column) for column in table.values()]
    for start in range(0, len(arrays[0]), _ROWS_PER_CHUNK):
        yield [array[start : start + _ROWS_PER_CHUNK] for array in arrays]
