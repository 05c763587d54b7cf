"""The figures of a project, and of each of its rows, over a series of releases."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.ranking import predict_risk
from faultrank.signals.difficulty import judge
from faultrank.workspace.lookup import NoSuchRowError, find_row
from faultrank.workspace.notices import Notice
from faultrank.workspace.settings import Settings
from faultrank.workspace.survey import Survey
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    COMPLEX_ABOVE,
    FEWEST_ROWS,
    REASON_COLUMNS,
    Difficulties,
    Flags,
    InputError,
    Ints,
    Lineages,
    Measurement,
    ReleaseChoice,
    Table,
    complete,
)
from faultrank_predictor.arrays import Floats, Indices

PERCENTILE = 90
_LEAST_CHANGE_OF_SHARE = 0.02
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
    shown: Flags
    values: dict[str, NDArray[np.int32]]
    figures: dict[str, float]
    difficulties: Difficulties
    doubtful: Flags


class Trend:
    """Releases are added oldest first. A row keeps one number, its lineage, through all of them."""

    def __init__(self, level: str, settings: Settings) -> None:
        self.level = self.default_level = level
        self._settings = settings
        self.labels: list[str] = []
        self.main_columns = list(REASON_COLUMNS[level])  # those that all rows so far have
        self._lineages = Lineages()
        self._points: list[_Point] = []
        self._names: list[list[_Name]] = []  # by lineage

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.main_columns, *_FURTHER_COLUMNS[self.level], "rank")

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
                change, why = self.verdict(lineage, max(at - 1, 0), at)
                rows.append(
                    {
                        **place,
                        "name": name,
                        **values,
                        "of": len(point.numbers),
                        "change": change,
                        "why": why,
                    }
                )
        return _table(rows)

    def verdict(self, lineage: int, since: int, until: int) -> tuple[str, str]:
        """`worse` or `improved` between two releases, as in `diff`, and why; or blanks."""
        sides = []
        for point in (self._points[since], self._points[until]):
            rows = np.flatnonzero((point.numbers == lineage) & ~point.doubtful)
            sides += [point.difficulties.of(row) for row in rows.tolist()]
        judged = judge(sides[0], sides[1], self.level != "function") if len(sides) == 2 else None
        return ("worse" if judged.growth > 0 else "improved", judged.why) if judged else ("", "")

    def find(self, query: str) -> int:
        """The lineage that has the name in the last release or, failing that, had it earlier."""
        lines = np.zeros(self._lineages.count, dtype=np.int64)
        for point in self._points:
            lines[point.numbers[point.shown]] = point.values["line"][point.shown]

        def among(entries: list[tuple[int, _Name]]) -> int:
            entries = [(number, name) for number, name in entries if lines[number]]
            table = {
                "name": np.array([name.name for _, name in entries], dtype=object),
                "path": np.array([name.path for _, name in entries], dtype=object),
                "line": lines[[number for number, _ in entries]],
            }
            return entries[find_row(lambda level: table, query, [self.level])[1]][0]

        try:
            return among([(n, self._names[n][-1]) for n in self._points[-1].numbers.tolist()])
        except InputError:
            latest = {(n, name.name): name for n, names in enumerate(self._names) for name in names}
            return among([(number, name) for (number, _), name in latest.items()])

    def add_releases(self, survey: Survey) -> None:
        for release, measurement in survey:
            self.add(release.tag, measurement)

    def add(self, label: str, measurement: Measurement) -> Ints:
        """Gives each row's lineage."""
        table, rows, shown = measurement.table, measurement.identities, measurement.shown
        self.default_level = measurement.default_level
        self.main_columns = complete(self.main_columns, table)
        numbers = self._lineages.follow(rows)
        self._names += [[] for _ in range(self._lineages.count - len(self._names))]
        for number, path, name in zip(numbers.tolist(), rows.path, rows.name, strict=True):
            names = self._names[number]
            if not names or names[-1][1:] != (path, name):
                names.append(_Name(len(self._points), path, name))
        here, last = numbers[shown], self._points[-1] if self._points else None
        before = last.numbers[last.shown] if last else here
        kept = int(np.isin(here, before).sum())
        figures: dict[str, float] = {
            **measurement.totals,
            **{f"p{PERCENTILE}_{c}": _percentile(table[c][shown]) for c in self.main_columns},
            "appeared": len(here) - kept,
            "gone": len(before) - kept,
            "hard_share": measurement.hard_share,
        }
        table = table | {"rank": self._rank_by_metrics(table)}
        values = {column: table[column].astype(np.int32) for column in ("line", *self.columns)}
        self.labels.append(label)
        self._points.append(
            _Point(numbers, shown, values, figures, measurement.difficulties, measurement.doubtful)
        )
        return numbers

    def _rank_by_metrics(self, table: Table) -> Indices:
        """As `rank --no-history`, so that the trend follows the code and not the calendar."""
        if len(table["name"]) < FEWEST_ROWS:
            return np.ones(len(table["name"]), dtype=np.intp)
        risk = predict_risk(table, self.level, self._settings).risk
        return np.argsort(np.argsort(-risk, kind="stable")) + 1


@dataclass(frozen=True)
class Followed:
    trend: Trend
    name: str | None  # of the row that the figures are about; None for the project
    figures: Table  # a row for each release
    verdict: str  # over all of them, as a sentence
    notices: list[Notice]


def trend(workspace: Workspace, choice: ReleaseChoice, name: str | None) -> Followed:
    found, settings = workspace.releases(choice), workspace.settings

    def follow(level: str) -> tuple[Trend, Survey]:
        series, survey = Trend(level, settings), workspace.survey(found, level)
        series.add_releases(survey)
        return series, survey

    series, survey = follow(settings.chosen_level or "class")
    # Only the last release can tell that `rank` would take functions.
    if not (settings.level or settings.train is not None) and series.default_level != series.level:
        with suppress(NoSuchRowError):
            if name is not None:
                return _followed(series, name, survey.notices)
        series, survey = follow(series.default_level)
    return _followed(series, name, survey.notices)


def _followed(series: Trend, name: str | None, notices: list[Notice]) -> Followed:
    if name is None:
        figures = series.project_figures()
        return Followed(
            series, name, figures, direction_of(*figures["hard_share"][[0, -1]]), notices
        )
    figures = series.row_figures(lineage := series.find(name))
    change, why = series.verdict(lineage, *map(series.labels.index, figures["release"][[0, -1]]))
    words = {"worse": f"It got worse: {why}.", "improved": f"It improved: {why}."}
    return Followed(
        series, name, figures, words.get(change, "It got neither better nor worse."), notices
    )


def direction_of(was: float, now: float) -> str:
    """A project's verdict, by the share of its code that is hard to follow. Growth moves none."""
    code = "of the code in functions is in long or tangled ones"
    if abs(now - was) < _LEAST_CHANGE_OF_SHARE:
        return f"Neither better nor worse: {now:.0%} {code}."
    return f"{'Worse' if now > was else 'Better'}: {now:.0%} {code}, against {was:.0%} at first."


def _percentile(values: Ints) -> int:
    return int(np.percentile(values, PERCENTILE, method="inverted_cdf")) if len(values) else 0


def _table(rows: list[dict[str, Any]]) -> Table:
    return {
        name: np.array([row[name] for row in rows], object if isinstance(first, str) else None)
        for name, first in rows[0].items()
        if all(name in row for row in rows)
    }
