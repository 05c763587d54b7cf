"""CSV, TSV and their like."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from faultrank.study.tables.grid import SAMPLE_ROWS, Row, sheet_from_rows
from faultrank.study.tables.sheet import Sheet, is_number
from faultrank_predictor.errors import TableError

# The first wins a tie, and a comma or a space may also stand inside a number.
DELIMITERS = "\t;,| "
_is_our_layout = re.compile(r"(?:release  +)?language  +path  +line  +name ").match


def read_delimited(text: str) -> Sheet:
    if _is_our_layout(text):
        raise TableError("its numbers were rounded for reading: write it with --format csv")
    # As bytes, because StringIO would take four for each character.
    data = text.encode()
    delimiter = max(DELIMITERS, key=lambda delimiter: _numbers_found(data, delimiter))
    return sheet_from_rows(split_rows(data, delimiter), may_use_decimal_commas=delimiter == ";")


def _numbers_found(data: bytes, delimiter: str) -> int:
    """csv.Sniffer is misled by titles and decimal commas; the right split shows most numbers."""
    found = 0
    with suppress(TableError):
        for _, cells in islice(split_rows(data, delimiter), SAMPLE_ROWS):
            found += sum(map(is_number, cells)) if len(cells) > 1 else 0
    return found


def split_rows(data: bytes, delimiter: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"line {line} has a cell with no end: is a quote left open?") from error
