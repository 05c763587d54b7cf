"""A function as a tree of statements, each with the local variables that it reads and writes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cached_property

import numpy as np

from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.tokens.flow import Clause
from faultrank_extractor.tokens.structure import Structure

Names = frozenset[str]
NOTHING: Names = frozenset()
SHARES = "shares"  # no exit, but as much of a bar: it assigns to variables that are not its own

_EXITS = {"return": "return", "co_return": "return", "break": "break", "continue": "continue"}
_EXITS |= dict.fromkeys(["yield", "co_yield", "goto"], "other")
_EXITS |= dict.fromkeys(["nonlocal", "global"], SHARES)
_ENDINGS = {"return", "co_return", "raise", "throw", "break", "continue"}
_STOPPED_BY = {
    Clause.LOOP: {"break", "continue"},
    Clause.SWITCH: {"break"},
    Clause.CATCH: {"rethrow"},
}
_GO_ON = Clause.ELSE, Clause.CATCH, Clause.TAIL
_EXPRESSIONS = Clause.TERNARY, Clause.OUTCOME, Clause.LAMBDA


class Access(IntFlag):
    READ = 1
    WRITE = 2
    DECLARE = 4  # for the rest of its block


@dataclass(frozen=True)
class Effect:
    reads: Names = NOTHING  # before it sets them
    sets: Names = NOTHING  # on every path
    writes: Names = NOTHING  # on any
    declares: Names = NOTHING
    exits: Names = NOTHING  # "return", "break", "continue", "rethrow", "other" or SHARES
    ending: str = ""  # the keyword by which it always leaves

    def then(self, later: "Effect") -> "Effect":
        return Effect(
            self.reads | later.reads - self.sets,
            self.sets | later.sets,
            self.writes | later.writes,
            self.declares | later.declares,
            self.exits | later.exits,
            later.ending,
        )

    def from_outside(self) -> "Effect":
        own = self.declares
        return Effect(
            self.reads, self.sets - own, self.writes - own, NOTHING, self.exits, self.ending
        )


@dataclass
class Statement:
    first: int
    last: int
    effect: Effect
    suites: list["Suite"] = field(default_factory=list)
    is_label: bool = False


@dataclass
class Suite:
    """The statements in a clause, in a bare block or, as a LAMBDA, in any function."""

    kind: Clause
    keyword: str
    head: Effect
    statements: list[Statement]
    last: int = 0  # of a function

    @cached_property
    def effect(self) -> Effect:
        effect = self.head
        for statement in self.statements:
            effect = effect.then(statement.effect)
        return effect.from_outside()


class Outliner(ABC):
    """For the structure of one file. A language says where statements end, and what names do."""

    def __init__(self, structure: Structure, partner: Ints) -> None:
        self.structure, self.tokens, self.shape = (
            structure,
            structure.tokens,
            structure.tokens.shape,
        )
        self.partner: list[int] = partner.tolist()
        clauses = np.transpose(structure.flow.clauses).tolist()
        self.clauses = {c[1]: (Clause(c[0]), *c[2:]) for c in clauses if c[0] not in _EXPRESSIONS}

    @abstractmethod
    def binds(self, effect: Effect) -> Names:
        """The local variables that some code brings into being."""

    @abstractmethod
    def body_of(self, unit: int) -> tuple[int, int]:
        """The first and last token of a function's body."""

    @abstractmethod
    def end_of(self, first: int, limit: int) -> int:
        """The last token of a statement that is no clause, or of a label."""

    @abstractmethod
    def accesses(self, first: int, last: int) -> Iterable[tuple[int, Access]]:
        """The names in a statement or a clause's head that may be local variables."""

    @abstractmethod
    def parameters(self, first: int, last: int) -> Names:
        """Those in a function's head."""

    @abstractmethod
    def inner_functions(self, first: int, last: int) -> Iterable[tuple[int, int, int]]:
        """Of each in a statement: where its parameters begin, and its body's ends."""

    def receiver(self, unit: int) -> Names:
        """The parameter, if any, that a new method would have without being given it."""
        return NOTHING

    def function(self, head: int, first: int, last: int) -> Suite:
        given = self.parameters(head, first - 1)
        statements = self._statements(*self._unbraced(first, last))
        return Suite(Clause.LAMBDA, "", Effect(NOTHING, given, given, given), statements, last)

    def _unbraced(self, first: int, last: int) -> tuple[int, int]:
        is_braced = self.shape[first] == ord("{") and self.shape[first - 1] != ord(":")
        return first + is_braced, last - is_braced

    def _statements(self, first: int, last: int) -> list[Statement]:
        found = []
        while first <= last:
            found.append(self._statement(first, last))
            first = max(found[-1].last, first) + 1
        return found

    def _statement(self, first: int, limit: int) -> Statement:
        if first in self.clauses:
            return self._control(first, limit)
        last = self.end_of(first, limit)
        if self.shape[first] == ord("{") and self.partner[first] == last:
            block = Suite(Clause.PLAIN, "{", Effect(), self._statements(first + 1, last - 1))
            return Statement(first, last, block.effect, [block])
        inner = list(self.inner_functions(first, last))
        suites = [self.function(*function) for function in inner]
        own = self._effect(first, last, [range(head, end + 1) for head, _, end in inner])
        for suite in suites:
            own = Effect(suite.effect.reads, exits=suite.effect.exits & {SHARES}).then(own)
        return Statement(first, last, own, suites, self.shape[last] == ord(":"))

    def _effect(self, first: int, last: int, skipped: Iterable[range] = ()) -> Effect:
        word, hidden = self.tokens.word, {at for stretch in skipped for at in stretch}
        found = [(word(at), how) for at, how in self.accesses(first, last) if at not in hidden]
        reads, writes, declares = (
            frozenset(name for name, how in found if how & wanted) for wanted in Access
        )
        exits = {self.exit_at(at) for at in range(first, last + 1) if at not in hidden} - {""}
        ending = word(first) if word(first) in _ENDINGS else ""
        return Effect(reads - declares, writes, writes, declares, frozenset(exits), ending)

    def exit_at(self, at: int) -> str:
        word = self.tokens.word(at)
        if word in ("raise", "throw") and self.end_of(at, at + 2) <= at + (word == "throw"):
            return "rethrow"
        return "" if self.shape[at] in b"nM" else _EXITS.get(word, "")

    def cannot_pass(self, statement: Statement) -> bool:
        """Whether what it defines, such as a closure, is of no use to another function."""
        inner = (suite for suite in statement.suites if suite.kind == Clause.LAMBDA)
        return any(statement.last - suite.last < 2 for suite in inner)

    def _control(self, first: int, limit: int) -> Statement:
        suites: list[Suite] = []
        at = first
        while at <= limit and at in self.clauses and (not suites or self.clauses[at][0] in _GO_ON):
            kind, head_last, last = self.clauses[at]
            word = self.tokens.word(at + (self.tokens.word(at) == "async"))
            is_last_resort = kind == Clause.ELSE and head_last <= at + 1 and word == "else"
            keyword = "else if" if word == "else" and not is_last_resort else word
            body = self._statements(*self._unbraced(head_last + 1, last))
            suites.append(Suite(kind, keyword, self._effect(at, head_last), body))
            at = max(last, at) + 1
        return Statement(first, at - 1, _joined(suites), suites)


def _joined(suites: list[Suite]) -> Effect:
    """Of a control statement, from its clauses."""
    opening, paths = suites[0], list[Effect]()
    reads = writes = exits = NOTHING
    for suite in suites:
        effect = suite.effect
        if opening.keyword == "try" and suite.keyword == "else":
            reads |= effect.reads - opening.effect.sets
            paths[0] = opening.effect.then(effect)
        else:
            reads |= effect.reads - (opening.head.writes if suite is not opening else NOTHING)
            paths += [effect] * (suite.kind != Clause.TAIL or not paths)
        writes |= effect.writes
        exits |= effect.exits - _STOPPED_BY.get(suite.kind, set())
    takes_one = opening.kind == Clause.PLAIN or (
        opening.kind == Clause.IF and suites[-1].keyword == "else"
    )
    if not takes_one:
        is_sure = opening.kind != Clause.LOOP  # as of `if found := search():`
        return Effect(
            reads, opening.head.from_outside().sets if is_sure else NOTHING, writes, NOTHING, exits
        )
    if staying := [path.sets for path in paths if not path.ending]:
        return Effect(reads, frozenset.intersection(*staying), writes, NOTHING, exits)
    return Effect(reads, NOTHING, writes, NOTHING, exits, min(path.ending for path in paths))
