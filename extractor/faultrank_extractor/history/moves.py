"""What a commit moved: whole files, however they were laid out anew, and blocks of lines."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from posixpath import basename
from typing import NamedTuple

from faultrank_extractor.history.fragments import CodeHunk, FileDiff

_MOST_FILES_PER_LINE = 8  # a line that more files have says nothing of which is which
_CANDIDATES_PER_FILE = 5
_SHARE_FOR_A_RENAME = 0.5  # of their lines, as in git
_SHARE_UNDER_THE_SAME_NAME = 0.25
_SHORTEST_TELLING_LINE = 10
_FEWEST_LINES_IN_A_BLOCK = 4  # unless it is all of a hunk


class Block(NamedTuple):
    """Lines of code that were removed from one hunk and added in another."""

    source: int  # positions among the commit's files
    target: int
    old_lines: list[int]
    new_lines: list[int]


def join_same_blobs(diffs: list[FileDiff]) -> list[FileDiff]:
    """Needs no hunks, so a folder that is merely moved costs no diff."""
    _join_by(diffs, lambda diff: (max(diff.blobs), _name(diff)))
    _join_by(diffs, lambda diff: max(diff.blobs))
    return [diff for diff in diffs if diff.old or diff.new]


def join_renames(diffs: list[FileDiff]) -> list[FileDiff]:
    """Give added files the deleted ones that they mostly are. Returns them, without hunks."""
    deleted, added = _one_sided(diffs)
    if not (deleted and added):
        return []
    code = {id(diff): _code_of(diff) for diff in deleted + added}
    _join_by(diffs, lambda diff: (code[id(diff)] or id(diff), _name(diff)))

    holders: defaultdict[object, list[int]] = defaultdict(list)
    for at, diff in enumerate(deleted):
        for clue in (_name(diff), *code[id(diff)]):
            holders[clue].append(at)
    ranked = []
    for new_at, diff in enumerate(added):
        ours = code[id(diff)]
        clues = (holders.get(clue, ()) for clue in (_name(diff), *ours))
        votes = Counter(at for of in clues if len(of) <= _MOST_FILES_PER_LINE for at in of)
        for old_at in sorted(votes, key=lambda at: (-votes[at], at))[:_CANDIDATES_PER_FILE]:
            theirs, is_namesake = code[id(deleted[old_at])], _name(deleted[old_at]) == _name(diff)
            share = len(ours & theirs) / max(len(ours), len(theirs), 1)
            if share >= (_SHARE_UNDER_THE_SAME_NAME if is_namesake else _SHARE_FOR_A_RENAME):
                ranked.append((-share, not is_namesake, old_at, new_at))
    for *_, old_at, new_at in sorted(ranked):
        if deleted[old_at].old and not added[new_at].old:
            _join(deleted[old_at], added[new_at])
    return [diff for diff in added if diff.old]


def moved_blocks(files: list[list[CodeHunk]]) -> Iterator[Block]:
    """A block grows both ways from a line that was removed once and added once."""
    if not any(hunk.old for hunks in files for hunk in hunks):
        return
    added = [(at, hunk) for at, hunks in enumerate(files) for hunk in hunks if hunk.new]
    places = _telling_lines([hunk.new for _, hunk in added])
    removed = [(at, hunk) for at, hunks in enumerate(files) for hunk in hunks if hunk.old]
    anchors = _telling_lines([hunk.old for _, hunk in removed], only=places)
    done: dict[tuple[bool, int], set[int]] = defaultdict(set)
    for text, (old_hunk, old_at) in anchors.items():
        new_hunk, new_at = places[text]
        old_done, new_done = done[False, old_hunk], done[True, new_hunk]
        if old_at in old_done or new_at in new_done:
            continue
        (source, old), (target, new) = removed[old_hunk], added[new_hunk]
        above = _alike(old.old, new.new, old_at - 1, new_at - 1, -1, old_done, new_done)
        pairs = [*reversed(above), *_alike(old.old, new.new, old_at, new_at, 1, old_done, new_done)]
        if len(pairs) >= _FEWEST_LINES_IN_A_BLOCK or 1 < len(pairs) == sum(map(bool, old.old)):
            olds, news = zip(*pairs, strict=True)
            old_done.update(olds)
            new_done.update(news)
            old_lines = [old.old_start + at for at in olds]
            yield Block(source, target, old_lines, [new.new_start + at for at in news])


def _telling_lines(
    sides: list[list[bytes]], only: dict[bytes, tuple[int, int]] | None = None
) -> dict[bytes, tuple[int, int]]:
    """The side and position of each line that is long enough, and that occurs once."""
    counts = Counter(line for side in sides for line in side)
    return {
        line: (number, at)
        for number, side in enumerate(sides)
        for at, line in enumerate(side)
        if (only is None or line in only)
        and len(line) >= _SHORTEST_TELLING_LINE
        and counts[line] == 1
    }


def _alike(
    old: list[bytes],
    new: list[bytes],
    old_at: int,
    new_at: int,
    step: int,
    old_done: set[int],
    new_done: set[int],
) -> list[tuple[int, int]]:
    """The positions of equal lines of code from there on, in one direction."""
    pairs = []
    while 0 <= old_at < len(old) and 0 <= new_at < len(new):
        if not old[old_at]:
            old_at += step
        elif not new[new_at]:
            new_at += step
        elif old[old_at] == new[new_at] and old_at not in old_done and new_at not in new_done:
            pairs.append((old_at, new_at))
            old_at, new_at = old_at + step, new_at + step
        else:
            break
    return pairs


def _one_sided(diffs: list[FileDiff]) -> tuple[list[FileDiff], list[FileDiff]]:
    return [d for d in diffs if d.old and not d.new], [d for d in diffs if d.new and not d.old]


def _join_by(diffs: list[FileDiff], key: Callable[[FileDiff], Hashable]) -> None:
    deleted, added = _one_sided(diffs)
    waiting: defaultdict[Hashable, list[FileDiff]] = defaultdict(list)
    for diff in reversed(deleted):
        waiting[key(diff)].append(diff)
    for diff in added:
        if sources := waiting.get(key(diff)):
            _join(sources.pop(), diff)


def _join(deleted: FileDiff, added: FileDiff) -> None:
    added.old, deleted.old = deleted.old, None
    added.hunks, deleted.hunks = [], []


def _name(diff: FileDiff) -> str:
    return basename(diff.path)


def _code_of(diff: FileDiff) -> frozenset[bytes]:
    return frozenset(line for hunk in diff.hunks for line in hunk.old + hunk.new if line)
