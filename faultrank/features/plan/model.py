"""A plan, as its JSON has it."""

from dataclasses import dataclass, field
from typing import Literal

ActionKind = Literal["simplify", "split", "test", "merge", "share"]
Status = Literal["done", "open", "gone", "unknown"]


@dataclass(frozen=True)
class Place:
    name: str
    path: str
    line: int
    end_line: int


@dataclass(frozen=True)
class Person:
    name: str
    role: Literal["author", "successor"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    detail: str
    fixes_before: int | None  # to its code in the year before the plan; None without history
    fixes_after: int | None


@dataclass(frozen=True)
class Action:
    """Only `people` names anybody, and no text quotes a commit message."""

    kind: ActionKind
    name: str  # of the function, class or file
    path: str
    line: int
    end_line: int
    advice: str
    evidence: list[str]
    done_when: str
    places: list[Place] = field(default_factory=list)  # all, if its lines are in several
    people: list[Person] = field(default_factory=list)
    outcome: Outcome | None = None  # only in a plan of the past


@dataclass(frozen=True)
class Since:
    label: str
    commit: str
    date: str
    days: int  # from then to the present commit


@dataclass(frozen=True)
class Plan:
    """The actions, the best first. With `since`, they and their lines are of that revision."""

    actions: list[Action]
    since: Since | None = None
