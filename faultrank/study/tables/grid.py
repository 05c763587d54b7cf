"""Rows of cells into columns: finding the header, and passing over titles, gaps and footers."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from faultrank.study.tables.sheet import SEPARATOR, Column, Sheet, check_size, is_missing, is_number
from faultrank.wording import counted
from faultrank_predictor.errors import TableError

# A row's line number, and its cells.
Row = tuple[int, list[str]]

SAMPLE_ROWS = 200
_ROWS_PER_CHUNK = 256


def sheet_from_rows(
    rows: Iterable[Row], line_word: str = "line", may_use_decimal_commas: bool = False
) -> Sheet:
    filled = (row for row in rows if any(map(str.strip, row[1])))
    sample = list(islice(filled, SAMPLE_ROWS))
    at = _find_header(sample, line_word)
    line, header = sample[at]
    notes = [f"took {line_word} {line} as the header, and passed over those above"] if at else []
    below = sample[at + 1 :]
    while below and _is_subheading(below[0][1]):
        notes.append(f"passed over {line_word} {below.pop(0)[0]}, which has no numbers")
    body = _body(chain(below, filled), header, line_word, notes)
    columns, lines = pack([" ".join(name.split()) for name in header], body)
    return Sheet(columns, lines, line_word, may_use_decimal_commas, notes)


def pack(names: list[str], rows: Iterator[Row]) -> tuple[list[Column], "array[int]"]:
    """The columns of rows that each have a cell for every name, and the rows' line numbers."""
    lines = array("q")
    parts: list[list[str]] = [[] for _ in names]
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        numbers, cells = zip(*chunk, strict=True)
        lines.extend(numbers)
        check_size(len(lines), len(names))
        for part, column in zip(parts, zip(*cells, strict=True), strict=True):
            part.append(SEPARATOR.join(column))
    columns = [Column(name, SEPARATOR.join(part)) for name, part in zip(names, parts, strict=True)]
    return columns, lines


def _find_header(sample: list[Row], line_word: str) -> int:
    """The fullest row that has words where the others have numbers."""
    if not sample:
        raise TableError("it is empty")
    rows = [cells for _, cells in sample]
    check_size(1, max(map(len, rows)))
    counts = Counter(at for cells in rows for at, cell in enumerate(cells) if is_number(cell))
    most = max(counts.values(), default=0)
    numeric = [position for position, count in counts.items() if 2 * count > most]
    if not numeric:
        raise TableError("it has no rows with numbers")
    headers: list[int] = []
    for at, cells in enumerate(rows):
        above_numbers = [cells[position] for position in numeric if position < len(cells)]
        numbers = sum(map(is_number, above_numbers))
        if 2 * numbers > len(numeric) and (headers or _filled(cells) > 2):
            break
        if sum(not is_missing(cell) for cell in above_numbers) > 2 * numbers:
            headers.append(at)
    if not headers:
        raise TableError(f"it has no header: {line_word} {sample[0][0]} should name the columns")
    return max(headers, key=lambda at: _filled(rows[at]))


def _is_subheading(cells: list[str]) -> bool:
    """Units or a rule, as opposed to a named row whose metrics are all missing."""
    words = sum(not is_missing(cell.strip("-=: ")) for cell in cells)
    return not any(map(is_number, cells)) and (words == 0 or 2 * words > len(cells))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _body(
    rows: Iterator[Row], header: list[str], line_word: str, notes: list[str]
) -> Iterator[Row]:
    """The data rows. A lone text may be a footnote, so it is held back until data follows it."""
    named = max(at for at, name in enumerate(header) if name.strip()) + 1
    held: list[Row] = []
    for line, cells in rows:
        if (len(cells) < 2 or not cells[1]) and named > 2 and _is_lone_text(cells):
            held.append((line, cells))
        elif not held and len(cells) == len(header) and cells != header:
            yield line, cells
        elif cells != header:  # files joined end to end repeat it
            for at, row in (*held, (line, cells)):
                if len(row) < named or (len(row) != len(header) and _filled(row[named:])):
                    count = counted(len(row), "cell")
                    raise TableError(f"{line_word} {at} has {count}, but the header has {named}")
                yield at, (row + [""] * len(header))[: len(header)]
            held.clear()
    if held:
        notes.append(f"passed over the text from {line_word} {held[0][0]} on, which has no numbers")


def _is_lone_text(cells: list[str]) -> bool:
    is_cut_short = len(cells) == 1 and re.fullmatch(r"\w\S*", cells[0])
    return _filled(cells) == 1 and not is_cut_short and not any(map(is_number, cells))
