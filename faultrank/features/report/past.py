"""The parts of a report that need git's history. One that cannot be made says why."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from faultrank.features.backtest.scores import DEFAULT, RANDOM, SIZE, Score
from faultrank.features.diff import comparison
from faultrank.features.diff.revisions import analyse_revision, revision_snapshot
from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.features.report.baseline import Baseline, named_baseline, releases_before
from faultrank.features.report.model import BacktestResult, Change, Changes, TestedRelease, Trends
from faultrank.features.report.request import Request
from faultrank.features.trend import Trend
from faultrank.signals.log import commit_time
from faultrank.wording import day
from faultrank.workspace.analysis import Analysis
from faultrank.workspace.survey import Survey
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.repository import UNSHALLOW
from faultrank_extractor.git.tags import Found, find_releases
from faultrank_extractor.metrics.registry import REASON_COLUMNS
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.snapshots import repository_of

_SPAN_WITHOUT_RELEASES = "30 days"
_SHALLOW = f"this clone is shallow: {UNSHALLOW}"


@dataclass
class Past:
    release: str | None = None  # of the analysed commit
    changes: Changes | None = None
    trends: Trends | None = None
    backtest: BacktestResult | None = None
    missing: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def unless_impossible(self, part: str) -> Iterator[None]:
        """Record why a part cannot be made, and go on without it."""
        try:
            yield
        except InputError as error:
            self.missing[part] = str(error)


def look_back(
    analysis: Analysis,
    ranking: Ranking,
    reader: Reader,
    request: Request,
    options: Mapping[str, Any],
) -> Past:
    snapshot = analysis.snapshot
    if not snapshot.commit:
        is_in_git = snapshot.location.repository is not None
        why = "there are no commits yet" if is_in_git else "this folder is not kept in git"
        if request.since is not None:
            raise InputError(f"cannot use --since: {why}")
        parts = ["changes", "trends", "backtest"] if request.backtest else ["changes", "trends"]
        return Past(missing=dict.fromkeys(parts, why))
    history = _History(analysis, snapshot.commit, ranking, reader, request)
    past, baseline = Past(history.release), history.baseline()
    with past.unless_impossible("changes"):
        past.changes = history.changes(baseline)
    with past.unless_impossible("trends"):
        past.trends = history.trends()
    with past.unless_impossible("backtest"):
        past.backtest = history.backtest(options) if request.backtest else None
    past.notes = history.notes
    return past


class _History:
    """The history behind an analysis that has a commit."""

    def __init__(
        self, analysis: Analysis, commit: str, ranking: Ranking, reader: Reader, request: Request
    ) -> None:
        self.notes: list[str] = []
        self._analysis, self._commit, self._ranking = analysis, commit, ranking
        self._reader, self._request = reader, request
        self._location = analysis.snapshot.location
        self._repository = repository_of(self._location)
        self._found = find_releases(self._repository, request.tags, None, request.pre_releases)
        self._earlier = releases_before(self._repository, self._found.releases, commit)
        self.release = next((r.tag for r in self._found.releases if r.commit == commit), None)

    def baseline(self) -> Baseline | None:
        """Refuses a `since` that means nothing. None if a shallow clone does not reach it."""
        if (since := self._request.since) is not None:
            return named_baseline(self._repository, since, self._commit)
        if self._earlier:
            return Baseline(self._earlier[-1].tag, self._earlier[-1].commit)
        if self.release and not self._repository.is_shallow:
            return Baseline(self.release, self._commit)
        if recent := named_baseline(self._repository, _SPAN_WITHOUT_RELEASES, self._commit):
            self.notes.append(
                f"With no release to compare with, changes span the last {_SPAN_WITHOUT_RELEASES}."
            )
        return recent

    def changes(self, baseline: Baseline | None) -> Changes:
        if baseline is None:
            raise InputError(_SHALLOW)
        now, label = self._analysis, baseline.label
        snapshot = revision_snapshot(self._location, baseline.commit, label)
        before = analyse_revision(snapshot, label, now.settings, self._reader)
        old = rank_however_few(before, self._ranking.level)
        self.notes += [f"{p} (in {label})" for p in before.problems if p not in now.problems]
        unread = {p.path for p in before.problems + now.problems if not p.is_partly_read}
        compared = comparison.compare_rankings(old, self._ranking, unread)
        date = day(commit_time(self._repository, baseline.commit))
        rows = [_change(compared, change) for change in compared.changes]
        return Changes(label, baseline.commit, date, rows)

    def trends(self) -> Trends:
        if not self._earlier:
            cause = self._found.why_none.replace(f" in {self._repository.root}:", ":")
            raise InputError(cause or "no release comes before this commit")
        level = self._ranking.level
        found = Found(self._earlier[-self._request.last :], [], "")
        trend = Trend(level)
        survey = Survey(self._location, found, self._analysis.settings, self._reader, level)
        trend.add_releases(survey)
        lineages = trend.add_project(self.release or "now", self._analysis.project)
        told = tuple(map(str, self._analysis.problems))
        self.notes += self._found.notes + [p for p in survey.problems() if not p.startswith(told)]
        figures = {name: values.tolist() for name, values in trend.project_figures().items()}
        rows = {}
        for name in (*trend.main_columns, "rank"):
            values = trend.matrix(name)[lineages[self._ranking.order]]
            whole = np.nan_to_num(values).astype(np.int64).astype(object)
            whole[np.isnan(values)] = None
            rows[name] = whole.tolist()
        return Trends(figures.pop("release"), figures, rows)

    def backtest(self, options: Mapping[str, Any]) -> BacktestResult:
        from faultrank.features.backtest.run import RELEASES_TESTED, run_backtest

        tags, pre_releases = self._request.tags, self._request.pre_releases
        result = run_backtest(str(self._location), options, tags, RELEASES_TESTED, pre_releases)
        told = (*self._found.notes, self._reader.cache.problem)
        self.notes += [f"Back-test: {note}" for note in result.notes if note not in told]
        releases = [
            TestedRelease(test.release, test.classes, test.fixed, _beside_size(test.scores))
            for test in result.releases
        ]
        return BacktestResult(result.source, result.verdict, releases, _beside_size(result.means))


def _beside_size(scores: dict[str, Score]) -> dict[str, Score]:
    return {order: scores[order] for order in (DEFAULT, SIZE, RANDOM) if scores}


def _change(compared: comparison.Comparison, change: comparison.Change) -> Change:
    ranking, row = compared.place(change)
    old, was, table = compared.old, change.old_row, ranking.table
    metrics: dict[str, tuple[int | None, int | None]] = dict(change.moved_metrics)
    if was is None or change.new_row is None:
        for name in (REASON_COLUMNS[ranking.level][0], "sloc"):
            value = int(table[name][row])
            metrics[name] = (None, value) if was is None else (value, None)
    return Change(
        change.verdict,
        table["name"][row],
        table["path"][row],
        int(table["line"][row]),
        bool(ranking.flagged[row]),
        None if change.new_row is None else int(ranking.rank[row]),
        None if was is None else int(old.rank[was]),
        None if was is None else old.table["name"][was],
        None if was is None else old.table["path"][was],
        metrics,
    )
