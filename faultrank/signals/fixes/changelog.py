"""What the changelog entries that a commit added say of it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from faultrank.signals.fixes.kinds import entry_filed_as, fragment_filed_as
from faultrank.signals.fixes.message import judge_message
from faultrank.signals.fixes.notes import Note, is_usual_name, split_entries
from faultrank.signals.fixes.verdict import FixVerdict
from faultrank_extractor import (
    Diff,
    GitError,
    Repository,
    diffs_of_commits,
    language_of,
    read_blobs,
)

_FRAGMENT = re.compile(
    r"""(?:.*/)? \.? (?: change(?:log|s|set)s?(?:\.d)? | news(?:\.d|[-_]?fragments)? | whats[-_]?new
        | (?:unreleased|upcoming)[-_]\w+ | release[-_]?notes(?:\.d)? ) / (?P<name>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
# More than this is a release, an import or a tidying of the notes, which tells of other commits.
_MOST_ENTRIES = 8
_MOST_BYTES_ADDED = 10_000
_BYTES_TO_THE_HEADING = 10_000


def changelog_verdicts(
    repository: Repository, commits: Sequence[str]
) -> tuple[dict[str, FixVerdict], set[str]]:
    """The verdict on each commit that added entries, and the commits that cannot be read."""
    try:
        diffs = diffs_of_commits(repository, commits)  # git is slower with patterns than without
    except GitError:  # a partial clone may lack even trees
        return {}, set(commits)
    found, to_read, lacking = defaultdict[str, list[FixVerdict]](list), [], set()
    for commit, diff in diffs.items():
        for path, blobs in _notes_changed(diff):
            fragment = _FRAGMENT.fullmatch(path)
            if not (verdict := fragment and fragment_filed_as(fragment["name"])):
                to_read.append((commit, blobs))
            elif len(blobs) == 1:
                found[commit].append(verdict)
    contents = read_blobs(repository, [blob for _, blobs in to_read for blob in blobs])
    for commit, blobs in to_read:
        texts = [text for text in islice(contents, len(blobs)) if isinstance(text, bytes)]
        if len(texts) < len(blobs):
            lacking.add(commit)
        elif len(entries := _added_entries(*texts)) <= _MOST_ENTRIES:
            found[commit] += filter(None, map(_judge, entries))
    return {c: _overall(some, diffs[c]) for c, some in found.items() if some}, lacking


def _overall(verdicts: list[FixVerdict], diff: Diff) -> FixVerdict:
    """A commit of nothing but notes is a chore, and speaks only for its pull request."""
    only_notes = all(_is_notes(entry.path) for entry in diff.added + diff.removed)
    return max(verdicts, key=strength)._replace(is_chore=only_notes)


def strength(verdict: FixVerdict) -> tuple[bool, bool]:
    """Among entries of several kinds, one fix is enough."""
    return verdict.is_declared, bool(verdict.reason)


def _notes_changed(diff: Diff) -> Iterator[tuple[str, list[str]]]:
    """Each file of notes, with its new blob and any old one. Not one that merely moved."""
    old, new = (
        {e.path: e.blob_id for e in side if _is_notes(e.path)}
        for side in (diff.removed, diff.added)
    )
    if len(old.keys() | new.keys()) <= _MOST_ENTRIES:
        for path, blob in new.items():
            if blob not in old.values():
                yield path, [blob, old[path]] if path in old else [blob]


@cache
def _is_notes(path: str) -> bool:
    return bool(is_usual_name(path) or _FRAGMENT.fullmatch(path)) and not language_of(path)


def _judge(entry: Note) -> FixVerdict | None:
    if verdict := entry_filed_as(entry):
        return verdict
    verdict = judge_message(entry.text)
    if verdict and verdict.reason:
        return FixVerdict(f"changelog {verdict.reason}")
    return None


def _added_entries(new: bytes, old: bytes = b"") -> list[Note]:
    """Reads only around the change: a changelog may be long, and is changed often."""
    if not 0 < len(new) - len(old) <= _MOST_BYTES_ADDED:
        return []
    head = _shared_length(new, old)
    tail = _shared_length(new[head:][::-1], old[head:][::-1])
    furthest = max(head - _BYTES_TO_THE_HEADING, 0)
    start = max(new.rfind(b"\n", 0, furthest), new.rfind(b"\n##", furthest, head)) + 1
    after, before = (
        split_entries(text[start : len(text) - tail].decode("utf-8-sig", "replace"))
        for text in (new, old)
    )
    known = {entry.text for entry in before}
    return [entry for entry in after if entry.text not in known]


def _shared_length(one: bytes, other: bytes) -> int:
    view = memoryview(other)
    return bisect_left(range(len(other)), True, key=lambda n: not one.startswith(view[: n + 1]))
