"""The history behind a project: its commits replayed, oldest first, up to the files as they are."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import msgspec
import numpy as np

from faultrank_extractor.git.blobs import blob_id
from faultrank_extractor.git.log import Commit, FileChange, Node, ancestry
from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry, files_at
from faultrank_extractor.history.attribution import Attribution
from faultrank_extractor.history.journal import Journal, oldest_first
from faultrank_extractor.history.marks import NO_MARKS, Placing, commits_of, lines_of, placings_of
from faultrank_extractor.history.step import Marks
from faultrank_extractor.model.arrays import Flags, Ints
from faultrank_extractor.model.facts import Record
from faultrank_extractor.project.rows import Project
from faultrank_extractor.sources.snapshots import Snapshot

DAY_SECONDS = 86400
YEAR_SECONDS = 365 * DAY_SECONDS
YEARS_READ = 3

_COMMITS_SEARCHED_FOR_A_REPLAY = 100
_MOST_LACKING = 0.1
_IGNORED_REVISIONS = ".git-blame-ignore-revs"


@dataclass(frozen=True, eq=False)
class History:
    project: Project
    time: int  # of the analysed commit, from which ages are counted
    since: int
    commits: list[Commit]  # each after its parents, without merges; some may be older than `since`
    ignored: frozenset[str]  # ids that the project lists as mere reformatting
    marks: list[Ints]  # for each of the project's files
    began: int  # the time of the project's first commit
    changed_files: int
    lacking_files: int  # of those, the ones whose lines git could not give

    @property
    def has_lines(self) -> bool:
        """A clone without old blobs can tell which files a commit changed, but not where."""
        return self.lacking_files <= _MOST_LACKING * self.changed_files

    @cached_property
    def times(self) -> Ints:
        return np.array([commit.time for commit in self.commits], dtype=np.int64)

    @cached_property
    def is_recent(self) -> Flags:
        return self.times >= self.since

    @cached_property
    def attribution(self) -> Attribution:
        is_ignored = np.array([commit.id in self.ignored for commit in self.commits], np.bool_)
        return Attribution(self.project, self.marks, self.is_recent, self.is_recent & ~is_ignored)

    def writers(self, file: int) -> dict[int, int]:
        """For each line of a file that a recent commit wrote, that commit's position."""
        marks = self.marks[file]
        marks = np.sort(marks[(placings_of(marks) == Placing.ON_LINE) & (lines_of(marks) > 0)])
        pairs = zip(lines_of(marks).tolist(), commits_of(marks).tolist(), strict=True)
        return {
            line: at
            for line, at in pairs
            if self.is_recent[at] and self.commits[at].id not in self.ignored
        }


class _Replay(Record):
    """The marks in a commit's files. It is cached, so that the next commit costs only its step."""

    since: int
    began: int  # the time of the project's first commit
    commits: list[Commit]
    marks: list[tuple[Entry, bytes]]
    languages: dict[str, str | None]  # by which each path was followed
    changed_files: int = 0
    lacking_files: int = 0


def read_history(project: Project, journal: Journal, since: int | None = None) -> History:
    """Of a project whose snapshot has a commit. It spans `YEARS_READ`, or goes back to `since`."""
    snapshot = project.snapshot
    assert snapshot
    assert snapshot.commit
    depth = ("--first-parent", f"-{_COMMITS_SEARCHED_FOR_A_REPLAY}")
    main_line = ancestry(journal.repository, [snapshot.commit], *depth)
    now = present_of(main_line)
    since = min(now - YEARS_READ * YEAR_SECONDS, now if since is None else since)

    replay = _replay(journal, main_line, since)
    marks = {entry: np.frombuffer(packed, np.int64) for entry, packed in replay.marks}
    present = {row_path(entry.path): blob for entry, blob in snapshot.blob_ids().items()}
    if snapshot.is_on_disk:
        _carry_to_disk(marks, snapshot, present, journal)
    of_files = [marks.get(Entry(file.path, present[file.path]), NO_MARKS) for file in project.files]
    return History(
        project,
        now,
        since,
        replay.commits,
        _ignored_commits(snapshot),
        of_files,
        replay.began,
        replay.changed_files,
        replay.lacking_files,
    )


def present_of(nodes: dict[str, Node]) -> int:
    """The time of the first, which is the tip. One wrong clock must not make all history new."""
    own, *earlier = (node.time for node in islice(nodes.values(), 3))
    return max(own, min(earlier, default=own))


def _replay(journal: Journal, main_line: dict[str, Node], since: int) -> _Replay:
    kind, tip = f"replay {journal.stamp}", next(iter(main_line))
    nodes: dict[str, Node] = {}
    for commit, node in main_line.items():
        if packed := journal.cache.get(kind, [commit]).get(commit):
            replay = msgspec.msgpack.decode(packed, type=_Replay)
            same_files = all(journal.language_of(p) == its for p, its in replay.languages.items())
            if same_files and replay.since <= since:
                if commit == tip:
                    return replay
                nodes = dict(reversed(nodes.items()))
                break
        nodes[commit] = node
        # A merged branch may have begun at any older version, whose marks were not kept.
        if len(node.parents) != 1 or len(nodes) == len(main_line):
            every = ancestry(journal.repository, [tip])
            replay = _Replay(since, min(node.time for node in every.values()), [], [], {})
            nodes = oldest_first(every, [tip], since)
            break
    _advance(replay, journal, nodes, tip)
    if not replay.lacking_files:
        journal.cache.put(kind, tip, msgspec.msgpack.encode(replay))
    return replay


def _advance(replay: _Replay, journal: Journal, nodes: dict[str, Node], tip: str) -> None:
    records = journal.records(nodes)
    steps = journal.steps(records)
    final = {Entry(row_path(path), blob) for path, blob in files_at(journal.repository, tip)[0]}
    last_use = {edit.old: at for at, step in enumerate(steps) for edit in step.edits}
    marks = {entry: np.frombuffer(packed, np.int64) for entry, packed in replay.marks}
    numbers = count(len(replay.commits))
    replay.commits += [record.commit for record in records if not record.is_merge]
    originals = _originals(replay.commits) if any(record.is_merge for record in records) else []
    for at, (record, step) in enumerate(zip(records, steps, strict=True)):
        step.forward(marks, None if record.is_merge else next(numbers), originals)
        replay.changed_files += len(step.edits)
        replay.lacking_files += len(step.lacking)
        for edit in step.edits:
            if edit.old and last_use[edit.old] == at and edit.old not in final:
                marks.pop(edit.old, None)
    paths = {
        entry.path for record in records for change in record.changes for entry in change if entry
    }
    replay.languages |= {path: journal.language_of(path) for path in paths}
    replay.marks = [(entry, of.tobytes()) for entry, of in marks.items() if entry in final]


def _originals(commits: list[Commit]) -> list[int]:
    """A cherry-pick keeps all but the time of committing."""
    first: dict[tuple[int, str, str], int] = {}
    twins = (
        first.setdefault((c.author_time, c.email, c.subject), at) for at, c in enumerate(commits)
    )
    return [twin if commits[twin].time != commits[at].time else at for at, twin in enumerate(twins)]


def _carry_to_disk(
    marks: Marks, snapshot: Snapshot, present: dict[str, str], journal: Journal
) -> None:
    """Through uncommitted edits and moves, which leave no marks of their own."""
    stale = [entry for entry in marks if present.get(entry.path) != entry.blob_id]
    if not (stale and snapshot.commit):
        return
    committed = {
        row_path(path): blob for path, blob in files_at(journal.repository, snapshot.commit)[0]
    }
    edited = [
        entry
        for entry, blob in snapshot.blob_ids().items()
        if committed.get(row_path(entry.path)) != blob
    ]
    changes = [FileChange(entry, None) for entry in stale if entry.path not in present]
    unstored = {}
    for entry, content in zip(edited, snapshot.read(edited), strict=True):
        path = row_path(entry.path)
        old, new = Entry(path, committed.get(path, "")), Entry(path, present[path])
        if isinstance(content, bytes) and blob_id(content.replace(b"\r\n", b"\n")) == old.blob_id:
            marks[new] = marks.get(old, NO_MARKS)  # as every file is under `core.autocrlf`
        elif isinstance(content, bytes):
            changes.append(FileChange(old if old.blob_id else None, new))
            unstored[new.blob_id] = content
    journal.step_between(changes, unstored).forward(marks, None)


def _ignored_commits(snapshot: Snapshot) -> frozenset[str]:
    files = [entry for entry in snapshot.entries if entry.path == _IGNORED_REVISIONS]
    texts = (text for text in snapshot.read(files) if isinstance(text, bytes))
    found = (
        re.findall(rb"^(?:\xef\xbb\xbf)?\s*([0-9a-f]{40,64})", text.lower(), re.M) for text in texts
    )
    return frozenset(commit.decode() for commits in found for commit in commits)
