"""Fixes from a user's list, such as an export from an issue tracker."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from faultrank.features.backtest.fix_list import ListedFix, read_fix_list
from faultrank.features.backtest.from_commits import CommitFixes
from faultrank.features.backtest.names import RowIndex, split_name
from faultrank.features.backtest.windows import Window
from faultrank.wording import counted, listed
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank_extractor import DAY_SECONDS, InputError, Release, ancestry, parse_tag


class ListedFixes(CommitFixes):
    """A row names a commit or a class. A class belongs to its release, else to its date."""

    @property
    def name(self) -> str:
        return Path(self.settings.fixes).name

    def window(self, release: Release) -> Window:
        if release in self._releases_named.values():
            return Window(release, "as listed", is_complete=True)
        return super().window(release)

    def fingerprint(self, window: Window, level: str | None) -> None:
        """The list is a file, which may change at any time."""

    def candidates(self) -> list[Release]:
        named = set(self._releases_named.values())
        return [release for release in self.releases if release in named] or super().candidates()

    def count(self, past: Revision, level: str, window: Window) -> Counter[int]:
        days = super().window(window.release)
        later, numbers = self.later(days), dict[str, int]()
        listed_now = (c for c in sorted(self._commits) if c in later and days.holds(later[c].time))
        for at, commit in enumerate(listed_now):
            # A merge stands for the commits that it brought in.
            first, *merged = later[commit].parents or [""]
            brought = ancestry(self.repository, [*merged, "^" + first]) if merged else [commit]
            numbers |= {one: at for one in brought if one in later}
        names = [fix for fix in self._fixes_listed if fix.name and self._belongs(fix, days)]
        by_name = self._count_names(RowIndex(past.project, level), days, names)
        return self.count_commits(past, level, later, numbers) + by_name

    @cached_property
    def _fixes_listed(self) -> list[ListedFix]:
        file = Path(self.settings.fixes).expanduser()
        if not file.exists():
            raise InputError(f"--fixes takes commits, notes or a file, and there is no file {file}")
        fixes = [fix for fix in read_fix_list(file) if fix.count]
        for fix in fixes:
            if not (fix.release or fix.time or fix.commit):
                raise InputError(f"{file}: {fix.place}: {fix.name} needs a `release` or a `date`")
        return fixes

    @cached_property
    def _releases_named(self) -> dict[str, Release]:
        """A release is given by its tag, or by its version alone."""
        by_tag = {release.tag: release for release in self.releases}
        by_version = {release.version: release for release in self.releases}
        named = {}
        for fix in self._fixes_listed:
            if fix.name and fix.release and fix.release not in named:
                parsed = parse_tag(fix.release)
                release = by_tag.get(fix.release) or (by_version.get(parsed[1]) if parsed else None)
                if release is None:
                    raise InputError(f"{self.name}: {fix.place}: no release is {fix.release!r}")
                named[fix.release] = release
        return named

    @cached_property
    def _commits(self) -> set[str]:
        """The full ids of the commits in rows that do not place a class by themselves."""
        fixes = self._fixes_listed
        given = sorted({f.commit for f in fixes if not (f.name and (f.release or f.time))})
        found = self.repository.find_commits(given)
        if unknown := [name for name in given if name not in found]:
            self.notices.append(Notice(f"{self.name}: no such commit: {listed(unknown, 5)}."))
        return set(found.values())

    def _belongs(self, fix: ListedFix, window: Window) -> bool:
        if fix.release:
            return self._releases_named[fix.release] == window.release
        # A fix on the release's own day may be part of it.
        start = window.release.time
        return fix.time is not None and start <= fix.time - DAY_SECONDS < window.end_time

    def _count_names(
        self, classes: RowIndex, window: Window, fixes: list[ListedFix]
    ) -> Counter[int]:
        counts = Counter[int]()
        unmatched: dict[str, set[str]] = {}
        for fix in fixes:
            name = split_name(fix.name)
            rows = classes.find(name, fix.path or None) or classes.find(name)
            if len(rows) == 1:
                counts[rows.pop()] += fix.count
            else:
                fault = "several classes (add a `path` column)" if rows else "no class"
                unmatched.setdefault(fault, set()).add(fix.name)
        self.notices += [
            Notice(
                f"{window.release.tag}: left out {counted(len(names), 'name')} matching {fault}: "
                f"{listed(sorted(names), 5)}."
            )
            for fault, names in unmatched.items()
        ]
        return counts
