"""What every source of fixes offers."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from faultrank.features.backtest.windows import Window, is_feature_release, window_of_days
from faultrank.features.rank.ranking import ranking_code
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import Settings
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Release, Repository, library_stamp


@dataclass
class FixSource(ABC):
    """Unless a source says otherwise, its fixes are counted for some days after a release."""

    workspace: Workspace
    releases: list[Release]  # all of the project's, oldest first
    notices: list[Notice] = field(default_factory=list)
    lacking: set[str] = field(default_factory=set)  # paths whose blobs git could not give
    is_repeatable: bool = True  # whether all that was read would be read alike again

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def count(self, past: Revision, level: str, window: Window) -> Counter[int]:
        """The fixes within the window, by row of the release's table of that level."""

    def window(self, release: Release) -> Window:
        return window_of_days(release, self.settings.fix_days, self._newest_time)

    def fingerprint(self, window: Window, level: str | None) -> str | None:
        """Of all that a release's test depends on. None if that cannot be told."""
        return hashlib.sha256(repr((self._circumstances, window, level)).encode()).hexdigest()

    def candidates(self) -> list[Release]:
        """The releases to choose from. A patch on a side branch lags the code that gets fixed."""
        on_main_line = self.repository.tags_behind(self.tips[0])
        fitting = [r for r in self.releases if is_feature_release(r) or r.tag in on_main_line]
        return fitting or self.releases

    @property
    def repository(self) -> Repository:
        return self.workspace.repository

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @cached_property
    def tips(self) -> list[str]:
        """Where history ends: HEAD, and each release, since patches may lie on other branches."""
        head = self.repository.find_commit("HEAD")
        return [*filter(None, [head]), *(release.commit for release in reversed(self.releases))]

    @cached_property
    def _circumstances(self) -> object:
        workspace, mailmap = self.workspace, self.repository.root / ".mailmap"
        history = self.tips, self.releases, self.repository.rewrites()
        names = mailmap.read_bytes() if mailmap.is_file() else None
        choices = workspace.location, workspace.options, self.settings
        return ranking_code(), library_stamp(*self.settings.language), history, names, choices

    @cached_property
    def _newest_time(self) -> int:
        return max(self.repository.commit_time(self.tips[0]), *(r.time for r in self.releases))
