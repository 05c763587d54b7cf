"""Making the model of a report."""

from collections import Counter
from dataclasses import dataclass, replace
from importlib.metadata import version

from faultrank.features.plan.planning import plan_of
from faultrank.features.rank.ranking import rank_project, with_coverage
from faultrank.features.report.levels import Tables
from faultrank.features.report.model import Definition, Report, Subject, Unread
from faultrank.features.report.past import Request, look_back
from faultrank.features.report.privacy import public_note
from faultrank.features.report.steps import first_steps
from faultrank.features.report.summary import entries
from faultrank.signals.owners import owners_of
from faultrank.signals.remote import find_remote
from faultrank.wording import day
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import METRICS, Kind, Snapshot, WorkingTree, language_of, row_path, totals

ROWS_SHOWN = 10


@dataclass(frozen=True)
class Reported:
    report: Report
    notices: list[Notice]


def report(workspace: Workspace, request: Request) -> Reported:
    revision = workspace.now(copies=True)  # the plan looks for them
    settings, location = workspace.settings, workspace.location
    snapshot, ranking = revision.snapshot, with_coverage(rank_project(revision), revision)
    edited, owners = _edited(workspace, revision), owners_of(revision) if request.names else None
    past = look_back(workspace, revision, ranking, request, bool(edited))
    planned = plan_of(workspace, revision, ranking.coverage)
    plan = [one if request.names else replace(one, people=[]) for one in planned.plan.actions]
    notices = [*revision.remarks, *ranking.notices, *planned.notices]
    notices += [*(owners.notices if owners else ()), *past.notices]
    changes, missing = past.changes, past.missing
    built = Tables(revision, ranking, owners)
    tables, root = built.by_level, location.root
    model = Report(
        format_version=1,
        faultrank_version=version("faultrank"),
        subject=_subject(snapshot, past.release, edited),
        level=ranking.level,
        predictor=ranking.predictor,
        totals=totals(revision.project, location),
        first_steps=list(first_steps(plan, tables, ranking.level, changes)),
        riskiest=entries(
            tables[ranking.level], changes, ROWS_SHOWN if settings.top is None else settings.top
        ),
        changes=changes,
        trends=past.trends,
        backtest=past.backtest,
        missing={part: public_note(why, root) for part, why in missing.items()},
        left_out={kind.value: count for kind in Kind if (count := revision.left_out[kind])},
        unread=[
            Unread(p.path, public_note(p.reason, root), p.is_partly_read) for p in revision.problems
        ],
        notes=[public_note(str(notice), root) for notice in notices],
        definitions={m.name: Definition(m.label, m.definition) for m in METRICS.values()},
        commits=built.commits(past.new_commits, request.names),
        tables=tables,
        plan=plan,
        left_out_places=_left_out_places(revision),
    )
    absent = [Notice(f"No {part}: {why}.") for part, why in missing.items()]
    return Reported(model, list(dict.fromkeys([*revision.notices, *notices, *absent])))


def _edited(workspace: Workspace, revision: Revision) -> list[str]:
    """The source files that are not as the commit has them: changed, added or deleted."""
    snapshot = revision.snapshot
    if not (snapshot.is_on_disk and snapshot.commit):
        return []
    read, present = (
        {file.path for file in revision.project.files},
        {e.path for e in snapshot.entries},
    )

    def is_source(path: str) -> bool:
        if path in present:
            return row_path(path) in read
        return language_of(path) in revision.settings.language

    committed = workspace.snapshot(snapshot.commit)
    diff = WorkingTree(workspace.repository).diff(committed, is_wanted=is_source)
    return sorted({row_path(entry.path) for entry in diff.added + diff.removed})


def _left_out_places(revision: Revision) -> dict[str, dict[str, int]]:
    """A file counts under its topmost folder of which nothing was read, or else by itself."""

    def places(path: str) -> list[str]:
        return [path[: at + 1] for at, letter in enumerate(path) if letter == "/"] + [path]

    read = {place for file in revision.project.files for place in places(file.path)}
    counts = {
        kind.value: Counter(
            next((p for p in places(path) if p not in read), path) for path in paths
        )
        for kind, paths in revision.omitted.items()
    }
    return {kind: dict(of_kind.most_common()) for kind, of_kind in counts.items()}


def _subject(snapshot: Snapshot, release: str | None, edited: list[str]) -> Subject:
    location, commit = snapshot.location, snapshot.commit
    repository = location.repository
    subject = Subject(
        name=row_path(location.root.name.removesuffix(".git")) or "project",
        folder=row_path(location.folder),
        commit=commit,
        date=day(repository.commit_time(commit)) if repository and commit else None,
        release=release,
        is_working_tree=snapshot.is_on_disk,
        source_url=None,
        commit_url=None,
        edited=edited,
    )
    if repository and commit and (remote := find_remote(repository)):
        subject.name = remote.name
        subject.source_url, subject.commit_url = remote.source_url(commit), remote.commit_url
    return subject
