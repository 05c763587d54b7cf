"""Fixes from commits: those that are known as fixes, laid to the rows whose code they changed."""

from collections import Counter
from collections.abc import Mapping

from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.windows import Window
from faultrank.signals.chance import MOST_FILES_IN_A_FIX
from faultrank.signals.fixes import fix_reasons
from faultrank.workspace.revision import Revision
from faultrank_extractor import (
    CommitRecord,
    Journal,
    Node,
    ancestry,
    language_of,
    oldest_first,
    trace_back,
)


class CommitFixes(FixSource):
    @property
    def name(self) -> str:
        return "commit messages"

    def count(self, past: Revision, level: str, window: Window) -> Counter[int]:
        """A fix that was copied to another branch counts once, and not if the release has it."""
        journal, later = self.workspace.journal(past.project, past.settings), self.later(window)
        own_branch = ancestry(self.repository, [window.release.commit, "^" + self.tips[0]])
        released = self._distinct_fixes(journal, own_branch)
        fixes = self._distinct_fixes(
            journal, {c: n for c, n in later.items() if window.holds(n.time)}
        )
        wanted = [commit for key, commit in fixes.items() if key not in released]
        return self.count_commits(
            past, level, later, {commit: at for at, commit in enumerate(wanted)}
        )

    def later(self, window: Window) -> dict[str, Node]:
        return ancestry(self.repository, [*self.tips, "^" + window.release.commit])

    def count_commits(
        self, past: Revision, level: str, later: Mapping[str, Node], numbers: Mapping[str, int]
    ) -> Counter[int]:
        """Commits with the same number are one fix."""
        journal = self.workspace.journal(past.project, past.settings)
        between = journal.records(oldest_first(later, numbers, since=0))
        attribution, lacking = trace_back(past.project, journal, between, numbers)
        self.lacking |= lacking
        return Counter(attribution.changes(level).row.tolist())

    def _distinct_fixes(self, journal: Journal, nodes: Mapping[str, Node]) -> dict[object, str]:
        single = [commit for commit, node in nodes.items() if len(node.parents) <= 1]
        fixes = fix_reasons(
            self.repository, self.tips, single, self.settings, journal.cache, journal.stamp
        )
        return {
            # A backport gets a new pull request number.
            (
                record.commit.author_time,
                record.commit.subject.partition(" (#")[0],
                paths,
            ): record.commit.id
            for record in journal.records({commit: nodes[commit] for commit in fixes})
            if len(paths := self._source_paths(record, journal)) <= MOST_FILES_IN_A_FIX
        }

    def _source_paths(self, record: CommitRecord, journal: Journal) -> frozenset[str]:
        paths = (entry.path for change in record.changes for entry in change if entry)
        chosen = self.settings.language  # only the journal knows which paths are scripts
        return frozenset(p for p in paths if language_of(p) in chosen or journal.language_of(p))
