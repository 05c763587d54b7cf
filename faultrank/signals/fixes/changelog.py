"""What the changelog entries that a commit added say of it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from faultrank.signals.fixes.notes import Note, is_usual_name, split_entries
from faultrank.signals.fixes.rule import FixRule
from faultrank.signals.fixes.verdict import DECLARED_OTHER, Verdict
from faultrank_extractor import Diff, GitError, Repository, Unreadable, diffs_of_commits, read_blobs

_PATHSPECS = [
    f":(icase)*{word}*" for word in ("change", "history", "news", "release", "relnotes", "whats")
]
_FRAGMENT = re.compile(
    r"""(?:.*/)? \.? (?: change(?:log|s|set)s?(?:\.d)? | news(?:\.d|[-_]?fragments)? | whats[-_]?new
        | (?:unreleased|upcoming)[-_]\w+ | release[-_]?notes ) / (?P<name>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_FIX_KIND = re.compile(
    r"\b((bug|hot)?fix(e[sd])?|bugs?|regressions?|crash(es)?|false (posi|nega)tives?|security)\b",
    re.I,
)
_OTHER_KIND = re.compile(
    r"""\b( feat(ure)?s? | new | add(ed|itions?) | improve(d|ments?) | enhancements? | change[ds]?
    | deprecat\w+ | remov(als?|ed) | breaking | doc(s|umentation)? | misc\w* | trivial | internal
    | perf(ormance)? | vendor | packaging | contrib | process | refactor\w* | usecase | api )\b""",
    re.IGNORECASE | re.VERBOSE,
)
# More than this is a release, an import or a tidying of the notes, which tells of other commits.
_MOST_ENTRIES = 5
_BYTES_OF_CONTEXT = 20_000


def changelog_verdicts(
    repository: Repository, commits: Sequence[str], rule: FixRule
) -> tuple[dict[str, Verdict], set[str]]:
    """The verdict on each commit that added entries, and the commits that cannot be read."""
    try:
        diffs = diffs_of_commits(repository, commits, _PATHSPECS)
    except GitError:  # a partial clone may lack even trees
        return {}, set(commits)
    found: dict[str, list[Verdict | None]] = {}
    unread: list[tuple[str, list[str]]] = []
    for commit, diff in diffs.items():
        for path, blobs in _notes_changed(diff):
            fragment = _FRAGMENT.fullmatch(path) if len(blobs) == 1 else None
            if fragment and (verdict := _filed_as(_kind_in_name(fragment["name"]))):
                found.setdefault(commit, []).append(verdict)
            else:
                unread.append((commit, blobs))
    contents, lacking = read_blobs(repository, [b for _, blobs in unread for b in blobs]), set()
    for commit, blobs in unread:
        texts = [text for text in islice(contents, len(blobs)) if not isinstance(text, Unreadable)]
        if len(texts) < len(blobs):
            lacking.add(commit)
        elif len(entries := _added_entries(*texts)) <= _MOST_ENTRIES:
            found.setdefault(commit, []).extend(_judge(entry, rule) for entry in entries)
    said = {commit: list(filter(None, verdicts)) for commit, verdicts in found.items()}
    return {
        c: max(v, key=lambda one: (one.is_declared, bool(one.reason))) for c, v in said.items() if v
    }, lacking


def _notes_changed(diff: Diff) -> Iterator[tuple[str, list[str]]]:
    """Each file of notes, with its new blob and any old one."""
    old = {e.path: e.blob_id for e in diff.removed if _is_notes(e.path)}
    new = {e.path: e.blob_id for e in diff.added if _is_notes(e.path)}
    if len(old.keys() | new.keys()) <= _MOST_ENTRIES:
        for path, blob in new.items():
            yield path, [blob, old[path]] if path in old else [blob]


def _is_notes(path: str) -> bool:
    return bool(is_usual_name(path) or _FRAGMENT.fullmatch(path))


def _kind_in_name(name: str) -> str:
    """As in `123.bugfix.rst` and `bug_fixes/slow_scan.md`."""
    *folders, file = name.split("/")
    words = (part.replace("_", " ") for part in [*file.split(".")[1:], *folders[-1:]])
    return next(filter(_filed_as, words), "")


def _filed_as(kind: str) -> Verdict | None:
    is_fix, is_other = _FIX_KIND.search(kind), _OTHER_KIND.search(kind)
    if bool(is_fix) == bool(is_other):
        return None
    return Verdict(f"changelog: {kind}", is_declared=True) if is_fix else DECLARED_OTHER


def _judge(entry: Note, rule: FixRule) -> Verdict | None:
    if verdict := _filed_as(entry.section.strip(": ")):
        return verdict
    verdict = rule.judge(entry.text)
    return Verdict(f"changelog {verdict.reason}") if verdict and verdict.reason else None


def _added_entries(new: bytes, old: bytes = b"") -> list[Note]:
    """Reads only around the change: a changelog may be long, and is changed often."""
    if len(new) <= len(old):
        return []
    head = _shared_length(new, old)
    tail = _shared_length(new[head:][::-1], old[head:][::-1])
    start = new.rfind(b"\n", 0, max(head - _BYTES_OF_CONTEXT, 0)) + 1
    after, before = (
        split_entries(text[start : len(text) - tail].decode(errors="replace"))
        for text in (new, old)
    )
    known = {entry.text for entry in before}
    return [entry for entry in after if entry.text not in known]


def _shared_length(one: bytes, other: bytes) -> int:
    return bisect_left(range(len(other)), True, key=lambda n: not one.startswith(other[: n + 1]))
