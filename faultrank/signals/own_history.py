"""The commits that changed each row's own code, and who made them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank.signals.chronicle import Chronicle, Event, chronicle_of
from faultrank.signals.people import NOBODY
from faultrank.wording import counted
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank_extractor import Changes, History, Ints
from faultrank_predictor.arrays import Floats


@dataclass(frozen=True)
class Contributor:
    name: str
    commits: int  # to the row
    share: float
    last_commit: int  # the time of their newest, anywhere in the project
    is_active: bool  # in the last year


class _Authorship(NamedTuple):
    """An item for each row and person, by row, and within it the one with most commits first."""

    row: Ints
    person: Ints
    commits: Ints


@dataclass(frozen=True)
class OwnHistory:
    """The arrays have an item for each row of a level's table."""

    history: History
    chronicle: Chronicle
    level: str
    changes: Changes
    rows: int

    def total(self, by_commit: NDArray[Any]) -> Floats:
        """For each row, the sum of a value over its commits."""
        sums = np.bincount(self.changes.row, by_commit[self.changes.commit], self.rows)
        return sums.astype(np.float64)

    @cached_property
    def rows_changed(self) -> Ints:
        """By each commit."""
        return np.bincount(self.changes.commit, minlength=len(self.history.commits))

    @cached_property
    def commits(self) -> Ints:
        return np.bincount(self.changes.row, minlength=self.rows)

    @cached_property
    def commits_in_last_year(self) -> Ints:
        return self.total(self.history.ages < 1).astype(np.int64)

    @cached_property
    def fixes(self) -> Ints:
        return self.total(self.chronicle.is_fix).astype(np.int64)

    @cached_property
    def authors(self) -> Ints:
        return np.bincount(self._authorship.row, minlength=self.rows)

    @cached_property
    def main_author(self) -> Ints:
        """NOBODY where no person has changed it."""
        return self._of_main_author(self._authorship.person, NOBODY)

    @cached_property
    def commits_by_people(self) -> Ints:
        return self.total(self.chronicle.people.of_commit != NOBODY).astype(np.int64)

    @cached_property
    def main_share(self) -> Floats:
        """Of the commits that people made; NaN where there are none."""
        commits = self._of_main_author(self._authorship.commits, 0)
        return commits / np.where(commits > 0, self.commits_by_people, np.nan)

    def events(self, row: int) -> list[Event]:
        """Newest first."""
        own, changes = self.changes.of(row), self.changes
        parts = (
            column[own].tolist() for column in (changes.commit, changes.added, changes.removed)
        )
        events = [self.chronicle.event(*change) for change in zip(*parts, strict=True)]
        return sorted(events, key=lambda event: event.time)[::-1]

    def contributors(self, row: int) -> list[Contributor]:
        """The one with most commits first."""
        people, (rows, persons, commits) = self.chronicle.people, self._authorship
        own = slice(*np.searchsorted(rows, [row, row + 1]))
        return [
            Contributor(
                people.names[person],
                count,
                round(count / int(self.commits_by_people[row]), 4),
                people.last_seen[person],
                people.is_active(person),
            )
            for person, count in zip(persons[own].tolist(), commits[own].tolist(), strict=True)
        ]

    @cached_property
    def _authorship(self) -> _Authorship:
        people = self.chronicle.people
        person, count = people.of_commit[self.changes.commit], len(people.names) or 1
        keys = (self.changes.row * count + person)[person != NOBODY]
        pairs, commits = np.unique(keys, return_counts=True)
        rows, persons = divmod(pairs, count)
        last_seen = np.array(people.last_seen, dtype=np.int64)[persons]
        order = np.lexsort((-last_seen, -commits, rows))
        return _Authorship(rows[order], persons[order], commits[order])

    def _of_main_author(self, values: Ints, otherwise: int) -> Ints:
        of_row = np.full(self.rows, otherwise)
        of_row[self._authorship.row[::-1]] = values[::-1]  # the last one written is the first
        return of_row


def own_history(
    revision: Revision, level: str, history: History | None = None
) -> OwnHistory | None:
    """None without history, or where git cannot give the lines that commits changed."""
    history = history or revision.history
    return revision.once(_own_history, level, history) if history else None


def _own_history(revision: Revision, level: str, history: History) -> OwnHistory | None:
    chronicle = chronicle_of(revision, history)  # first, while the workers read the diffs
    if not history.has_lines:
        return None
    changes, rows = history.attribution.changes(level), revision.project.count(level)
    return OwnHistory(history, chronicle, level, changes, rows)


def lacking_lines(history: History | None) -> list[Notice]:
    if not (history and history.lacking_files):
        return []
    if history.has_lines:
        lacking = counted(history.lacking_files, "change")
        return [
            Notice(f"Git lacks the blobs of {lacking} to files, so a few commits may be missed.")
        ]
    text = (
        "This clone lacks old blobs, so history is known by file alone, and through renames "
        "without edits: clone without --filter for each definition's own."
    )
    return [Notice(text)]
