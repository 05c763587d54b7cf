"""The parts of a report that need git's history. One that cannot be made says why."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from faultrank.features.backtest.scores import DEFAULT, ORDERS, RANDOM, SIZE, Score
from faultrank.features.diff import comparison
from faultrank.features.rank.ranking import Ranking
from faultrank.features.report.fixes import fixes_by_release
from faultrank.features.report.model import (
    BacktestResult,
    Change,
    Changes,
    Fork,
    TestedRelease,
    Trends,
)
from faultrank.features.trend import Trend
from faultrank.wording import day
from faultrank.workspace.baseline import Baseline, named_baseline, releases_before
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    REASON_COLUMNS,
    UNSHALLOW,
    Found,
    InputError,
    ReleaseChoice,
    ancestry,
    summarise,
)

_SPAN_WITHOUT_RELEASES = "30 days"
_SHALLOW = f"this clone is shallow: {UNSHALLOW}"


RELEASES_SHOWN = 10


@dataclass(frozen=True)
class Request:
    """What a report is asked to cover, beyond the settings."""

    since: str | None
    releases: ReleaseChoice
    backtest: bool
    names: bool  # of people and teams


@dataclass
class Past:
    release: str | None = None  # of the analysed commit
    changes: Changes | None = None
    new_commits: frozenset[str] = frozenset()  # those that the baseline lacks
    trends: Trends | None = None
    backtest: BacktestResult | None = None
    missing: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    @contextmanager
    def unless_impossible(self, part: str) -> Iterator[None]:
        """Record why a part cannot be made, and go on without it."""
        try:
            yield
        except InputError as error:
            self.missing[part] = str(error)


def look_back(
    workspace: Workspace, revision: Revision, ranking: Ranking, request: Request, is_edited: bool
) -> Past:
    snapshot = revision.snapshot
    if not snapshot.commit:
        is_in_git = snapshot.location.repository is not None
        why = "there are no commits yet" if is_in_git else "this folder is not kept in git"
        if request.since is not None:
            raise InputError(f"cannot use --since: {why}")
        parts = ["changes", "trends", "backtest"] if request.backtest else ["changes", "trends"]
        return Past(missing=dict.fromkeys(parts, why))
    history = _History(workspace, revision, snapshot.commit, ranking, request, is_edited)
    past, baseline = Past(history.release), history.baseline()
    with past.unless_impossible("changes"):
        past.changes = history.changes(baseline)
        since = [snapshot.commit, f"^{past.changes.commit}"]
        past.new_commits = frozenset(ancestry(workspace.repository, since))
    with past.unless_impossible("trends"):
        past.trends = history.trends()
    with past.unless_impossible("backtest"):
        past.backtest = history.backtest() if request.backtest else None
    past.notices = history.notices
    return past


class _History:
    """The history behind a revision that has a commit."""

    def __init__(
        self,
        workspace: Workspace,
        now: Revision,
        commit: str,
        ranking: Ranking,
        request: Request,
        is_edited: bool,
    ) -> None:
        self.notices: list[Notice] = []
        self._workspace, self._repository = workspace, workspace.repository
        self._now, self._commit, self._ranking, self._request = now, commit, ranking, request
        self._found = workspace.releases(replace(request.releases, last=None), required=False)
        self._earlier = releases_before(self._repository, self._found.releases, commit)
        own = [release for release in self._found.releases if release.commit == commit][-1:]
        self.release, self._is_edited = own[0].tag if own else None, is_edited
        if is_edited:  # the edits follow the commit's own release
            self._earlier += own

    def baseline(self) -> Baseline | None:
        """Refuses a `since` that means nothing. None if a shallow clone does not reach it."""
        if (since := self._request.since) is not None:
            return named_baseline(self._repository, since, self._commit)
        if self._earlier:
            return Baseline(self._earlier[-1].tag, self._earlier[-1].commit)
        return named_baseline(self._repository, _SPAN_WITHOUT_RELEASES, self._commit)

    def changes(self, baseline: Baseline | None) -> Changes:
        if baseline is None:
            raise InputError(_SHALLOW)
        label = baseline.label
        if self._request.since is None and not self._earlier:
            if baseline.commit == self._commit and not self._is_edited:
                raise InputError("this is the first commit")
            text = f"With no earlier release, changes span the last {_SPAN_WITHOUT_RELEASES}."
            self.notices.append(Notice(text))
        span = self._workspace.delta(self._workspace.at(baseline.commit, label), self._now)
        self.notices += span.notices
        compared = comparison.compare_rankings(self._workspace, span, self._ranking)
        time, history = self._repository.commit_time(baseline.commit), self._now.history
        rows = [_change(compared, change) for change in compared.changes]
        is_old = history is not None and time < history.since
        return Changes(label, baseline.commit, day(time), rows, self._fork(baseline), is_old)

    def _fork(self, baseline: Baseline) -> Fork | None:
        base = self._repository.merge_base(baseline.commit, self._commit)
        if base is None or base == baseline.commit:
            return None
        return Fork(base, day(self._repository.commit_time(base)))

    def trends(self) -> Trends:
        if not self._earlier:
            why = self._found.why_none and f"no releases: {self._found.why_none}"
            raise InputError(why or "no release comes before this commit")
        level, last = self._ranking.level, self._request.releases.last or RELEASES_SHOWN
        trend = Trend(level, self._now.settings)
        survey = self._workspace.survey(Found(self._earlier[-last:], []), level)
        trend.add_releases(survey)
        present = summarise(self._now, self._workspace.location, level)
        lineages = trend.add("now" if self._is_edited else self.release or "now", present)
        self.notices += map(Notice, self._found.notes)
        self.notices += [one for one in survey.unread if one.problem not in self._now.problems]
        figures = {name: values.tolist() for name, values in trend.project_figures().items()}
        rows = {}
        for name in (*trend.main_columns, "rank"):
            values = trend.matrix(name)[lineages[self._ranking.order]]
            whole = np.nan_to_num(values).astype(np.int64).astype(object)
            whole[np.isnan(values)] = None
            rows[name] = whole.tolist()
        labels = figures.pop("release")
        ends = {release.tag: release.commit for release in self._earlier[-last - 1 :]}
        work = fixes_by_release(self._now, ends | {labels[-1]: self._commit})
        commits, fixes = zip(*(work.get(label, (None, None)) for label in labels), strict=True)
        return Trends(labels, figures, rows, list(commits), list(fixes))

    def backtest(self) -> BacktestResult:
        from faultrank.features.backtest.run import RELEASES_TESTED, backtest

        result = backtest(self._workspace, replace(self._request.releases, last=RELEASES_TESTED))
        own = [note for note in result.notes if note not in self._found.notes]
        self.notices += [Notice(f"Back-test: {note}") for note in own]
        predictor = self._ranking.predictor
        order = predictor if predictor in ORDERS and predictor != "consensus" else DEFAULT
        if predictor not in ORDERS:
            why = f"{predictor} learns from later fixes, so the default order is tested instead"
            self.notices.append(Notice(f"Back-test: {why}."))

        def shown(scores: dict[str, Score]) -> dict[str, Score]:
            return {one: scores[one] for one in (order, DEFAULT, SIZE, RANDOM) if scores}

        releases = [
            TestedRelease(test.release, test.classes, test.fixed, shown(test.scores))
            for test in result.releases
        ]
        verdict = result.verdict_on(order)
        return BacktestResult(
            result.source, verdict, releases, shown(result.means), order, result.bands
        )


def _change(compared: comparison.Comparison, change: comparison.Shift) -> Change:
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
        change.why,
    )
