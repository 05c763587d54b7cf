"""A table as it was read, before any column has a role."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank_predictor.arrays import Floats, Indices
from faultrank_predictor.errors import TableError

MAX_BYTES = 1024**3
MAX_COLUMNS = 2000
MAX_CELLS = 100_000_000
# Cells are kept joined, which takes a tenth of the memory of a string each. No text has this in it.
SEPARATOR = "\0"
MISSING = {
    *("", "?", "-", "--", "\u2013", "\u2014", ".", "na", "n/a", "n.a.", "nan", "null", "none"),
    *("<na>", "#n/a", "#div/0!", "#value!", "#num!"),
}
GROUP_MARKS = " '\u2019\u00a0\u202f\u2009"
# For each decimal mark, the numbers that can be written with it.
NUMBERS = {
    mark: re.compile(
        rf"[-+\u2212]?(?:(?:[1-9]\d{{0,2}}(?:[{grouping}{GROUP_MARKS}]\d{{3}})+|\d+)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?(?:\s?%)?"
    )
    for mark, grouping in (".,", ",.")
}
_SAMPLE_CHARACTERS = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: str | NDArray[Any]
    """Text joined by `SEPARATOR`, or the numbers of a format that has types."""
    parsed: dict[str, Floats] = field(default_factory=dict)
    """Its values by each decimal mark that it has been read with."""

    @classmethod
    def of(cls, name: str, values: Iterable[object]) -> "Column":
        return cls(name, SEPARATOR.join(map(cell_text, values)))

    def texts(self) -> list[str]:
        if isinstance(self.cells, str):
            return [cell.strip() for cell in self.cells.split(SEPARATOR)]
        return [cell_text(number) for number in self.cells.tolist()]

    @cached_property
    def sample(self) -> list[str]:
        """The first cells that are filled. There are none only if the column is empty."""
        if not isinstance(self.cells, str):
            return list(map(cell_text, self.cells[~np.isnan(self.cells)][:1000].tolist()))
        first = self.cells.lstrip(SEPARATOR)[:_SAMPLE_CHARACTERS].split(SEPARATOR)
        filled = [cell.strip() for cell in first if not is_missing(cell)]
        return filled or [cell for cell in set(self.texts()) if not is_missing(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is meant to hold numbers: most of its filled cells do."""
        numbers = sum(count for cell, count in Counter(self.sample).items() if is_number(cell))
        return 2 * numbers >= len(self.sample)

    def only(self, rows: Indices) -> "Column":
        if isinstance(self.cells, str):
            return self.of(self.name, np.array(self.texts(), dtype=object)[rows])
        return Column(self.name, self.cells[rows])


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

    def only(self, rows: Indices) -> "Sheet":
        columns = [column.only(rows) for column in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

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


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def is_number(text: str) -> bool:
    return any(number.fullmatch(text.strip()) for number in NUMBERS.values())


def cell_text(value: object) -> str:
    """A typed cell as text. Spreadsheets keep whole numbers as floats."""
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    return "" if value is None else str(value).replace(SEPARATOR, "")


def check_size(rows: int = 0, columns: int = 0, size: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise TableError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise TableError(f"it has more than the limit of {MAX_CELLS:,} cells")
    if size > MAX_BYTES:
        raise TableError(f"it holds more than the limit of {MAX_BYTES // 1024**3} GiB")
