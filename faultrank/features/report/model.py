"""A report as data. Every format is written from it, and the JSON format is it.

The docstrings and `_about` texts become docs/report.schema.json. A field that came after a
release has a default, so that the reports which users have stored still decode.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from faultrank.features.backtest.calibration import Band
from faultrank.features.backtest.scores import DEFAULT, Score
from faultrank.features.diff.comparison import Verdict
from faultrank.features.plan.model import Action

Level = str
Rows = list[list[int]]


def _about(text: str) -> Meta:
    return Meta(description=text)


class Subject(Struct):
    """What was read."""

    name: str
    folder: Annotated[str, _about("The part that is shown; empty for all of it.")]
    commit: str | None
    date: Annotated[str | None, _about("The commit's day, in UTC.")]
    release: Annotated[str | None, _about("The commit's tag, if it is a release.")]
    is_working_tree: Annotated[bool, _about("Uncommitted edits were read too.")]
    source_url: Annotated[str | None, _about("Append a path to link to a file.")]
    commit_url: Annotated[str | None, _about("Append an id to link to a commit.")]
    edited: Annotated[list[str], _about("Source files that differ from the commit.")] = []


class Entry(Struct):
    """A class, function or file of the report's level."""

    rank: Annotated[int, _about("1 is the riskiest. Its row in the table is rank - 1.")]
    name: str
    path: str
    line: int
    flagged: bool
    reasons: list[str]
    change: Verdict | None
    chance: Annotated[float | None, _about("Of a fix within a year.")] = None
    past_fixes: Annotated[int | None, _about("To its own code, in three years.")] = None
    coverage: Annotated[float | None, _about("The share of its lines that tests run.")] = None
    owners: Annotated[list[str] | None, _about("By CODEOWNERS; null without --names.")] = None


class Step(Struct):
    """An action of the plan that lies in a row, read as: action, the entry's name, then why."""

    action: str
    entry: Entry
    why: str


class Change(Struct):
    """A row that differs from the baseline. One that is gone has its old name and place."""

    verdict: Verdict
    name: str
    path: str
    line: int
    flagged: bool
    rank: int | None
    old_rank: int | None
    old_name: str | None
    old_path: str | None
    metrics: Annotated[dict[str, tuple[int | None, int | None]], _about("Before and after.")]
    why: Annotated[str, _about("What made it better or worse, or where it went.")] = ""


class Fork(Struct):
    """The last commit that a baseline on a side branch shares with the analysed one."""

    commit: str
    date: str


class Changes(Struct):
    """What happened since the baseline."""

    since: Annotated[str, _about("The baseline's tag, revision or day.")]
    commit: str
    date: str
    rows: list[Change]
    fork: Fork | None = None
    predates_history: Annotated[bool, _about("It is older than the commits read.")] = False

    def of(self, *verdicts: str) -> list[Change]:
        return [change for change in self.rows if change.verdict in verdicts]


class Columns(Struct, omit_defaults=True):
    """What names each row, and its verdict."""

    language: list[str]
    path: list[str]
    line: list[int]
    name: list[str]
    risk: Annotated[list[float], _about("An order from 0 to 1, not a probability.")]
    flagged: list[bool]
    reasons: list[list[str]]
    parameters: Annotated[list[str] | None, _about("Of functions.")]
    shown: Annotated[list[bool] | None, _about("Under the paths asked for; absent for all.")] = None
    end_line: list[int] | None = None
    chance: Annotated[list[float] | None, _about("Of a fix within a year, if known.")] = None
    coverage: Annotated[list[float | None] | None, _about("Shares; with --coverage.")] = None
    owners: Annotated[list[list[str]] | None, _about("By CODEOWNERS; with --names.")] = None


class Vote(Struct):
    """One predictor's verdict on each row."""

    risk: list[float]
    flagged: list[bool]
    thresholds: Annotated[dict[str, float], _about("By metric.")]


class Work(Struct):
    """The commits to each row's files."""

    this_year: list[int]
    in_three_years: list[int]
    latest: Annotated[Rows, _about("Positions in the report's commits, newest first.")]


class Own(Struct):
    """The commits of three years to each row's own code. Layout and comments do not count."""

    own_commits: Annotated[list[int], _about("In the last year.")]
    past_fixes: list[int]
    authors: list[int]
    commits: Annotated[
        list[list[tuple[int, int, int]]],
        _about("Newest first: a position in the report's commits, lines added, lines removed."),
    ]


class Structure(Struct):
    """For each class, rows of the function table and of the class table."""

    methods: Annotated[Rows, _about("Heaviest first.")]
    method_groups: Annotated[list[Rows], _about("No two groups share a field.")]
    uses: Rows
    used_by: Rows
    files: Annotated[list[list[str]] | None, _about("Paths, most of its code first.")] = None


class Table(Struct):
    """All rows of a level, riskiest first. Each list has an item for each row."""

    columns: Columns
    metrics: dict[str, list[float]]
    medians: dict[str, float]
    main_metrics: Annotated[list[str], _about("Those that reasons are drawn from.")]
    votes: dict[str, Vote]
    work: Annotated[Work | None, _about("Null without history.")]
    structure: Annotated[Structure | None, _about("Of classes.")]
    own: Annotated[Own | None, _about("Null without history.")] = None


class Commit(Struct, omit_defaults=True):
    """A commit that some table points to."""

    id: str
    date: str
    subject: str
    is_fix: bool = False
    is_new: Annotated[bool, _about("The baseline lacks it.")] = False
    author: Annotated[str | None, _about("With --names.")] = None


class Trends(Struct):
    """Figures at the last releases, oldest first, and then as the project is now."""

    labels: list[str]
    project: Annotated[dict[str, list[float]], _about("By figure, then release.")]
    rows: Annotated[
        dict[str, list[list[int | None]]],
        _about("By metric, then row, then release. Ranks here are by metrics alone."),
    ]
    commits: Annotated[
        list[int | None], _about("To the source, since the release before; null if unknown.")
    ] = []
    fixes: Annotated[list[int | None], _about("Of those commits.")] = []


class TestedRelease(Struct):
    """A past release's ranking, held against the fixes that followed."""

    release: str
    classes: int
    fixed: int
    scores: Annotated[dict[str, Score], _about("By order; empty if too few were fixed.")]


class BacktestResult(Struct):
    """How well the ranking foretold this project's fixes, beside size and chance."""

    source: str
    verdict: str
    releases: list[TestedRelease]
    means: dict[str, Score]
    order: Annotated[str, _about("The report's own, which the verdict is about.")] = DEFAULT
    calibration: Annotated[list[Band], _about("Chances, beside what happened.")] = []


class Unread(Struct):
    """A file that was not read, or not in full."""

    path: str
    reason: str
    is_partly_read: bool


class Definition(Struct):
    """What a metric means."""

    label: str
    definition: str


class Report(Struct, kw_only=True):
    """Where a project's risk is, what changed, and what to do first."""

    format_version: Annotated[Literal[1], _about("Rises when a field goes or changes meaning.")]
    faultrank_version: str
    subject: Subject
    level: Annotated[Level, _about("Of riskiest, changes and trends: class, function or file.")]
    predictor: str
    totals: dict[str, float]
    first_steps: list[Step]
    riskiest: list[Entry]
    changes: Changes | None
    trends: Trends | None
    backtest: BacktestResult | None
    missing: Annotated[dict[str, str], _about("Why changes, trends or backtest is null.")]
    left_out: Annotated[dict[str, int], _about("Files, by kind.")]
    unread: list[Unread]
    notes: list[str]
    definitions: dict[str, Definition]
    commits: list[Commit]
    tables: Annotated[dict[Level, Table], _about("By level; a level without rows is absent.")]
    plan: Annotated[list[Action], _about("As `faultrank plan`; people only with --names.")] = []
    left_out_places: Annotated[
        dict[str, dict[str, int]], _about("Files by kind, then by folder or path; most first.")
    ] = {}

    def __repr__(self) -> str:
        return f"<Report on {self.subject.name}>"
