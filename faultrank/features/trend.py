"""The figures of a project, and of each of its rows, over a series of releases."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.ranking import FEWEST_ROWS, predictor_input
from faultrank.workspace.lookup import find_row
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.tags import Release
from faultrank_extractor.matching.identity import Identities, identify
from faultrank_extractor.matching.lineage import Lineages
from faultrank_extractor.metrics.registry import REASON_COLUMNS, complete
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.project.levels import Table
from faultrank_extractor.project.rows import Project
from faultrank_extractor.releases.measurement import COMPLEX_ABOVE, Measurement, totals
from faultrank_predictor.arrays import Floats, Indices
from faultrank_predictor.methods import predict

PERCENTILE = 90
TOTAL_LABELS = {
    "files": "files",
    "classes": "classes",
    "functions": "functions",
    "sloc": "lines of code",
    "cc": "complexity",
    "avg_cc": "mean function complexity",
    "max_cc": "worst function complexity",
    "complex_functions": f"functions of complexity over {COMPLEX_ABOVE}",
}
_FURTHER_COLUMNS = {"class": ("nom", "nof", "rfc"), "function": (), "file": ("functions",)}


class _Name(NamedTuple):
    since: int  # the first release in which the row had it
    path: str
    name: str


@dataclass(frozen=True)
class _Point:
    numbers: Ints  # the lineage of each row
    values: dict[str, NDArray[np.int32]]
    figures: dict[str, float]


class Trend:
    """Releases are added oldest first. A row keeps one number, its lineage, through all of them."""

    def __init__(self, level: str) -> None:
        self.level = level
        self.labels: list[str] = []
        self.main_columns = list(REASON_COLUMNS[level])  # those that all rows so far have
        self._lineages = Lineages()
        self._points: list[_Point] = []
        self._names: list[list[_Name]] = []  # by lineage

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.main_columns, *_FURTHER_COLUMNS[self.level], "rank")

    def add_releases(self, releases: Iterable[tuple[Release, Measurement]]) -> None:
        for release, measured in releases:
            self._add(release.tag, measured.table, measured.identities, measured.totals)

    def add_project(self, label: str, project: Project) -> Ints:
        """Add a project that is no release, such as the working tree. Gives each row's lineage."""
        self._add(label, project.table(self.level), identify(project, self.level), totals(project))
        return self._points[-1].numbers

    def project_figures(self) -> Table:
        """A row for each release."""
        points = zip(self.labels, self._points, strict=True)
        return _table([{"release": label, **point.figures} for label, point in points])

    def matrix(self, column: str) -> Floats:
        """One of `columns` by lineage and release. It is NaN where a release lacks the row."""
        matrix = np.full((self._lineages.count, len(self._points)), np.nan)
        for at, point in enumerate(self._points):
            matrix[point.numbers, at] = point.values[column]
        return matrix

    def row_figures(self, lineage: int) -> Table:
        """A row for each release that holds the lineage."""
        rows = []
        for at, point in enumerate(self._points):
            for row in np.flatnonzero(point.numbers == lineage).tolist():
                _, path, name = max(name for name in self._names[lineage] if name.since <= at)
                values = {column: int(values[row]) for column, values in point.values.items()}
                place = {"release": self.labels[at], "path": path, "line": values.pop("line")}
                rows.append({**place, "name": name, **values, "of": len(point.numbers)})
        return _table(rows)

    def find(self, query: str) -> int:
        """The lineage that has the name in the last release or, failing that, had it earlier."""
        lines = np.zeros(self._lineages.count, dtype=np.int64)
        for point in self._points:
            lines[point.numbers] = point.values["line"]
        present = [(n, self._names[n][-1]) for n in self._points[-1].numbers.tolist()]
        try:
            return _Directory(present, lines).find(query, self.level)
        except InputError:
            latest = {(n, name.name): name for n, names in enumerate(self._names) for name in names}
            ever = [(number, name) for (number, _), name in latest.items()]
            return _Directory(ever, lines).find(query, self.level)

    def _add(self, label: str, table: Table, rows: Identities, sums: dict[str, Any]) -> None:
        self.main_columns = complete(self.main_columns, table)
        numbers = self._lineages.follow(rows)
        self._names += [[] for _ in range(self._lineages.count - len(self._names))]
        for number, path, name in zip(numbers.tolist(), rows.path, rows.name, strict=True):
            names = self._names[number]
            if not names or names[-1][1:] != (path, name):
                names.append(_Name(len(self._points), path, name))
        before = self._points[-1].numbers if self._points else numbers
        kept = int(np.isin(numbers, before).sum())
        figures: dict[str, float] = {
            **sums,
            **{f"p{PERCENTILE}_{c}": _percentile(table[c]) for c in self.main_columns},
            "appeared": len(numbers) - kept,
            "gone": len(before) - kept,
        }
        table = table | {"rank": _rank_by_metrics(table, self.level)}
        values = {column: table[column].astype(np.int32) for column in ("line", *self.columns)}
        self.labels.append(label)
        self._points.append(_Point(numbers, values, figures))


class _Directory:
    """Names of lineages, in the shape that `find_row` searches."""

    def __init__(self, entries: list[tuple[int, _Name]], lines: Ints) -> None:
        self._numbers = [number for number, _ in entries]
        self._table: Table = {
            "name": np.array([name.name for _, name in entries], dtype=object),
            "path": np.array([name.path for _, name in entries], dtype=object),
            "line": lines[self._numbers],
        }

    def table(self, level: str) -> Table:
        return self._table

    def find(self, query: str, level: str) -> int:
        return self._numbers[find_row(self, query, [level])[1]]


def _rank_by_metrics(table: Table, level: str) -> Indices:
    """As `rank --no-history`, so that the trend follows the code and not the calendar."""
    if len(table["name"]) < FEWEST_ROWS:
        return np.ones(len(table["name"]), dtype=np.intp)
    metrics = predictor_input(table, level)
    risk = predict("consensus", metrics, table["sloc"]).risk
    return np.argsort(np.argsort(-risk, kind="stable")) + 1


def _percentile(values: Ints) -> int:
    return int(np.percentile(values, PERCENTILE, method="inverted_cdf")) if len(values) else 0


def _table(rows: list[dict[str, Any]]) -> Table:
    return {
        name: np.array([row[name] for row in rows], object if isinstance(first, str) else None)
        for name, first in rows[0].items()
        if all(name in row for row in rows)
    }
