"""Every level's ranking, by columns and riskiest first."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from itertools import pairwise
from math import isnan

import numpy as np
from msgspec import structs

from faultrank.features.explain import Explainer
from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.features.report.model import Columns, Commit, Own, Structure, Table, Vote, Work
from faultrank.features.report.privacy import public_subject
from faultrank.signals.chronicle import chronicle_of
from faultrank.signals.owners import Owners
from faultrank.wording import day
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import TRAINED
from faultrank_extractor import LEVELS, REASON_COLUMNS, Count, complete

_COMMITS_A_ROW = 8
_LONGEST_SUBJECT = 200


class Tables:
    """The tables by level, and the commits that they point to."""

    def __init__(self, revision: Revision, main: Ranking, owners: Owners | None) -> None:
        self._revision, self._owners = revision, owners
        self._positions: dict[str, int] = {}  # of commits, by id
        self._rankings = {
            level: main if level == main.level else self._rank_beside(main, level)
            for level in LEVELS
            if revision.project.count(level)
        }
        self.by_level = {level: self._table(one) for level, one in self._rankings.items()}

    def commits(self, new: Container[str], names: bool) -> list[Commit]:
        if not (history := self._revision.history):
            return []
        chronicle, root = (
            chronicle_of(self._revision, history),
            self._revision.snapshot.location.root,
        )
        place = {commit.id: at for at, commit in enumerate(history.commits)}
        commits = []
        for event in (chronicle.event(place[commit]) for commit in self._positions):
            subject = public_subject(event.subject, root)
            if len(subject) > _LONGEST_SUBJECT:
                subject = subject[: _LONGEST_SUBJECT - 1] + "…"
            author = public_subject(event.author, root) if names else None
            facts = (bool(event.fix_reason), event.commit in new, author)
            commits.append(Commit(event.commit, day(event.time), subject, *facts))
        return commits

    def _position(self, commit: str) -> int:
        return self._positions.setdefault(commit, len(self._positions))

    def _rank_beside(self, main: Ranking, level: str) -> Ranking:
        revision, settings = self._revision, self._revision.settings
        if settings.predictor == TRAINED:  # its labels are of one level
            revision = replace(revision, settings=structs.replace(settings, predictor="consensus"))
        return replace(rank_however_few(revision, level), coverage=main.coverage)

    def _table(self, ranking: Ranking) -> Table:
        table, order = ranking.table, ranking.order
        standings = Explainer(self._revision, ranking).explain(order.item(0)).metrics
        files = self._files(ranking)
        return Table(
            self._columns(ranking, files),
            {s.metric: table[s.metric][order].round(2).tolist() for s in standings},
            {standing.metric: round(standing.median, 2) for standing in standings},
            complete(REASON_COLUMNS[ranking.level], table),
            {
                name: Vote(
                    vote.risk[order].round(3).tolist(),
                    vote.flagged[order].tolist(),
                    {
                        s.metric: round(s.thresholds[name], 2)
                        for s in standings
                        if name in s.thresholds
                    },
                )
                for name, vote in ranking.votes.items()
            },
            self._work(ranking),
            self._structure(ranking, files) if ranking.level == "class" else None,
            self._own(ranking),
        )

    def _columns(self, ranking: Ranking, files: list[list[str]]) -> Columns:
        table, order, rows = ranking.table, ranking.order, ranking.order.tolist()
        project = ranking.project
        last_lines = project.units.counts[Count.LAST_LINE, project.unit_of_row(ranking.level)]
        columns = Columns(
            **{name: table[name][order].tolist() for name in ("language", "path", "line", "name")},
            risk=ranking.risk[order].round(8).tolist(),
            flagged=ranking.flagged[order].tolist(),
            reasons=[ranking.reasons.of(row) for row in rows],
            parameters=[*map(project.public_parameters, rows)] if "parameters" in table else None,
            shown=None if ranking.shown.all() else ranking.shown[order].tolist(),
            end_line=last_lines[order].tolist(),
            chance=None if ranking.chance is None else ranking.chance[order].tolist(),
        )
        if ranking.covered is not None and not np.isnan(ranking.covered).all():
            shares = ranking.covered[order].round(4).tolist()
            columns.coverage = [None if isnan(share) else share for share in shares]
        if self._owners:
            of = {file.path: self._owners.of(file.path) for file in project.files}
            columns.owners = [[*dict.fromkeys(o for p in paths for o in of[p])] for paths in files]
        return columns

    def _files(self, ranking: Ranking) -> list[list[str]]:
        """Each row's, by how much of its code they have; only those shown, if any is."""
        if ranking.level != "class":
            return [[path] for path in ranking.table["path"][ranking.order].tolist()]
        spans, files = ranking.project.spans("class"), ranking.project.files
        shows = self._revision.snapshot.location.shows
        code = [Counter[str]() for _ in ranking.order]
        for row, file, sloc in np.column_stack([spans.row, spans.file, spans.sloc]).tolist():
            code[row][files[file].path] += sloc
        ordered = ([path for path, _ in code[row].most_common()] for row in ranking.order.tolist())
        return [[*filter(shows, paths)] or paths for paths in ordered]

    def _work(self, ranking: Ranking) -> Work | None:
        if ranking.activity is None:
            return None
        work = Work(ranking.activity.commits_in_last_year[ranking.order].tolist(), [], [])
        for commits in map(ranking.activity.commits, ranking.order.tolist()):
            work.in_three_years.append(len(commits))
            work.latest.append([self._position(one.id) for one in commits[:_COMMITS_A_ROW]])
        return work

    def _own(self, ranking: Ranking) -> Own | None:
        if not (own := ranking.own):
            return None
        changes, places = own.changes, ranking.rank[own.changes.row] - 1
        order = np.lexsort((-changes.commit, -own.history.times[changes.commit], places))
        positions = [
            self._position(own.history.commits[at].id) for at in changes.commit[order].tolist()
        ]
        lines = changes.added[order].tolist(), changes.removed[order].tolist()
        items = list(zip(positions, *lines, strict=True))
        bounds = np.searchsorted(places[order], range(own.rows + 1)).tolist()
        counts = (own.commits_in_last_year, own.fixes, own.authors)
        commits, fixes, authors = (count[ranking.order].tolist() for count in counts)
        return Own(commits, fixes, authors, [items[start:stop] for start, stop in pairwise(bounds)])

    def _structure(self, classes: Ranking, files: list[list[str]]) -> Structure:
        project, table = classes.project, classes.project.table("function")
        class_at, functions = (classes.rank - 1).tolist(), self._rankings.get("function")
        function_at = (functions.rank - 1).tolist() if functions else []
        weight = list(zip(table["cc"].tolist(), table["sloc"].tolist(), strict=True))
        structure = Structure([], [], [], [], files)
        for row in classes.order.tolist():
            methods = sorted(project.methods(row), key=weight.__getitem__, reverse=True)
            structure.methods.append([function_at[method] for method in methods])
            groups = project.method_groups(row)
            structure.method_groups.append([[function_at[m] for m in group] for group in groups])
            structure.uses.append(sorted(class_at[other] for other in project.uses(row)))
            structure.used_by.append(sorted(class_at[other] for other in project.used_by(row)))
        return structure
