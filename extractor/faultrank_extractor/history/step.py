"""A commit as a step that carries marks from its parents' files to its own, or back."""

from collections.abc import Sequence

import numpy as np

from faultrank_extractor.git.trees import Entry
from faultrank_extractor.history.marks import (
    COMMIT_SHIFT,
    NO_MARKS,
    Column,
    carry,
    commits_of,
    follow_move,
)
from faultrank_extractor.model.arrays import Ints, are_among, distinct, ints
from faultrank_extractor.model.facts import Record

# By version of a file. Since the blob is in the key, branches need no bookkeeping of their own.
Marks = dict[Entry, Ints]


class Edit(Record):
    """What a commit did to one file. Each `bytes` is an array of int64."""

    old: Entry | None
    new: Entry | None
    hunks: bytes
    marks: bytes  # the commit's own, in the new version

    def carry(self, marks: Ints, backward: bool, gone: list[Ints]) -> Ints:
        hunks = _array(self.hunks).reshape(-1, len(Column))
        return carry(
            marks, hunks, backward=backward, gone=np.concatenate(gone) if gone else NO_MARKS
        )

    def own_marks(self, commit: int) -> Ints:
        return _array(self.marks) | commit << COMMIT_SHIFT


class Move(Record):
    source: int  # positions in the step's edits
    target: int
    old_lines: bytes
    new_lines: bytes


class Step(Record):
    edits: list[Edit]
    moves: list[Move]
    lacking: list[str]  # paths of which git has not both versions, so that they have no hunks

    def forward(self, marks: Marks, commit: int | None, originals: Sequence[int] = ()) -> None:
        """Add the marks of the new versions, with the step's own if it has a `commit` number.

        For a merge, `originals` gives each commit the one that it was cherry-picked from, if any.
        """
        before = [marks.get(edit.old, NO_MARKS) if edit.old else NO_MARKS for edit in self.edits]
        after: Marks = {}
        for edit, carried in zip(self.edits, self._across(before, backward=False), strict=True):
            if edit.new in after:  # a merge: a later parent adds the commits that only it has
                known = {originals[at] for at in distinct(commits_of(after[edit.new])).tolist()}
                theirs = distinct(commits_of(carried)).tolist()
                is_new = are_among(
                    commits_of(carried), ints([at for at in theirs if originals[at] not in known])
                )
                after[edit.new] = np.concatenate([after[edit.new], carried[is_new]])
            elif edit.new:
                own = NO_MARKS if commit is None else edit.own_marks(commit)
                after[edit.new] = np.concatenate([carried, own])
        marks.update(after)

    def backward(self, marks: Marks, commit: int | None) -> None:
        """Hand the marks of the new versions to the old ones; in a merge, to the first parent's."""
        after = [marks.pop(edit.new, NO_MARKS) if edit.new else NO_MARKS for edit in self.edits]
        if commit is not None:
            pairs = zip(self.edits, after, strict=True)
            after = [np.concatenate([later, edit.own_marks(commit)]) for edit, later in pairs]
        for edit, carried in zip(self.edits, self._across(after, backward=True), strict=True):
            if edit.old and len(carried):
                marks[edit.old] = distinct(np.concatenate([marks.get(edit.old, NO_MARKS), carried]))

    def _across(self, marks: list[Ints], backward: bool) -> list[Ints]:
        """Moved lines take their marks along, and also leave them where they were cut out."""
        gone: list[list[Ints]] = [[] for _ in marks]
        arrived: list[list[Ints]] = [[] for _ in marks]
        for move in self.moves:
            ends = (move.source, _array(move.old_lines)), (move.target, _array(move.new_lines))
            (source, from_lines), (target, to_lines) = ends[:: -1 if backward else 1]
            gone[source].append(from_lines)
            arrived[target].append(follow_move(marks[source], from_lines, to_lines))
        return [
            np.concatenate([edit.carry(own, backward, left), *came])
            if came
            else edit.carry(own, backward, left)
            for edit, own, left, came in zip(self.edits, marks, gone, arrived, strict=True)
        ]


def _array(packed: bytes) -> Ints:
    return np.frombuffer(packed, dtype=np.int64)
