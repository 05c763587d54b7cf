"""`log`: the commits and fixes of a project, or of one definition's own code."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultrank.signals.chronicle import Event, tell
from faultrank.signals.own_history import lacking_lines, own_history
from faultrank.wording import day
from faultrank.workspace.baseline import moment
from faultrank.workspace.lookup import find_definition
from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    UNSHALLOW,
    YEAR_SECONDS,
    YEARS_READ,
    Conventions,
    History,
    InputError,
    Kind,
    Node,
    Paths,
    Table,
    ancestry,
    oldest_first,
    present_of,
)

_PROSE_OR_CI = re.compile(
    r"\.(md|rst|adoc)$|^(\.github/|\.circleci/|\.gitlab-ci|\.travis|\.?appveyor|azure-pipelines)"
)


@dataclass(frozen=True)
class Log:
    name: str | None  # None for the project
    place: str
    span: str  # such as "in 3 years"
    commits: int  # in that span, listed or not
    fixes: int
    events: list[Event]  # newest first
    notices: list[Notice]

    def columns(self, most: int | None = None) -> Table:
        events = self.events[: most or None]
        texts = {
            "commit": [event.commit for event in events],
            "date": [day(event.time) for event in events],
            "author": [event.author for event in events],
            "subject": [event.subject for event in events],
        }
        table: Table = {name: np.array(cells, dtype=object) for name, cells in texts.items()}
        table["fix"] = np.array([bool(event.fix_reason) for event in events], dtype=np.int64)
        table["fix_reason"] = np.array([event.fix_reason for event in events], dtype=object)
        for lines in ("added", "removed") if self.name else ():
            table[lines] = np.array([getattr(event, lines) for event in events], dtype=np.int64)
        return table


def name_and_paths(name: str | None, paths: Paths) -> tuple[str | None, Paths]:
    """A folder in place of the name is what to show."""
    return (None, name) if name and not paths and Path(name).is_dir() else (name, paths)


def log(workspace: Workspace, name: str | None, since: str | None, only_fixes: bool) -> Log:
    """`since` is a revision, a day or a span of time. Merges are not listed."""
    tip = workspace.repository.commit(workspace.revision or "HEAD")
    nodes, span = _commits_since(workspace, tip, since)
    if name is None:
        place, events, notices = str(workspace.location), _project_events(workspace, tip, nodes), []
        if workspace.repository.is_shallow:
            notices.append(
                Notice(f"This clone is shallow, so it lacks older commits: {UNSHALLOW}.")
            )
    else:
        name, place, events, notices = _own_events(workspace, name, nodes)
    fixes = [event for event in events if event.fix_reason]
    return Log(name, place, span, len(events), len(fixes), fixes if only_fixes else events, notices)


def _commits_since(
    workspace: Workspace, tip: str, since: str | None
) -> tuple[dict[str, Node], str]:
    """Oldest first."""
    repository = workspace.repository
    base = repository.find_commit(since) if since else None
    nodes = ancestry(repository, [tip, f"^{base}"] if base else [tip])
    if since is None:
        start = (
            present_of(ancestry(repository, [tip], "--first-parent", "-3"))
            - YEARS_READ * YEAR_SECONDS
        )
    else:
        start = 0 if base else moment(repository, since, tip)
    span = f"since {since if base else day(max(start, 0))}" if since else f"in {YEARS_READ} years"
    ordered = oldest_first(nodes, [tip], start)
    return {
        c: node for c, node in ordered.items() if node.time >= start and len(node.parents) < 2
    }, span


def _project_events(workspace: Workspace, tip: str, nodes: dict[str, Node]) -> list[Event]:
    settings, location = workspace.settings, workspace.location
    journal = workspace.journal(None, settings)
    if location.scopes and workspace.repository.is_shallow:  # its oldest seem to add every file
        nodes = {commit: node for commit, node in nodes.items() if node.parents}
    commits, paths_of = [], {}
    for record in journal.records(nodes):
        paths = {entry.path for change in record.changes for entry in change if entry}
        if not location.scopes or any(map(location.shows, paths)):
            commits.append(record.commit)
            paths_of[record.commit.id] = paths
    chronicle = tell(journal, settings, tip, commits, since=0, now=0)
    events = sorted(map(chronicle.event, range(len(commits))), key=lambda event: event.time)[::-1]
    if settings.fix_pattern is not None or settings.not_fix_pattern is not None:
        return events
    chores = _chores({commit: paths_of[commit] for commit in chronicle.fix_reasons})
    return [replace(e, fix_reason="") if e.commit in chores else e for e in events]


def _chores(paths_of: dict[str, set[str]]) -> set[str]:
    """The commits to nothing but prose, tests and CI, which fix no bug whatever they say."""
    kind = Conventions(set[str]().union(*paths_of.values())).kind

    def is_aside(path: str) -> bool:
        return kind(path) is Kind.TEST or bool(_PROSE_OR_CI.search(path))

    return {commit for commit, paths in paths_of.items() if paths and all(map(is_aside, paths))}


def _own_events(
    workspace: Workspace, query: str, nodes: dict[str, Node]
) -> tuple[str, str, list[Event], list[Notice]]:
    if workspace.repository.is_shallow:
        raise InputError(
            f"this clone is shallow, so a definition's commits are unknown: {UNSHALLOW}"
        )
    revision = workspace.now(history=False)
    level, row = find_definition(revision, query)
    journal = workspace.journal(revision.project, revision.settings)
    oldest = min((node.time for node in nodes.values()), default=None)
    own = own_history(revision, level, History(revision.project, journal, oldest))
    if own is None:
        raise InputError("this clone lacks the old blobs that it takes: clone without --filter")
    table = revision.project.table(level)
    place = table["path"][row] + f":{table['line'][row]}" * (level != "file")
    events = [event for event in own.events(row) if event.commit in nodes]
    return table["name"][row], place, events, revision.notices + lacking_lines(own.history)
