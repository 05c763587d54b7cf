"""A commit's past replayed, oldest first, to give the marks in its files.

The outcome is cached, so that the next commit costs only its own step.
"""

from functools import cache
from itertools import count

import msgspec
import numpy as np

from faultrank_extractor.git.log import Commit, Node, ancestry
from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry, files_at
from faultrank_extractor.history.journal import Journal, oldest_first
from faultrank_extractor.history.step import Marks, Step
from faultrank_extractor.model.facts import Record


class Replayed(Record):
    since: int
    began: int  # the time of the project's first commit
    commits: list[Commit]  # each after its parents, without merges
    packed_marks: list[tuple[Entry, bytes]]
    languages: dict[str, str | None]  # by which each path was followed
    changed_files: int = 0
    lacking_files: int = 0  # of those, the ones whose lines git could not give

    def marks(self) -> Marks:
        return {entry: np.frombuffer(packed, np.int64) for entry, packed in self.packed_marks}


class Replay:
    """It knows its commits at once. Workers read their diffs until `finish` is called."""

    def __init__(self, journal: Journal, main_line: list[str], since: int) -> None:
        """`main_line` has the tip, and then the earlier commits whose outcome may be cached."""
        self._journal, self._tip, self._since = journal, main_line[0], since
        self._kind = f"replay {journal.stamp}"
        cached = ((commit, self._cached(commit)) for commit in main_line)
        self._begin(*next(((commit, found) for commit, found in cached if found), (None, None)))
        if self._base and any(record.is_merge for record in self._records):
            base, final = map(self._files_at, (self._base, self._tip))
            if not _suffices(base, self._steps(), final):
                self._begin(None, None)

    def finish(self) -> Replayed:
        outcome, records = self.outcome, self._records
        if self._base == self._tip:
            return outcome
        steps, final = self._steps(), self._files_at(self._tip)
        has_merges = any(record.is_merge for record in records)
        marks, originals = outcome.marks(), _originals(outcome.commits) if has_merges else []
        numbers = count(len(outcome.commits) - sum(not record.is_merge for record in records))
        last_use = {edit.old: at for at, step in enumerate(steps) for edit in step.edits}
        for at, (record, step) in enumerate(zip(records, steps, strict=True)):
            step.forward(marks, None if record.is_merge else next(numbers), originals)
            outcome.changed_files += len(step.edits)
            outcome.lacking_files += len(step.lacking)
            for edit in step.edits:
                if edit.old and last_use[edit.old] == at and edit.old not in final:
                    marks.pop(edit.old, None)
        outcome.packed_marks = [(file, of.tobytes()) for file, of in marks.items() if file in final]
        if not outcome.lacking_files:
            self._journal.cache.put(self._kind, self._tip, msgspec.msgpack.encode(outcome))
        return outcome

    def _cached(self, commit: str) -> Replayed | None:
        if packed := self._journal.cache.find(self._kind, commit):
            found, language_of = (
                msgspec.msgpack.decode(packed, type=Replayed),
                self._journal.language_of,
            )
            if found.since <= self._since and all(
                language_of(p) == its for p, its in found.languages.items()
            ):
                return found
        return None

    def _begin(self, base: str | None, known: Replayed | None) -> None:
        journal, tip = self._journal, self._tip
        nodes: dict[str, Node] = {}
        if base != tip:
            nodes = ancestry(journal.repository, [tip, f"^{base}"] if base else [tip])
        self._base = base
        self.outcome = known or Replayed(
            self._since, min(n.time for n in nodes.values()), [], [], {}
        )
        self._records = journal.records(oldest_first(nodes, [tip], 0 if known else self._since))
        self._steps = cache(journal.begin_steps(self._records))
        self.outcome.commits += [record.commit for record in self._records if not record.is_merge]
        changes = (change for record in self._records for change in record.changes)
        paths = {entry.path for change in changes for entry in change if entry}
        self.outcome.languages |= {path: journal.language_of(path) for path in paths}

    def _files_at(self, commit: str) -> set[Entry]:
        files, _ = files_at(self._journal.repository, commit)
        return {Entry(row_path(path), blob) for path, blob in files}


def _suffices(base: set[Entry], steps: list[Step], final: set[Entry]) -> bool:
    """Whether the marks of the base's files are enough.

    A merged branch may have begun at older versions, whose marks were not kept. That does no harm
    where the merge takes the main line's version as its first parent, as it nearly always does.
    """
    is_known: dict[Entry | None, bool] = dict.fromkeys(base, True)
    for step in steps:
        is_lost = [bool(edit.old) and not is_known.get(edit.old) for edit in step.edits]
        for move in step.moves:
            is_lost[move.target] |= is_lost[move.source]
        for edit, lost in reversed(list(zip(step.edits, is_lost, strict=True))):
            if edit.new:
                is_known[edit.new] = not lost
    return all(is_known.get(file, True) for file in final)


def _originals(commits: list[Commit]) -> list[int]:
    """For each commit, the first of its cherry-picks, which keep all but the time of committing."""
    first: dict[tuple[int, str, str], int] = {}
    twins = (
        first.setdefault((c.author_time, c.email, c.subject), at) for at, c in enumerate(commits)
    )
    return [twin if commits[twin].time != commits[at].time else at for at, twin in enumerate(twins)]
