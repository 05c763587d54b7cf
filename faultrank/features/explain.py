"""Everything known about one row of a ranking, as data."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan, nan

import numpy as np

from faultrank.features.rank.ranking import Ranking, rank_project, with_coverage
from faultrank.signals.chronicle import Event
from faultrank.signals.coverage import Coverage
from faultrank.signals.own_history import Contributor, own_history
from faultrank.workspace.lookup import find_definition
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    METRICS,
    PREDICTOR_COLUMNS,
    Table,
    columns,
    complete,
)


@dataclass(frozen=True)
class Standing:
    """One metric of the row, against the rest of the project."""

    metric: str
    label: str
    value: float
    percentile: int  # the percentage of rows with a lower value
    median: float
    thresholds: dict[str, float]  # by predictor, for those that have one for this metric


@dataclass(frozen=True)
class Vote:
    predictor: str
    risk: float
    flagged: bool


@dataclass(frozen=True)
class Method:
    name: str
    path: str
    line: int
    cc: int
    sloc: int


@dataclass(frozen=True)
class Part:
    """A function in the explained class or file."""

    name: str
    path: str
    line: int
    cognitive: int | None  # None in a language that has no such figure
    sloc: int
    commits: int  # to its own code, in the years that were read
    fixes: list[Event]  # newest first


@dataclass(frozen=True)
class Gap:
    """What no test runs of one function, or of a file's code outside functions."""

    name: str  # empty outside functions
    path: str
    lines: int  # the executable ones
    missed: int
    ranges: list[tuple[int, int]]  # the first and last line of each


@dataclass(frozen=True)
class FileCommit:
    id: str
    time: int  # seconds since 1970
    subject: str


@dataclass(frozen=True)
class Neighbour:
    """A class that the explained one is coupled to."""

    name: str
    path: str
    line: int
    rank: int


@dataclass(frozen=True)
class Explanation:
    level: str
    language: str
    name: str
    path: str
    line: int
    rank: int
    out_of: int
    risk: float
    flagged: bool
    reasons: list[str]
    metrics: list[Standing]
    votes: list[Vote]
    activity: float | None  # None without history
    commits: list[FileCommit]  # to its files, newest first
    # The rest is empty for a function or a file.
    methods: list[Method]  # heaviest first
    uses: list[Neighbour]  # riskiest first
    used_by: list[Neighbour]
    method_groups: list[list[str]]  # no group shares a field with another
    engine: str | None = None  # which one read it; given with a compilation database only
    standouts: list[str] = field(default_factory=list)  # the measures in which it is highest
    chance: float | None = None  # of a fix within a year
    own_commits: int | None = None  # in the last year; None without history
    past_fixes: int | None = None
    history: list[Event] = field(default_factory=list)  # the commits to its own code, newest first
    contributors: list[Contributor] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # those that carry most of its risk first
    coverage: float | None = None  # the share of its executable lines that ran
    gaps: list[Gap] = field(default_factory=list)  # most lines missed first


@dataclass(frozen=True)
class Explained:
    explanation: Explanation
    notices: list[Notice]


def explain(workspace: Workspace, name: str) -> Explained:
    revision = workspace.now(exact=True)
    level, row = find_definition(revision, name)
    explainer = revision.once(explainer_of, level)
    ranking, explanation = explainer.ranking, explainer.explain(row)
    notices = revision.notices + ranking.notices
    if ranking.coverage and ranking.coverage.files and explanation.coverage is None:
        why = "no report that fits has its lines"
        notices.append(Notice(f"The coverage of {explanation.name} is unknown: {why}."))
    return Explained(explanation, notices)


def explainer_of(revision: Revision, level: str) -> "Explainer":
    return Explainer(revision, with_coverage(rank_project(revision, level), revision))


class Explainer:
    """Does the work on the whole project once, so that explaining every row is cheap."""

    def __init__(self, revision: Revision, ranking: Ranking) -> None:
        self._revision, self.ranking = revision, ranking
        self._table = table = ranking.table
        self._votes = ranking.votes
        metrics = complete(columns(ranking.level), table)
        predicted_from = complete(PREDICTOR_COLUMNS[ranking.level], table)
        self._medians = {name: float(np.median(table[name])) for name in metrics}
        self._percentiles = {
            name: 100 * np.searchsorted(np.sort(table[name]), table[name]) // len(ranking.risk)
            for name in self._medians
        }
        self._thresholds: dict[str, dict[str, float]] = {name: {} for name in self._medians}
        for predictor, vote in self._votes.items():
            if vote.thresholds is not None:
                pairs = zip(predicted_from, vote.thresholds.tolist(), strict=True)
                for name, threshold in pairs:
                    if not isnan(threshold):
                        self._thresholds[name][predictor] = threshold

    def explain(self, row: int) -> Explanation:
        ranking, project, activity = self.ranking, self.ranking.project, self.ranking.activity
        is_class, own = ranking.level == "class", ranking.own
        covered = nan if ranking.covered is None else round(float(ranking.covered[row]), 4)
        return Explanation(
            ranking.level,
            self._table["language"][row],
            *_place(self._table, row),
            rank=int(ranking.rank[row]),
            out_of=len(ranking.risk),
            risk=round(float(ranking.risk[row]), 8),
            flagged=bool(ranking.flagged[row]),
            reasons=ranking.reasons.of(row),
            metrics=[self._standing(name, row) for name in self._medians],
            votes=[
                Vote(name, round(float(vote.risk[row]), 8), bool(vote.flagged[row]))
                for name, vote in self._votes.items()
            ],
            activity=float(activity.score[row]) if activity else None,
            commits=[FileCommit(c.id, c.time, c.subject) for c in activity.commits(row)]
            if activity
            else [],
            methods=self._methods(row) if is_class else [],
            uses=self._neighbours(project.uses(row)) if is_class else [],
            used_by=self._neighbours(project.used_by(row)) if is_class else [],
            method_groups=self._method_groups(row) if is_class else [],
            engine=self._table["engine"][row] if "engine" in self._table else None,
            standouts=ranking.reasons.standouts(row),
            chance=None if ranking.chance is None else float(ranking.chance[row]),
            own_commits=int(own.commits_in_last_year[row]) if own else None,
            past_fixes=int(own.fixes[row]) if own else None,
            history=own.events(row) if own else [],
            contributors=own.contributors(row) if own else [],
            parts=self._parts(row) if ranking.level != "function" else [],
            coverage=None if isnan(covered) else covered,
            gaps=self._gaps(ranking.coverage, row) if ranking.coverage and covered < 1 else [],
        )

    def _gaps(self, coverage: Coverage, row: int) -> list[Gap]:
        by_function = defaultdict(list)
        for stretch in coverage.missed(self.ranking.level, row):
            by_function[stretch.function, stretch.path].append(stretch)
        gaps, (executable, _) = [], coverage.counts("function")
        for (at, path), stretches in by_function.items():
            missed = sum(stretch.lines for stretch in stretches)
            name, lines = (self._functions["name"][at], executable[at]) if at >= 0 else ("", missed)
            ranges = [(stretch.line, stretch.end_line) for stretch in stretches]
            gaps.append(Gap(name, path, int(lines), missed, ranges))
        return sorted(gaps, key=lambda gap: -gap.missed)

    def _parts(self, row: int) -> list[Part]:
        table, project = self._functions, self.ranking.project
        own = own_history(self._revision, "function")
        owners = project.row_of_unit(self.ranking.level)[project.units.function_units]
        parts = []
        for at in np.flatnonzero(owners == row).tolist():
            events, cognitive = own.events(at) if own else [], table["cognitive"][at]
            figures = (
                None if isnan(cognitive) else int(cognitive),
                int(table["sloc"][at]),
                len(events),
            )
            parts.append(Part(*_place(table, at), *figures, [e for e in events if e.fix_reason]))
        return sorted(
            parts,
            key=lambda p: (-len(p.fixes), -(p.commits + 1) * ((p.cognitive or 0) + p.sloc / 10)),
        )

    @cached_property
    def _functions(self) -> Table:
        return self.ranking.project.table("function")

    def _standing(self, name: str, row: int) -> Standing:
        return Standing(
            name,
            METRICS[name].label,
            self._table[name][row].item(),
            int(self._percentiles[name][row]),
            self._medians[name],
            self._thresholds[name],
        )

    def _methods(self, row: int) -> list[Method]:
        table = self._functions
        methods = [
            Method(*_place(table, at), int(table["cc"][at]), int(table["sloc"][at]))
            for at in self.ranking.project.methods(row)
        ]
        return sorted(methods, key=lambda method: (-method.cc, -method.sloc))

    def _neighbours(self, rows: list[int]) -> list[Neighbour]:
        neighbours = [Neighbour(*_place(self._table, r), int(self.ranking.rank[r])) for r in rows]
        return sorted(neighbours, key=lambda neighbour: neighbour.rank)

    def _method_groups(self, row: int) -> list[list[str]]:
        names = self._functions["name"]
        return [[names[at] for at in group] for group in self.ranking.project.method_groups(row)]


def _place(table: Table, row: int) -> tuple[str, str, int]:
    return table["name"][row], table["path"][row], int(table["line"][row])
