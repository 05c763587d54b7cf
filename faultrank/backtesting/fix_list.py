"""Reading a user's list of fixes: commits, or classes that each have a release or a date."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from faultrank.tables.labels import read_label
from faultrank.tables.reading import read_sheet
from faultrank.tables.sheet import Column, Sheet
from faultrank.tables.table import about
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
    with about(str(file)):
        sheet = read_sheet(file)
        by_heading = {plain_name(column.name): column for column in reversed(sheet.columns)}
        columns = {
            role: next((by_heading[name] for name in names if name in by_heading), None)
            for role, names in _HEADINGS.items()
        }
        if not (columns["commit"] or columns["class"]):
            raise TableError("it needs a column `commit`, or a column `class`")
        rows = len(sheet.lines)
        cells = {
            role: column.texts() if column else [""] * rows for role, column in columns.items()
        }
        counts = _counts(sheet, columns["fixes"])
        fixes = []
        for row, line in enumerate(sheet.lines):
            place = f"{sheet.line_word} {line}"
            commit, name, path, release, day, _ = (texts[row] for texts in cells.values())
            if commit or name:
                path = path.replace("\\", "/").removeprefix("./")
                time = _end_of_day(day, place) if day and name else None
                fixes.append(ListedFix(place, commit, name, path, release, time, counts[row]))
        return fixes


def _counts(sheet: Sheet, column: Column | None) -> list[int]:
    """A whole number is a count, a verdict such as `yes` is 1 or 0, and a gap is 1."""
    if column is None:
        return [1] * len(sheet.lines)
    verdicts = zip(column.texts(), read_label(sheet, column).tolist(), strict=True)
    return [
        int(text) if text.isdecimal() and len(text) < 10 else int(verdict != 0)
        for text, verdict in verdicts
    ]


def _end_of_day(text: str, place: str) -> int:
    try:
        day = datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        raise TableError(f"{place}: write the date {text[:40]!r} as YYYY-MM-DD") from None
    return int(datetime(day.year, day.month, day.day, 23, 59, 59, tzinfo=UTC).timestamp())
