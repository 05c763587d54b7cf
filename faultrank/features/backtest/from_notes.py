"""Fixes from release notes: the entries that later releases added, and the classes they name."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from pathspec import GitIgnoreSpec
from webencodings import UTF8, decode

from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.names import RowIndex
from faultrank.features.backtest.note_entries import fixed_rows
from faultrank.features.backtest.windows import Window, is_feature_release, window_of_versions
from faultrank.signals.fixes.notes import Note, is_usual_name, split_entries
from faultrank.signals.fixes.rule import FixRule
from faultrank.workspace.revision import Revision
from faultrank_extractor import Conventions, Entry, InputError, Kind, Release, Snapshot, Unreadable


@dataclass
class NoteFixes(FixSource):
    _files_of: dict[Release, list[Entry]] = field(default_factory=dict)
    _entries_of: dict[Entry, dict[str, Note]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return "release notes"

    def window(self, release: Release) -> Window:
        return window_of_versions(release, self.releases)

    def candidates(self) -> list[Release]:
        if not self._files(self.releases[-1]):
            cause = "matches --notes" if self.settings.notes else "is named like release notes"
            raise InputError(
                f"no file in {self.releases[-1].tag} {cause}: name them with --notes PATTERN"
            )
        return list(filter(is_feature_release, self.releases)) or self.releases

    def count(self, past: Revision, level: str, window: Window) -> Counter[int]:
        # The last patch of the series before may be newer than the release, and list fixes that
        # the release already has.
        earlier = [r for r in self.releases if r.version < window.release.version][-1:]
        old_files = {file for r in (*earlier, window.release) for file in self._files(r)}
        new_files = {file for release in window.later for file in self._files(release)} - old_files
        self._read(old_files | new_files)
        old = {wording for file in old_files for wording in self._entries_of[file]}
        new = dict(item for file in sorted(new_files) for item in self._entries_of[file].items())
        rule, classes = FixRule.of(self.settings), RowIndex(past.project, level)
        added = (entry for wording, entry in new.items() if wording not in old)
        return Counter(row for entry in added for row in fixed_rows(entry, rule, classes))

    def _files(self, release: Release) -> list[Entry]:
        if release not in self._files_of:
            self._files_of[release] = self._find_files(release)
        return self._files_of[release]

    def _find_files(self, release: Release) -> list[Entry]:
        entries = self.workspace.snapshot(release.commit).entries
        files = [entry for entry in entries if self._is_note(entry.path)]
        if self.settings.notes:
            return files
        kind = Conventions(file.path for file in files).kind
        return [file for file in files if kind(file.path) in (None, Kind.DOCUMENTATION)]

    @cached_property
    def _is_note(self) -> Callable[[str], object]:
        if not self.settings.notes:
            return is_usual_name
        try:
            return GitIgnoreSpec.from_lines(self.settings.notes).match_file
        except ValueError as error:
            raise InputError(f"cannot use a --notes pattern: {error}") from error

    def _read(self, files: set[Entry]) -> None:
        """Keeps only these files' entries, most of which the next window needs again."""
        self._entries_of = {
            file: self._entries_of[file] for file in files & self._entries_of.keys()
        }
        unread = sorted(files - self._entries_of.keys())
        contents = Snapshot(self.workspace.location, unread).read(unread)
        for file, content in zip(unread, contents, strict=True):
            if isinstance(content, Unreadable):
                self.lacking.add(file.path)
                content = b""
            entries = split_entries(decode(content, UTF8)[0])
            self._entries_of[file] = {one.wording: one for one in entries}
