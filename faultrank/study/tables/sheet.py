"""A table as it was read, before any column has a role."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank_predictor.arrays import Floats
from faultrank_predictor.errors import TableError

MAX_BYTES = 1024**3
MAX_COLUMNS = 2000
MAX_CELLS = 100_000_000
# Cells are kept joined, which takes a tenth of the memory of a string each. No text has this in it.
SEPARATOR = "\0"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: str | NDArray[Any]
    """Text joined by `SEPARATOR`, or the numbers of a format that has types."""

    def texts(self) -> list[str]:
        if isinstance(self.cells, str):
            return [cell.strip() for cell in self.cells.split(SEPARATOR)]
        return [cell_text(number) for number in self.cells.tolist()]


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    lines: Sequence[int]
    """Where each row is in the file, for messages."""
    line_word: str = "line"
    may_use_decimal_commas: bool = False
    notes: list[str] = field(default_factory=list)

    def place(self, row: int, column: Column) -> str:
        return f"{self.line_word} {self.lines[row]}, column {column.name!r}"

    def convert(
        self, column: Column, read: Callable[[str], float | None], complaint: str
    ) -> Floats:
        """Read each distinct text once. The first that gives None is named in the complaint."""
        texts = column.texts()
        values = {text: read(text) for text in dict.fromkeys(texts)}
        for text, value in values.items():
            if value is None:
                place = self.place(texts.index(text), column)
                raise TableError(f"{place}: {complaint.format(repr(text[:40]))}")
        return np.array([values[text] for text in texts], dtype=np.float64)


def cell_text(value: object) -> str:
    """A typed cell as text. Spreadsheets keep whole numbers as floats."""
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    return "" if value is None else str(value).replace(SEPARATOR, "")


def text_column(name: str, values: Iterable[object]) -> Column:
    return Column(name, SEPARATOR.join(map(cell_text, values)))


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TableError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise TableError(f"it has more than the limit of {MAX_CELLS:,} cells")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(f"it holds more than the limit of {MAX_BYTES // 1024**3} GiB")
