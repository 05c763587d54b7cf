"""The hunks of changed files, with their lines reduced to code: no comments and no layout."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from faultrank_extractor.git.blobs import stored_objects
from faultrank_extractor.git.patches import RawHunk, blob_hunks
from faultrank_extractor.git.process import GitError
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import LANGUAGES, Language
from faultrank_extractor.model.arrays import covered, ints
from faultrank_extractor.model.limits import LimitError
from faultrank_extractor.tokens.batch import Batch

_BYTES_PER_BATCH = 1 << 20
# NULs and the byte-order marks are what tells ASCII in UTF-16 from ASCII.
_NOT_TEXT = b"\0\xfe\xff"
_LAYOUT = b" \t\r\f\v\\\0"
_HIDDEN = bytes.maketrans(b" \\", b"\1\2")
_SAME_QUOTES = bytes.maketrans(b"'", b'"')
_TRAILING_COMMA = re.compile(rb",(?=[)\]}])")
# Past any comments, an indented line that opens no definition.
_STATEMENT = re.compile(rb"(?:\s*+#.*+)*+\s*\n[ \t]++(?!@|(?:async |c|cp)?(?:def|class|func)\b)\S")
_MOST_HUNKS_THAT_REINDENT_A_STATEMENT = 2


class CodeHunk(NamedTuple):
    """Each side has an item for every line, which is empty for one without code."""

    old_start: int
    old: list[bytes]
    new_start: int
    new: list[bytes]
    old_ends_block: bool = False  # the lines may be the last of the block above them
    new_ends_block: bool = False
    changes_blocks: bool = False  # by indentation alone


@dataclass
class FileDiff:
    old: Entry | None
    new: Entry | None
    language: str
    hunks: list[CodeHunk] = field(default_factory=list)
    is_lacking: bool = False  # git has not both blobs

    @property
    def path(self) -> str:
        return next((entry.path for entry in (self.new, self.old) if entry), "")

    @property
    def blobs(self) -> tuple[str, str]:
        return self.old.blob_id if self.old else "", self.new.blob_id if self.new else ""


def fill_hunks(
    repository: Repository, diffs: Sequence[FileDiff], unstored: Mapping[str, bytes]
) -> None:
    # The versions of one file are stored as deltas of each other, and are cheap to read in a row.
    diffs = sorted(
        (d for d in diffs if d.blobs[0] != d.blobs[1]), key=lambda d: (d.language, d.path)
    )
    try:
        _fill(repository, diffs, unstored)
    except GitError:
        present = {"", *unstored, *stored_objects(repository)}
        for diff in diffs:
            diff.is_lacking = not present.issuperset(diff.blobs)
        _fill(repository, [diff for diff in diffs if not diff.is_lacking], unstored)


def _fill(repository: Repository, diffs: list[FileDiff], unstored: Mapping[str, bytes]) -> None:
    found = blob_hunks(repository, [diff.blobs for diff in diffs], unstored)
    for batch in _batches((diffs[at], hunks) for at, hunks in found):
        _reduce(batch)

    spaced = [
        d for d in diffs if all(d.blobs) and not d.hunks and LANGUAGES[d.language].is_indented
    ]
    for at, hunks in blob_hunks(
        repository, [d.blobs for d in spaced], unstored, ignores_space=False
    ):
        if len(hunks) <= _MOST_HUNKS_THAT_REINDENT_A_STATEMENT:
            _reduce([(spaced[at], list(filter(_shifts_statements, hunks)))], changes_blocks=True)


def _shifts_statements(hunk: RawHunk) -> bool:
    """Whether whole statements moved in or out by a level, as opposed to a continuation line."""
    old, new = ([line[1:].expandtabs(4) for line in side.split(b"\n")[1:]] for side in hunk[4:])
    if not old or len(old) != len(new) or [*map(bytes.strip, old)] != [*map(bytes.strip, new)]:
        return False
    shifts = {len(a.rstrip()) - len(b.rstrip()) for a, b in zip(old, new, strict=True)} - {0}
    text = b"".join(old).strip()
    is_whole = text.count(b"(") == text.count(b")") and not text.endswith(b",")
    return is_whole and shifts in ({4}, {-4}) and hunk[4].count(b"\t") == hunk[5].count(b"\t") == 0


def _batches(
    files: Iterator[tuple[FileDiff, list[RawHunk]]],
) -> Iterator[list[tuple[FileDiff, list[RawHunk]]]]:
    batch: list[tuple[FileDiff, list[RawHunk]]] = []
    size = 0
    for diff, hunks in files:
        own_size = sum(len(hunk[4]) + len(hunk[5]) for hunk in hunks)
        if batch and (size + own_size > _BYTES_PER_BATCH or batch[0][0].language != diff.language):
            yield batch
            batch, size = [], 0
        batch.append((diff, hunks))
        size += own_size
    if batch:
        yield batch


def _reduce(files: list[tuple[FileDiff, list[RawHunk]]], changes_blocks: bool = False) -> None:
    language = LANGUAGES[files[0][0].language]
    fragments = [
        side.replace(b"\n" + sign, b"\n").translate(None, _NOT_TEXT)
        for _, hunks in files
        for hunk in hunks
        for sign, side in ((b"-", hunk[4]), (b"+", hunk[5]))
    ]
    try:
        sides = zip(fragments, _code_lines(language, fragments), strict=True)
    except LimitError:  # then the engine does not read the file either
        return
    for diff, hunks in files:
        diff.hunks = []
        for old_start, _, new_start, *_ in hunks:
            (old_text, old), (new_text, new) = islice(sides, 2)
            diff.hunks.append(
                CodeHunk(
                    int(old_start) + (not old),  # git names the line above an empty side
                    old,
                    int(new_start) + (not new),
                    new,
                    language.is_indented and bool(_STATEMENT.match(old_text)),
                    language.is_indented and bool(_STATEMENT.match(new_text)),
                    changes_blocks,
                )
            )


def _code_lines(language: Language, fragments: list[bytes]) -> list[list[bytes]]:
    """Each line of a fragment has its line end before it."""
    batch = Batch([fragment + b"\n" for fragment in fragments])
    lines = without_comments(language, batch).translate(_SAME_QUOTES, _LAYOUT).split(b"\n")
    firsts, stops = (batch.line_of(offsets).tolist() for offsets in (batch.starts, batch.stops))
    return [lines[first + 2 : stop + 1] for first, stop in zip(firsts, stops, strict=True)]


def run_together(codes: Iterable[bytes]) -> bytes:
    """Lines of code as one, without the commas that formatters add and take away."""
    return _TRAILING_COMMA.sub(b"", b"".join(codes))


def without_comments(language: Language, batch: Batch) -> bytes:
    """The batch's text, with NULs for comments. What looks like layout in a string is hidden."""
    comments, strings = language.comments_and_strings(batch)
    comments.sort()
    text = batch.bytes.copy()
    starts, ends = ints(strings).reshape(-1, 2).T
    is_short = batch.line_of(starts) == batch.line_of(ends - 1)  # a long one may be indented anew
    in_strings = np.flatnonzero(covered(starts[is_short], ends[is_short], len(text)))
    text[in_strings] = np.frombuffer(text[in_strings].tobytes().translate(_HIDDEN), np.uint8)
    starts, ends = ints(comments).reshape(-1, 2).T
    text[covered(starts, ends, len(text)) & (text != ord("\n"))] = 0
    return text.tobytes()
