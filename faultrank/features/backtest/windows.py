"""Which releases are tested, and how far past each one its fixes are counted."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultrank.wording import day
from faultrank_extractor import DAY_SECONDS, YEAR_SECONDS, Release


@dataclass(frozen=True)
class Window:
    release: Release
    until: str  # for people: a day, or a tag
    is_complete: bool  # whether the repository reaches its end
    end_time: int = 0  # of a window of days
    later: Sequence[Release] = ()  # the releases in a window of versions

    @property
    def is_full_year(self) -> bool:
        """Only then can a chance of a fix within a year be held against its fixes."""
        return self.is_complete and self.end_time == self.release.time + YEAR_SECONDS

    def holds(self, time: int) -> bool:
        return self.release.time <= time <= self.end_time


def is_feature_release(release: Release) -> bool:
    """`2.0` and `2.1`, but not `2.1.1`."""
    return len(release.version.numbers) <= 2 and not release.version.rest


def window_of_days(release: Release, days: int, now: int) -> Window:
    end = release.time + days * DAY_SECONDS
    return Window(release, day(min(end, now)), end <= now, end_time=end)


def window_of_versions(release: Release, releases: Sequence[Release]) -> Window:
    """The release's patches, and the next feature release. No date plays a part."""
    later = []
    for other in releases:
        if other.version > release.version:
            later.append(other)
            if is_feature_release(other):
                return Window(release, other.tag, True, later=later)
    return Window(release, (later or [release])[-1].tag, False, later=later)


def choose_windows(windows: Sequence[Window], count: int) -> list[Window]:
    """The newest complete windows that share no fixes; in a young project, the longest there is."""
    chosen: list[Window] = []
    for window in reversed(windows):
        if window.is_complete and (not chosen or window.end_time <= chosen[0].release.time):
            chosen.insert(0, window)
    return chosen[-count:] or list(windows[:1])
