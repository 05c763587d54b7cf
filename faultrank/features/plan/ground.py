"""What every kind of action is worked out from, and later checked against."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.features.plan.model import Action, ActionKind, Place, Status
from faultrank.signals.chronicle import Event
from faultrank.signals.coverage import Coverage
from faultrank.signals.own_history import OwnHistory, own_history
from faultrank.signals.tests import Suite
from faultrank.wording import counted, day
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    CALLED,
    LANGUAGES,
    YEARS_READ,
    Delta,
    FileChange,
    Flags,
    Line,
    Node,
    Piece,
    name_parts,
    symbols_of,
)
from faultrank_predictor.arrays import Floats

_COMMITS_IN_A_FIX = 3  # what a fix weighs
_MOST_FUNCTIONS_IN_A_FIX = 5
_SWEEP = 30  # functions, from which a commit says less of each
_REWRITTEN = 0.8  # of its lines, from which a commit may have brought it in
_MOST_CANDIDATES = 300  # of each kind
_SETTING_UP = {"__init__", "__new__", "__post_init__", "__del__", "__getstate__", "__setstate__"}
_MOST_INPUTS = 5
_MOST_OUTPUTS = {"python": 2, "cpp": 1}


class Ground:
    """One revision. Rows are those of the table of functions, unless a level is given."""

    def __init__(self, workspace: Workspace, revision: Revision, coverage: Coverage | None) -> None:
        self.workspace, self.revision, self.coverage = workspace, revision, coverage
        self.project = revision.project
        self.functions, self.spans = self.project.table("function"), self.project.spans("function")
        self.pieces = cache(self._pieces)
        self.heat, self.text = cache(self._heat), cache(self._text)

    @cached_property
    def suite(self) -> Suite:
        return Suite(self.workspace, self.revision)

    @cached_property
    def knows_past(self) -> bool:
        """One import tells no code from any other."""
        own = self.own("file")
        return bool(own and len(own.history.commits) > 1)

    def own(self, level: str) -> OwnHistory | None:
        return own_history(self.revision, level)

    @cached_property
    def weights(self) -> Floats:
        """Of each commit: halved for each year of age, more for a fix and less for a sweep."""
        own = self.own("function")
        assert own
        worth = np.where(own.chronicle.is_fix, _COMMITS_IN_A_FIX, 1) * 0.5**own.history.ages
        return np.asarray(worth / np.maximum(own.rows_changed / _SWEEP, 1))

    @cached_property
    def is_narrow_fix(self) -> Flags:
        """Of each commit. In a wider fix, any one function may be a bystander."""
        own = self.own("function")
        assert own
        return own.chronicle.is_fix & (own.rows_changed <= _MOST_FUNCTIONS_IN_A_FIX)

    def _heat(self, level: str) -> Floats:
        """How much work each row has taken lately; 0 for code that nobody changes."""
        if not (self.knows_past and (own := self.own(level))):
            return np.ones(self.project.count(level))
        added = np.bincount(own.changes.row, own.changes.added, own.rows)
        is_edited = (own.commits > 1) | (added < _REWRITTEN * self.project.table(level)["sloc"])
        return np.asarray(own.total(self.weights) * is_edited * (own.commits_in_last_year > 0))

    def best(self, worth: NDArray[Any], level: str = "function") -> list[int]:
        """The rows worth a closer look, of those that were asked for and may be advised on."""
        rows = np.flatnonzero((worth > 0) & self.revision.shown(level))
        rows = rows[np.argsort(-worth[rows], kind="stable")]
        return [row for row in rows[:_MOST_CANDIDATES].tolist() if self.is_open(row, level)]

    def is_open(self, row: int, level: str = "function") -> bool:
        """Not if a comment says to ignore it, or its file was not read in full."""
        project, unit = self.project, self.project.unit_of_row(level).item(row)
        file = project.files[project.units.file[unit]]
        return not (file.facts.problem or project.is_ignored(unit))

    @cached_property
    def is_outermost(self) -> Flags:
        return self.project.units.outer_functions() < 0

    def place(self, row: int) -> Place:
        lines = self.spans.first_line.item(row), self.spans.last_line.item(row)
        return Place(self.functions["name"][row], self.functions["path"][row], *lines)

    def word(self, row: int) -> str:
        """A function's name, unqualified."""
        return self.project.units.functions[row].name

    def short_name(self, row: int) -> str:
        """With its class, if it is a method."""
        owner = self.project.owner(row)
        if owner is None:
            return self.word(row)
        joint = "." if self.functions["language"][row] == "python" else "::"
        return name_parts(self.project.members.classes[owner].name)[-1] + joint + self.word(row)

    def is_constructor(self, row: int) -> bool:
        """Or destructor: what sets up all of a class, and cannot leave it."""
        word, qualifiers = self.word(row), name_parts(self.functions["name"][row])[-2:-1]
        return word in _SETTING_UP or [word.lstrip("~")] == qualifiers

    def lineage(self, class_row: int) -> list[int]:
        """A class, and all that it inherits from."""
        rows = [class_row]
        for row in rows:
            rows += [b.row for b in self.project.members.classes[row].bases if b.row not in rows]
        return rows

    def _text(self, file: int) -> list[str]:
        """Its lines, numbered from 1."""
        (text,) = self.project.texts([self.project.files[file].path]).values()
        return ["", *text.split("\n")]

    def code_lines(self, file: int, first: int, last: int) -> list[int]:
        """All lines, in a language whose reader cannot tell."""
        kinds = self.project.files[file].facts.lines[first - 1 : last]
        code = [line for line, kind in enumerate(kinds, first) if kind == Line.CODE]
        return code if kinds else list(range(first, last + 1))

    def lines_of(self, row: int) -> list[int]:
        """A function's lines of code, with those of the functions in it."""
        place = self.place(row)
        return self.code_lines(self.spans.file.item(row), place.line, place.end_line)

    def code(self, row: int) -> dict[int, str]:
        """The text of those of them that follow its head."""
        text, named = self.text(self.spans.file.item(row)), self.functions["line"][row]
        lines = [line for line in self.lines_of(row) if line >= named]
        depths = accumulate(text[line].count("(") - text[line].count(")") for line in lines)
        head = len(list(takewhile(bool, depths))) + 1
        return {line: plain(text[line]) for line in lines[head:]}

    def _pieces(self, row: int) -> list[Piece]:
        """Those of a function that a call could replace without passing too much."""
        language, path, line = (self.functions[name][row] for name in ("language", "path", "line"))
        (source,) = self.project.sources([path])
        return [
            piece
            for piece in self.workspace.reader.pieces(LANGUAGES[language], path, source, int(line))
            if len(piece.inputs) <= _MOST_INPUTS and len(piece.outputs) <= _MOST_OUTPUTS[language]
        ]

    def changes(self, event: Event) -> list[FileChange]:
        """Every file that a commit changed."""
        journal = self.revision.journal
        assert journal
        return journal.records({event.commit: Node(event.time, [])})[0].changes

    def text_before(self, event: Event, row: int) -> list[str]:
        """A function's file before a commit to it; nothing if it was not there."""
        path, language = self.functions["path"][row], LANGUAGES[self.functions["language"][row]]
        old = [old for old, new in self.changes(event) if old and new and new.path == path]
        sources = (one for one in self.revision.snapshot.read(old) if isinstance(one, bytes))
        with suppress(SyntaxError, LookupError, UnicodeError):
            return [line for source in sources for line in language.decode(source).split("\n")]
        return []

    def fixes(self, row: int, level: str = "function") -> list[Event]:
        """Newest first."""
        own = self.own(level)
        return [event for event in own.events(row) if event.fix_reason] if own else []

    def past(self, row: int, level: str = "function") -> list[str]:
        """Why this code, and no other."""
        if not (self.knows_past and (own := self.own(level))):
            return []
        said = (
            f"{counted(own.commits_in_last_year.item(row), 'commit')} changed it in the last year"
        )
        if fixes := self.fixes(row, level):
            latest = "the latest " * (len(fixes) > 1) + cited(fixes[0])
            said += f"; {counted(len(fixes), 'fix')} in {YEARS_READ} years, {latest}"
        return [said]


def plain(line: str) -> str:
    return " ".join(line.split())


def cited(event: Event) -> str:
    return f"{event.commit[:8]} on {day(event.time)}"


class Hindsight:
    """The present, as seen from the revision of a plan."""

    def __init__(self, then: Ground, now: Ground, delta: Delta) -> None:
        self.then, self.now, self._delta = then, now, delta

    def row(self, old: int, level: str = "function") -> int | None:
        found = np.flatnonzero(self._delta.pairs(level).old_row == old)
        return found.item(0) if len(found) else None

    def helpers(self, row: int) -> list[int]:
        """The new functions that one of the present calls, directly or through each other."""
        new, units = self._new_functions, self.now.project.units
        found = [row]
        for caller in found:
            called = units.symbols(units.function_units.item(caller), CALLED)
            found += [one for name in called for one in new.get(name, ()) if one not in found]
        return found[1:]

    @cached_property
    def _new_functions(self) -> dict[int, list[int]]:
        """By the symbols of their names. A name that was in use may mean the older function."""
        known = {function.name for function in self.then.project.units.functions}
        rows = np.flatnonzero(self._delta.pairs("function").old_row < 0).tolist()
        rows = [row for row in rows if self.now.word(row) not in known]
        by_name: dict[int, list[int]] = {}
        for row, name in zip(rows, symbols_of(map(self.now.word, rows)).tolist(), strict=True):
            by_name.setdefault(name, []).append(row)
        return by_name


Fate = tuple[Status, str]  # what became of an action, and the detail
GONE: Fate = "gone", "it was removed, or rewritten under another name"


@dataclass(frozen=True)
class Proposal:
    action: Action
    worth: float  # the recent work on its code, times what the action buys for its cost
    level: str
    rows: list[int]  # the code that it is about
    check: Callable[[Hindsight], Fate]  # applies its `done_when`


@dataclass(frozen=True)
class Lead:
    """Code that may deserve an action. Finding out is costly, so few leads are followed."""

    kind: ActionKind
    path: str
    hope: float  # about the most that its proposal could be worth
    follow: Callable[[], Proposal | None]
