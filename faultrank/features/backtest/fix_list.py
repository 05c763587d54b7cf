"""Reading a user's list of fixes: commits, or classes that each have a release or a date."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from faultrank.study.tables.delimited import DELIMITERS, split_rows
from faultrank.study.tables.grid import SAMPLE_ROWS, Row
from faultrank.study.tables.reading import read_text
from faultrank.study.tables.table import about
from faultrank_predictor.errors import TableError
from faultrank_predictor.size import plain_name

_HEADINGS = {
    "commit": ("commit", "commitid", "commithash", "fixcommit", "sha", "hash"),
    "class": ("class", "classname", "name"),
    "path": ("path", "file", "filename"),
    "release": ("release", "tag", "version"),
    "date": ("date", "fixdate", "day"),
    "fixes": ("fixes", "bugs", "defects", "count"),
}


@dataclass(frozen=True)
class ListedFix:
    """Cells that the list lacks are empty."""

    place: str  # in the file, for messages
    commit: str
    name: str
    path: str
    release: str
    time: int | None  # the end of its day
    count: int


def read_fix_list(file: Path) -> list[ListedFix]:
    """The reader of metric tables finds a header by the numbers below it, and a list has none."""
    with about(str(file)):
        data = read_text(str(file)).encode()
        delimiter = max(DELIMITERS, key=lambda one: len(_find_header(split_rows(data, one))))
        rows = split_rows(data, delimiter)
        positions = _find_header(rows)
        if not positions:
            raise TableError("it needs a column `commit`, or a column `class`")
        fixes = []
        for line, texts in rows:
            cells = {role: texts[at].strip() for role, at in positions.items() if at < len(texts)}
            if cells.get("commit") or cells.get("class"):
                fixes.append(_listed_fix(f"line {line}", defaultdict(str, cells)))
        return fixes


def _find_header(rows: Iterator[Row]) -> dict[str, int]:
    """Reads up to the header, and gives the position of each column that it knows."""
    with suppress(TableError):
        for _, cells in islice(rows, SAMPLE_ROWS):
            plain = list(map(plain_name, cells))
            positions = {
                role: plain.index(name)
                for role, names in _HEADINGS.items()
                for name in reversed(names)
                if name in plain
            }
            if (
                "commit" in positions
                and "class" in positions
                and plain[positions["class"]] == "name"
            ):
                del positions["class"]  # beside a commit, it is more likely the author's
            if positions.keys() & {"commit", "class"}:
                return positions
    return {}


def _listed_fix(place: str, cells: Mapping[str, str]) -> ListedFix:
    count = re.fullmatch(r"(\d{1,9})([.,]0+)?", cells["fixes"] or "1")
    if count is None:
        raise TableError(f"{place}: {cells['fixes'][:40]!r} is not a number of fixes")
    needs_date = cells["date"] and cells["class"] and not cells["release"]
    return ListedFix(
        place,
        cells["commit"],
        cells["class"],
        cells["path"].replace("\\", "/").removeprefix("./"),
        cells["release"],
        _end_of_day(cells["date"], place) if needs_date else None,
        int(count[1]),
    )


def _end_of_day(text: str, place: str) -> int:
    try:
        day = datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        raise TableError(f"{place}: write the date {text[:40]!r} as YYYY-MM-DD") from None
    return int(datetime(day.year, day.month, day.day, 23, 59, 59, tzinfo=UTC).timestamp())
