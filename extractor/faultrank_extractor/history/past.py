"""The history behind a project: its recent commits, and their marks in its files as they are."""

import re
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.git.blobs import blob_id
from faultrank_extractor.git.log import FileChange, Node, ancestry
from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry, files_at
from faultrank_extractor.history.attribution import Attribution
from faultrank_extractor.history.journal import Journal
from faultrank_extractor.history.marks import NO_MARKS, Placing, commits_of, lines_of, placings_of
from faultrank_extractor.history.replay import Replay, Replayed
from faultrank_extractor.history.step import Marks
from faultrank_extractor.model.arrays import Flags, Ints
from faultrank_extractor.project.rows import Project
from faultrank_extractor.sources.snapshots import Snapshot

DAY_SECONDS = 86400
YEAR_SECONDS = 365 * DAY_SECONDS
YEARS_READ = 3

_COMMITS_SEARCHED_FOR_A_REPLAY = 100
_MOST_LACKING = 0.1
_LISTED_COMMIT = re.compile(r"^\s*([0-9a-f]{40,64})", re.MULTILINE)
_IGNORED_REVISIONS = ".git-blame-ignore-revs"


class History:
    """Of a project whose snapshot has a commit. It spans `YEARS_READ`, or goes back to `since`.

    Workers read the diffs from the moment that it is made, so ask for its marks as late as you can.
    """

    def __init__(self, project: Project, journal: Journal, since: int | None = None) -> None:
        assert project.snapshot
        self.project, self.journal, self._snapshot = project, journal, project.snapshot
        self.tip = str(project.snapshot.commit)
        depth = ("--first-parent", f"-{_COMMITS_SEARCHED_FOR_A_REPLAY}")
        main_line = ancestry(journal.repository, [self.tip], *depth)
        self.time = present_of(main_line)  # from which ages are counted
        self.since = min(
            self.time - YEARS_READ * YEAR_SECONDS, self.time if since is None else since
        )
        self._replay = Replay(journal, list(main_line), self.since)
        self.began = self._replay.outcome.began
        # Each after its parents, without merges. Some may be older than `since`.
        self.commits = self._replay.outcome.commits

    @property
    def lacking_files(self) -> int:
        """Changes to files of which git could not give the lines."""
        return self._outcome.lacking_files

    @property
    def has_lines(self) -> bool:
        """A clone without old blobs can tell which files a commit changed, but not where."""
        return self.lacking_files <= _MOST_LACKING * self._outcome.changed_files

    @cached_property
    def ignored(self) -> frozenset[str]:
        """The commits that the project lists as mere reformatting."""
        files = [entry for entry in self._snapshot.entries if entry.path == _IGNORED_REVISIONS]
        text = b"".join(text for text in self._snapshot.read(files) if isinstance(text, bytes))
        return frozenset(_LISTED_COMMIT.findall(text.decode("utf-8-sig", "replace").lower()))

    @cached_property
    def _outcome(self) -> Replayed:
        return self._replay.finish()

    @cached_property
    def marks(self) -> list[Ints]:
        """For each of the project's files."""
        marks, snapshot = self._outcome.marks(), self._snapshot
        present = {row_path(entry.path): blob for entry, blob in snapshot.blob_ids().items()}
        if snapshot.is_on_disk:
            _carry_to_disk(marks, snapshot, present, self.journal)
        files = (Entry(file.path, present[file.path]) for file in self.project.files)
        return [marks.get(file, NO_MARKS) for file in files]

    @cached_property
    def times(self) -> Ints:
        return np.array([commit.time for commit in self.commits], dtype=np.int64)

    @cached_property
    def ages(self) -> NDArray[np.float64]:
        """Of each commit, in years."""
        return np.maximum(self.time - self.times, 0) / YEAR_SECONDS

    @cached_property
    def files_touched(self) -> Ints:
        """By each commit."""
        return np.bincount(self.attribution.touches[1], minlength=len(self.commits))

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


def present_of(nodes: dict[str, Node]) -> int:
    """The time of the first, which is the tip. One wrong clock must not make all history new."""
    own, *earlier = (node.time for node in islice(nodes.values(), 3))
    return max(own, min(earlier, default=own))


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
