"""Every level's ranking, by columns and riskiest first."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from faultrank.features.explain import Explainer
from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.features.report.model import Columns, Commit, Structure, Table, Vote, Work
from faultrank.features.report.privacy import public_subject
from faultrank.wording import day
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import TRAINED
from faultrank_extractor import LEVELS, REASON_COLUMNS, complete
from faultrank_extractor import Commit as GitCommit

_COMMITS_A_ROW = 8
_LONGEST_SUBJECT = 200


def build_tables(revision: Revision, main: Ranking) -> tuple[dict[str, Table], list[Commit]]:
    """The tables by level, and the commits that they point to."""
    rankings = {
        level: main if level == main.level else _rank_other(revision, level)
        for level in LEVELS
        if len(revision.project.table(level)["name"])
    }
    positions: dict[GitCommit, int] = {}
    tables = {
        level: _table(revision, ranking, rankings.get("function"), positions)
        for level, ranking in rankings.items()
    }
    return tables, [_commit(commit, revision.snapshot.location.root) for commit in positions]


def _rank_other(revision: Revision, level: str) -> Ranking:
    settings = revision.settings
    if settings.predictor == TRAINED:  # its labels are of one level
        settings = structs.replace(settings, predictor="consensus")
    return rank_however_few(replace(revision, settings=settings), level)


def _table(
    revision: Revision, ranking: Ranking, functions: Ranking | None, positions: dict[GitCommit, int]
) -> Table:
    table, order, rows = ranking.table, ranking.order, ranking.order.tolist()
    standings = Explainer(revision, ranking).explain(rows[0]).metrics
    votes = ranking.votes
    return Table(
        Columns(
            **{name: table[name][order].tolist() for name in ("language", "path", "line", "name")},
            risk=ranking.risk[order].round(8).tolist(),
            flagged=ranking.flagged[order].tolist(),
            reasons=[ranking.reasons.of(row) for row in rows],
            parameters=list(map(ranking.project.public_parameters, rows))
            if "parameters" in table
            else None,
            shown=None if ranking.shown.all() else ranking.shown[order].tolist(),
        ),
        {s.metric: table[s.metric][order].round(2).tolist() for s in standings},
        {standing.metric: round(standing.median, 2) for standing in standings},
        complete(REASON_COLUMNS[ranking.level], table),
        {
            name: Vote(
                vote.risk[order].round(3).tolist(),
                vote.flagged[order].tolist(),
                {s.metric: round(s.thresholds[name], 2) for s in standings if name in s.thresholds},
            )
            for name, vote in votes.items()
        },
        _work(ranking, positions),
        _structure(ranking, functions) if ranking.level == "class" else None,
    )


def _work(ranking: Ranking, positions: dict[GitCommit, int]) -> Work | None:
    if ranking.activity is None:
        return None
    work = Work(ranking.activity.commits_in_last_year[ranking.order].tolist(), [], [])
    for commits in map(ranking.activity.commits, ranking.order.tolist()):
        work.in_three_years.append(len(commits))
        latest = commits[:_COMMITS_A_ROW]
        work.latest.append([positions.setdefault(commit, len(positions)) for commit in latest])
    return work


def _structure(classes: Ranking, functions: Ranking | None) -> Structure:
    project, table = classes.project, classes.project.table("function")
    class_at = (classes.rank - 1).tolist()
    function_at = (functions.rank - 1).tolist() if functions else []
    weight = list(zip(table["cc"].tolist(), table["sloc"].tolist(), strict=True))
    structure = Structure([], [], [], [])
    for row in classes.order.tolist():
        methods = sorted(project.methods(row), key=weight.__getitem__, reverse=True)
        structure.methods.append([function_at[method] for method in methods])
        groups = project.method_groups(row)
        structure.method_groups.append([[function_at[m] for m in group] for group in groups])
        structure.uses.append(sorted(class_at[other] for other in project.uses(row)))
        structure.used_by.append(sorted(class_at[other] for other in project.used_by(row)))
    return structure


def _commit(commit: GitCommit, root: Path) -> Commit:
    subject = public_subject(commit.subject, root)
    if len(subject) > _LONGEST_SUBJECT:
        subject = subject[: _LONGEST_SUBJECT - 1] + "…"
    return Commit(commit.id, day(commit.time), subject)
