"""Fixes from commits: those whose messages tell of one, laid to the classes that they changed."""

from collections import Counter
from functools import cached_property

from faultrank.features.backtest.changes import changed_rows, read_code
from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.names import ClassIndex
from faultrank.features.backtest.windows import Window
from faultrank.signals.fixes.rule import FixRule
from faultrank.workspace.revision import Revision
from faultrank_extractor import (
    DEFAULT_LANGUAGES,
    MISSING,
    Delta,
    Diff,
    Unreadable,
    diffs_of_commits,
    extract,
    language_of,
    messages,
    row_path,
)

MOST_FILES_IN_A_FIX = 15


class CommitFixes(FixSource):
    @property
    def name(self) -> str:
        return "commit messages"

    def count(self, past: Revision, window: Window) -> Counter[int]:
        return self.count_commits(past, window, self._fixes(window))

    def commits_in(self, window: Window, *options: str) -> list[str]:
        """The commits that are dated within the window and are not in the release."""
        release = window.release
        listed = self.repository.timed_commits([*self.tips, "^" + release.commit], *options)
        return [commit for time, commit in listed if release.time <= time <= window.end_time]

    def count_commits(self, past: Revision, window: Window, fixes: list[Diff]) -> Counter[int]:
        if not fixes:
            return Counter()
        classes = self._follow_classes(past, window)
        touched = {entry for fix in fixes for entry in fix.removed + fix.added}
        entries = sorted(entry for entry in touched if row_path(entry.path) in classes.paths)
        code = read_code(self.workspace.location, entries, classes, self.workspace.reader)
        self.lacking.update(entry.path for entry in entries if code[entry] == MISSING)
        counts = Counter[int]()
        for fix in fixes:
            unread = {
                e.path for e in fix.removed + fix.added if isinstance(code.get(e), Unreadable)
            }
            before, after = (
                [c for e in side if e.path not in unread and isinstance(c := code.get(e), Counter)]
                for side in (fix.removed, fix.added)
            )
            counts.update(changed_rows(before, after))
        return counts

    @cached_property
    def _rule(self) -> FixRule:
        return FixRule.of(self.settings)

    def _fixes(self, window: Window) -> list[Diff]:
        """A fix that was copied to another branch counts once, and not if the release has it."""
        own_branch = self.repository.timed_commits([window.release.commit, "^" + self.tips[0]])
        released = self._distinct_fixes([commit for _, commit in own_branch])
        later = self._distinct_fixes(self.commits_in(window, "--no-merges"))
        return [change for key, change in later.items() if key not in released]

    def _distinct_fixes(self, commits: list[str]) -> dict[object, Diff]:
        authored = {
            commit: (time, subject.partition(" (#")[0])  # a backport gets a new pull request number
            for commit, time, subject, body in messages(self.repository, commits)
            if self._rule.accepts(subject, body)
        }
        return {
            (authored[commit], paths): change
            for commit, change in diffs_of_commits(self.repository, list(authored)).items()
            if len(paths := _source_paths(change)) <= MOST_FILES_IN_A_FIX
        }

    def _follow_classes(self, past: Revision, window: Window) -> ClassIndex:
        """The release's classes, also by the names and files that they have at the window's end."""
        classes = ClassIndex(past.project)
        span = [self.tips[0], "^" + window.release.commit]
        main_line = self.repository.timed_commits(span, "--first-parent")
        if last := next((commit for time, commit in main_line if time <= window.end_time), None):
            snapshot = self.workspace.snapshot(last)
            later = extract(snapshot, past.settings.rules, self.workspace.reader).project
            if later.files:
                classes.add(later, Delta(past.project, later).pairs("class").old_row.tolist())
        return classes


def _source_paths(change: Diff) -> frozenset[str]:
    paths = (entry.path for entry in change.removed + change.added)
    return frozenset(path for path in paths if language_of(path) in DEFAULT_LANGUAGES)
