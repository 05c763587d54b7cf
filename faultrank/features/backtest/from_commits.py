"""Fixes from commits: those whose messages tell of one, laid to the classes that they changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from faultrank.features.backtest.changes import changed_rows, read_code
from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.names import ClassIndex
from faultrank.features.backtest.windows import Window
from faultrank.signals.fix_rule import FixRule
from faultrank.workspace.analysis import Analysis
from faultrank_extractor.git.blobs import MISSING, Unreadable
from faultrank_extractor.git.repository import Repository, as_lines, is_regular_file, split_fields
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES, language_of
from faultrank_extractor.matching.pairing import match_rows
from faultrank_extractor.project.assembly import extract, row_path
from faultrank_extractor.sources.snapshots import Entry, take_snapshot

MOST_FILES_IN_A_FIX = 15


class Change(NamedTuple):
    """A commit's source files, as they were and as it left them."""

    before: list[Entry]
    after: list[Entry]

    @property
    def paths(self) -> frozenset[str]:
        return frozenset(entry.path for entry in chain(*self))


class CommitFixes(FixSource):
    @property
    def name(self) -> str:
        return "commit messages"

    def count(self, past: Analysis, window: Window) -> Counter[int]:
        return self.count_commits(past, window, self._fixes(window))

    def commits_in(self, window: Window, *options: str) -> list[str]:
        """The commits that are dated within the window and are not in the release."""
        release = window.release
        listed = _list(self.repository, [*self.tips, "^" + release.commit], *options)
        return [commit for time, commit in listed if release.time <= time <= window.end_time]

    def count_commits(self, past: Analysis, window: Window, fixes: list[Change]) -> Counter[int]:
        if not fixes:
            return Counter()
        classes = self._follow_classes(past, window)
        touched = {entry for fix in fixes for entry in chain(*fix)}
        entries = sorted(entry for entry in touched if row_path(entry.path) in classes.paths)
        code = read_code(self.location, entries, classes, self.reader)
        self.lacking.update(entry.path for entry in entries if code[entry] == MISSING)
        counts = Counter[int]()
        for fix in fixes:
            unread = {e.path for e in chain(*fix) if isinstance(code.get(e), Unreadable)}
            before, after = (
                [c for e in side if e.path not in unread and isinstance(c := code.get(e), Counter)]
                for side in fix
            )
            counts.update(changed_rows(before, after))
        return counts

    @cached_property
    def _rule(self) -> FixRule:
        return FixRule.of(self.settings)

    def _fixes(self, window: Window) -> list[Change]:
        """A fix that was copied to another branch counts once, and not if the release has it."""
        own_branch = _list(self.repository, [window.release.commit, "^" + self.tips[0]])
        released = self._distinct_fixes([commit for _, commit in own_branch])
        later = self._distinct_fixes(self.commits_in(window, "--no-merges"))
        return [change for key, change in later.items() if key not in released]

    def _distinct_fixes(self, commits: list[str]) -> dict[object, Change]:
        authored = {
            commit: (time, subject.partition(" (#")[0])  # a backport gets a new pull request number
            for commit, time, subject, body in _messages(self.repository, commits)
            if self._rule.accepts(subject, body)
        }
        return {
            (authored[commit], change.paths): change
            for commit, change in read_changes(self.repository, list(authored)).items()
            if len(change.paths) <= MOST_FILES_IN_A_FIX
        }

    def _follow_classes(self, past: Analysis, window: Window) -> ClassIndex:
        """The release's classes, also by the names and files that they have at the window's end."""
        classes = ClassIndex(past.project)
        span = [self.tips[0], "^" + window.release.commit]
        main_line = _list(self.repository, span, "--first-parent")
        if last := next((commit for time, commit in main_line if time <= window.end_time), None):
            snapshot = take_snapshot(self.location, last)
            later = extract(snapshot, past.settings.rules, self.reader).project
            if later.files:
                classes.add(later, match_rows(past.project, later, "class").tolist())
        return classes


def read_changes(repository: Repository, commits: Sequence[str]) -> dict[str, Change]:
    """What each commit did to source files; a merge is compared with its first parent."""
    command = ("diff-tree", "--stdin", "-r", "-z", "--no-renames", "--diff-merges=first-parent")
    fields = iter(split_fields(repository.run(*command, stdin=as_lines(commits))))
    changes: dict[str, Change] = {}
    for field in fields:
        if not field.startswith(":"):
            change = changes[field] = Change([], [])
            continue
        old_mode, new_mode, old_blob, new_blob, _ = field[1:].split()
        path = next(fields)
        for side, mode, blob in zip(
            change, (old_mode, new_mode), (old_blob, new_blob), strict=True
        ):
            if is_regular_file(mode) and language_of(path) in DEFAULT_LANGUAGES:
                side.append(Entry(path, blob))
    return changes


def _list(repository: Repository, revisions: list[str], *options: str) -> list[tuple[int, str]]:
    """Each commit's time and id. Git's own date limits would stop at a commit with a wrong date."""
    listing = repository.run(
        "rev-list", "--timestamp", *options, "--stdin", stdin=as_lines(revisions)
    )
    return [(int(time), commit) for time, commit in map(str.split, listing.decode().splitlines())]


def _messages(repository: Repository, commits: list[str]) -> Iterator[tuple[str, ...]]:
    """Each commit's id, author time, subject and body."""
    if not commits:
        return iter(())
    options = ("-z", "--format=%H%x00%at%x00%s%x00%b", "--encoding=UTF-8", "--no-show-signature")
    output = repository.run("log", "--no-walk", *options, "--stdin", stdin=as_lines(commits))
    return zip(*[iter(split_fields(output))] * 4, strict=True)
