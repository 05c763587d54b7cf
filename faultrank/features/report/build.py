"""Making the model of a report."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from faultrank.features.rank.ranking import FEWEST_ROWS, Ranking, rank_project
from faultrank.features.report.levels import build_tables
from faultrank.features.report.model import Definition, Report, Subject, Unread
from faultrank.features.report.past import look_back
from faultrank.features.report.privacy import public_note
from faultrank.features.report.remote import find_remote
from faultrank.features.report.request import Request
from faultrank.features.report.summary import entries, first_steps
from faultrank.signals.log import commit_time
from faultrank.wording import day
from faultrank.workspace.analysis import Analysis, analyse_snapshot, open_reader, without_database
from faultrank.workspace.settings import load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.metrics.registry import METRICS
from faultrank_extractor.project.assembly import row_path
from faultrank_extractor.releases.measurement import totals
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.snapshots import DiskSnapshot, Snapshot, take_snapshot

ROWS_SHOWN = 10
_LEAST_SHARE_IN_CLASSES = 0.1


def build_report(
    path: Path | str, request: Request, options: Mapping[str, Any]
) -> tuple[Report, list[str]]:
    """The report, and what to tell whoever runs it."""
    if request.last < 1:
        raise InputError(f"last must be at least 1, not {request.last}")
    revision = request.revision
    location = locate(path, in_history=revision is not None)
    settings = load_settings(location, options, revision)
    notes = without_database(settings, options)
    snapshot = take_snapshot(location, revision)
    with open_reader(settings) as reader:
        analysis = analyse_snapshot(snapshot, settings, reader, for_ranking=True)
        ranking = _main_ranking(analysis)
        past = look_back(analysis, ranking, reader, request, options)
    notes += analysis.remarks + ranking.notes + past.notes
    changes, missing = past.changes, past.missing
    tables, commits = build_tables(analysis, ranking)
    root = location.root
    report = Report(
        format_version=1,
        faultrank_version=version("faultrank"),
        subject=_subject(snapshot, past.release),
        level=ranking.level,
        predictor=ranking.predictor,
        totals=totals(analysis.project),
        first_steps=first_steps(tables, ranking.level, changes),
        riskiest=entries(
            tables[ranking.level], changes, ROWS_SHOWN if settings.top is None else settings.top
        ),
        changes=changes,
        trends=past.trends,
        backtest=past.backtest,
        missing={part: public_note(why, root) for part, why in missing.items()},
        left_out={kind.value: count for kind in Kind if (count := analysis.left_out[kind])},
        unread=[
            Unread(p.path, public_note(p.reason, root), p.is_partly_read) for p in analysis.problems
        ],
        notes=[public_note(note, root) for note in notes],
        definitions={m.name: Definition(m.label, m.definition) for m in METRICS.values()},
        commits=commits,
        tables=tables,
    )
    # The cache's state is no part of the report, whose bytes must not depend on it.
    told = [*analysis.notes(), *notes, *(f"No {part}: {why}." for part, why in missing.items())]
    return report, list(dict.fromkeys(filter(None, [*told, reader.cache.problem])))


def _main_ranking(analysis: Analysis) -> Ranking:
    """The classes of a C project are plain structs: no place to tell anyone to start."""
    ranking = rank_project(analysis)
    if analysis.settings.level or ranking.level != "class" or analysis.settings.train is not None:
        return ranking
    project = totals(analysis.project)
    share = ranking.table["sloc"].sum() / project["sloc"]
    if share >= _LEAST_SHARE_IN_CLASSES or project["functions"] < FEWEST_ROWS:
        return ranking
    ranking = rank_project(analysis, "function")
    ranking.notes.append(f"Classes hold {share:.0%} of the code, so its functions come first.")
    return ranking


def _subject(snapshot: Snapshot, release: str | None) -> Subject:
    location, commit = snapshot.location, snapshot.commit
    repository = location.repository
    subject = Subject(
        name=row_path(location.root.name.removesuffix(".git")) or "project",
        folder=row_path(location.scope),
        commit=commit,
        date=day(commit_time(repository, commit)) if repository and commit else None,
        release=release,
        is_working_tree=isinstance(snapshot, DiskSnapshot),
        source_url=None,
        commit_url=None,
    )
    if repository and commit and (remote := find_remote(repository)):
        subject.name = remote.name
        subject.source_url, subject.commit_url = remote.source_url(commit), remote.commit_url
    return subject
