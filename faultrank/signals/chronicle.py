"""A revision's commits, with what is known of each: whether it is a fix, and who wrote it."""

from dataclasses import dataclass, field

import numpy as np

from faultrank.signals.fixes import fix_reasons
from faultrank.signals.people import People, find_people
from faultrank.workspace.revision import Revision
from faultrank.workspace.settings import Settings
from faultrank_extractor import Commit, Flags, History, Journal


@dataclass(frozen=True)
class Event:
    """A commit as it is shown."""

    commit: str
    time: int
    author: str
    subject: str
    fix_reason: str  # empty unless it is a fix
    added: int | None = None  # lines of code in one definition
    removed: int | None = None


@dataclass(frozen=True)
class Chronicle:
    """Parallel to the history's commits."""

    commits: list[Commit] = field(repr=False)
    fix_reasons: dict[str, str]
    is_fix: Flags
    people: People

    def event(self, at: int, added: int | None = None, removed: int | None = None) -> Event:
        commit = self.commits[at]
        reason = self.fix_reasons.get(commit.id, "")
        author = self.people.authors[at]
        return Event(commit.id, commit.time, author, commit.subject, reason, added, removed)


def chronicle_of(revision: Revision, history: History) -> Chronicle:
    """Worked out once for all levels."""
    return revision.once(_chronicle, history)


def _chronicle(revision: Revision, history: History) -> Chronicle:
    return tell(
        history.journal,
        revision.settings,
        history.tip,
        history.commits,
        history.since,
        history.time,
    )


def tell(
    journal: Journal, settings: Settings, tip: str, commits: list[Commit], since: int, now: int
) -> Chronicle:
    recent = [commit.id for commit in commits if commit.time >= since]
    reasons = fix_reasons(journal.repository, [tip], recent, settings, journal.cache, journal.stamp)
    is_fix = np.array([commit.id in reasons for commit in commits], dtype=np.bool_)
    return Chronicle(commits, reasons, is_fix, find_people(journal.repository, commits, since, now))
