"""Making the model of a report."""

from dataclasses import dataclass
from importlib.metadata import version

from faultrank.features.rank.ranking import rank_project
from faultrank.features.report.levels import build_tables
from faultrank.features.report.model import Definition, Report, Subject, Unread
from faultrank.features.report.past import Request, look_back
from faultrank.features.report.privacy import public_note
from faultrank.features.report.remote import find_remote
from faultrank.features.report.summary import entries, first_steps
from faultrank.wording import day
from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import METRICS, Kind, Snapshot, row_path, totals

ROWS_SHOWN = 10


@dataclass(frozen=True)
class Reported:
    report: Report
    notices: list[Notice]


def report(workspace: Workspace, request: Request) -> Reported:
    revision, settings, location = workspace.now(), workspace.settings, workspace.location
    snapshot, ranking = revision.snapshot, rank_project(revision)
    past = look_back(workspace, revision, ranking, request)
    notices = [*revision.remarks, *ranking.notices, *past.notices]
    changes, missing = past.changes, past.missing
    tables, commits = build_tables(revision, ranking)
    root = location.root
    model = Report(
        format_version=1,
        faultrank_version=version("faultrank"),
        subject=_subject(snapshot, past.release),
        level=ranking.level,
        predictor=ranking.predictor,
        totals=totals(revision.project, location),
        first_steps=first_steps(tables, ranking.level, changes),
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
        commits=commits,
        tables=tables,
    )
    absent = [Notice(f"No {part}: {why}.") for part, why in missing.items()]
    return Reported(model, list(dict.fromkeys([*revision.notices, *notices, *absent])))


def _subject(snapshot: Snapshot, release: str | None) -> Subject:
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
    )
    if repository and commit and (remote := find_remote(repository)):
        subject.name = remote.name
        subject.source_url, subject.commit_url = remote.source_url(commit), remote.commit_url
    return subject
