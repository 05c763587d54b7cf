"""From a commit's changed files to its `Step`."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from faultrank_extractor.git.log import FileChange
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.history.fragments import CodeHunk, FileDiff, fill_hunks, run_together
from faultrank_extractor.history.marks import (
    ADDED,
    LINE_SHIFT,
    MOST_REMOVED,
    REMOVED_SHIFT,
    Placing,
)
from faultrank_extractor.history.moves import Block, join_renames, join_same_blobs, moved_blocks
from faultrank_extractor.history.step import Edit, Move, Step


def encoded_steps(
    repository: Repository,
    commits: Sequence[tuple[list[tuple[FileChange, str]], bool]],
    unstored: Mapping[str, bytes],
) -> list[bytes]:
    """A worker's task. Each commit has its files with their languages, and may be a merge."""
    changes = []
    for files, is_merge in commits:
        diffs = [FileDiff(*change, language) for change, language in files]
        changes.append(diffs if is_merge else join_same_blobs(diffs))
    fill_hunks(repository, [diff for diffs in changes for diff in diffs], unstored)
    renamed = [diff for diffs in changes for diff in join_renames(diffs)]
    fill_hunks(repository, renamed, unstored)
    return [
        msgspec.msgpack.encode(_step([diff for diff in diffs if diff.old or diff.new], is_merge))
        for diffs, (_, is_merge) in zip(changes, commits, strict=True)
    ]


def _step(diffs: list[FileDiff], is_merge: bool) -> Step:
    changed = [[hunk for hunk in diff.hunks if _changes_code(hunk)] for diff in diffs]
    movable = [[hunk for hunk in hunks if not hunk.changes_blocks] for hunks in changed]
    blocks = [] if is_merge else list(moved_blocks(movable))
    arrivals: list[list[Block]] = [[] for _ in diffs]
    moves: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
    for block in blocks:
        arrivals[block.target].append(block)
        old_lines, new_lines = moves.setdefault((block.source, block.target), ([], []))
        old_lines += block.old_lines
        new_lines += block.new_lines
    edits = [
        Edit(
            diff.old,
            diff.new,
            _packed([0] * 6 + [n for hunk in diff.hunks if all(diff.blobs) for n in _row(hunk)]),
            _packed([] if is_merge or not diff.new else _marks(hunks, arrived)),
        )
        for diff, hunks, arrived in zip(diffs, changed, arrivals, strict=True)
    ]
    return Step(
        edits,
        [Move(*files, *map(_packed, lines)) for files, lines in moves.items()],
        [diff.path for diff in diffs if diff.is_lacking],
    )


def _changes_code(hunk: CodeHunk) -> bool:
    old, new = b"".join(hunk.old), b"".join(hunk.new)
    if old == new:
        return hunk.changes_blocks and bool(new)
    is_close = abs(len(old) - len(new)) <= len(hunk.old) + len(hunk.new)
    return not is_close or run_together([old]) != run_together([new])


def _row(hunk: CodeHunk) -> tuple[int, ...]:
    if hunk.old and hunk.new:
        forward = backward = Placing.ON_LINE if hunk.old == hunk.new else Placing.REPLACED
    else:
        forward, backward = _cut(hunk.old_ends_block), _cut(hunk.new_ends_block)
    return hunk.old_start, len(hunk.old), hunk.new_start, len(hunk.new), forward, backward


def _cut(ends_block: bool) -> Placing:
    return Placing.AT_END if ends_block else Placing.BELOW


def _marks(hunks: list[CodeHunk], arrivals: list[Block]) -> list[int]:
    """A block that arrives changes what it lands in. A whole function lands in no other."""
    marks = [0]  # what any change leaves on its file, at line 0
    marks += ((block.new_lines[0] - 1) << LINE_SHIFT | Placing.BELOW for block in arrivals)
    arrived = {line for block in arrivals for line in block.new_lines}
    for hunk in hunks:
        written = [
            line << LINE_SHIFT | ADDED
            for line, code in enumerate(hunk.new, hunk.new_start)
            if code and line not in arrived
        ]
        if removed := min(len(hunk.old) - hunk.old.count(b""), MOST_REMOVED):
            written = written or [(hunk.new_start - 1) << LINE_SHIFT | _cut(hunk.old_ends_block)]
            written[0] |= removed << REMOVED_SHIFT
        marks += written
    return marks


def _packed(numbers: list[int]) -> bytes:
    return np.array(numbers, dtype=np.int64).tobytes()
