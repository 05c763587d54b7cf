"""What a review says. Ranks and fixes are those that the code had before the change."""

from dataclasses import dataclass, field

from faultrank.features.check.breaches import Breach
from faultrank.signals.companions import Companion
from faultrank.signals.remote import Remote
from faultrank.workspace.notices import Notice


@dataclass(frozen=True)
class Size:
    """Lines of product code, without comments and without lines that only moved."""

    added: int = 0
    removed: int = 0
    percentile: int | None = None  # the share of the project's commits to code that added fewer
    files: int = 0  # that these lines are in


@dataclass(frozen=True)
class Place:
    name: str
    path: str
    line: int


@dataclass(frozen=True)
class Definition(Place):
    """A function that the change adds or edits. A new one has no rank, and no complexity before."""

    rank: int | None
    past_fixes: int | None  # None without history
    added: int
    removed: int
    cognitive_before: int | None
    cognitive: int | None  # None in a language that has no such measure
    is_new: bool
    flagged: bool
    changed_line: int  # the first that the diff shows
    class_name: str | None
    class_rank: int | None


@dataclass(frozen=True)
class OtherCode:
    """What the change does outside the functions of a file in which it edits none."""

    path: str
    line: int | None  # None if the file is gone
    added: int
    removed: int


@dataclass(frozen=True)
class UndoneFix:
    """An earlier fix, some of whose lines the change removes or rewrites."""

    commit: str
    date: str
    subject: str
    path: str
    line: int  # in the file as it is with the change, or as it was if it is gone
    lines: int
    of_lines: int  # that the fix wrote and that stood until now


@dataclass(frozen=True)
class Copy(Place):
    """A function that is edited while its twins are not, or that is new and has twins."""

    is_new: bool
    twins: list[Place]


@dataclass(frozen=True)
class NotRun(Place):
    """Changed lines of one function that no test runs. Outside functions, the name is empty."""

    lines: int
    stretches: list[tuple[int, int]]  # the first and last line of each


@dataclass(frozen=True)
class Reviewer:
    name: str
    commits: int  # to the changed functions
    file_commits: int  # to the code of the changed files
    last_commit: str  # the day of the newest of those


@dataclass
class Review:
    against: str  # the revision that the change is compared with, as a user would name it
    base: str | None = None  # the commit at which they parted
    commit: str | None = None  # None for the working tree
    changed_files: int = 0  # of any kind
    is_harmless: bool = True
    size: Size = Size()
    functions: int = 0  # that were ranked
    classes: int = 0
    definitions: list[Definition] = field(default_factory=list)  # in the order to read them
    deleted: list[Place] = field(default_factory=list)  # functions, where they were
    other_code: list[OtherCode] = field(default_factory=list)
    undone_fixes: list[UndoneFix] = field(default_factory=list)
    not_run: list[NotRun] | None = None  # None where no coverage is known
    copies: list[Copy] = field(default_factory=list)
    companions: list[Companion] = field(default_factory=list)  # the likeliest first
    reviewers: list[Reviewer] = field(default_factory=list)
    findings: list[Breach] = field(default_factory=list)  # of `check`
    unread: list[str] = field(default_factory=list)  # changed source files, not read in full
    in_other_languages: int = 0  # changed source files that are not read
    paths: list[str] = field(default_factory=list)  # that were asked for; none for all
    remote: Remote | None = None
    notices: list[Notice] = field(default_factory=list)
