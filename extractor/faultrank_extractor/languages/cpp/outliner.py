"""Where the statements in a C++ function end, and what their names do."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from faultrank_extractor.tokens.brackets import pair_brackets
from faultrank_extractor.tokens.flow import Clause
from faultrank_extractor.tokens.outliner import Access, Effect, Names, Outliner, Statement
from faultrank_extractor.tokens.structure import Structure

# The patterns are written in the characters of syntax.py.
_TYPE = rb"""[sq]*+ (?: t[tq]*+                                   # unsigned long
    | [uec]? /? [nM] (?: <[^;{}=]{0,99}[>G] )?                    # vector<int>
      (?: /[nM] (?: <[^;{}=]{0,99}[>G] )? ){0,9} ) [q*&A]*+       # ::iterator const*
    (?: (?<=\*) [nM] (?=[nM]) )?                                  # restrict
    """
_DECLARATION = re.compile(_TYPE + rb"(?P<name> [nM] (?= [=;,({\[:] ) )", re.VERBOSE)
_BINDINGS = re.compile(rb"[sq]*+ t [q&A]*+ (?P<name> \[ [nM,]+ \] )", re.VERBOSE)  # auto [a, b]
_FURTHER = re.compile(rb", [*&]* (?P<name> [nM] ) (?= [=;,({\[] )", re.VERBOSE)  # the b of int a, b
_HEAD = re.compile(rb"(?: E?is? | [lwhnM] ) \(", re.VERBOSE)  # else if (
_LABEL = re.compile(rb"(?: k [^:;]* | [DnM] ) :", re.VERBOSE)  # case A::B:
_PARAMETER = re.compile(rb"(?<= [nMtq*&A>G_] ) [nM] (?= [,)=\[] )", re.VERBOSE)
_REFERENCE = re.compile(rb"[nMtq>G*] & [nM] (?= [,)=:] )", re.VERBOSE)  # Item& item
_GOTO_LABEL = re.compile(rb"[;{}] [nM] :", re.VERBOSE)
_LOCAL_TYPE = re.compile(rb"[uce]++ [nM]? (?: :[^;{]* )? \{", re.VERBOSE)  # struct State : Base {
_SIGNALS = {"emit", "Q_EMIT"}  # `emit changed();` has the shape of a declaration
_STEPS = {"++", "--"}
_UPDATES = {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}


class CppOutliner(Outliner):
    def __init__(self, structure: Structure) -> None:
        super().__init__(structure, pair_brackets(structure.tokens, braces_are_blocks=True)[1])
        clauses = np.transpose(structure.flow.clauses).tolist()
        self._lambdas = {c[1]: tuple(c[1:]) for c in clauses if c[0] == Clause.LAMBDA}
        self._references = {self._local(m.end() - 1) for m in _REFERENCE.finditer(self.shape)}
        labels = (found.end() - 1 for found in _GOTO_LABEL.finditer(self.shape))
        self._with_labels = {structure.unit_of.item(label) for label in labels}

    def _local(self, name: int) -> tuple[int, str]:
        return self.structure.unit_of.item(name), self.tokens.word(name)

    def exit_at(self, at: int) -> str:
        """A macro may hide a jump: by its name, or if its function has a label to jump to."""
        word = self.tokens.word(at)
        if self.shape[at] == ord("M") and self.shape[at + 1] in b"(;":
            may_jump = self.shape[at - 1] in b";{})E" and self._local(at)[0] in self._with_labels
            return "other" if may_jump or "RETURN" in word else ""
        return "other" if word == "va_start" else super().exit_at(at)

    def cannot_pass(self, statement: Statement) -> bool:
        is_type = _LOCAL_TYPE.match(self.shape, statement.first, statement.last)
        is_constant = self.tokens.word(statement.first) == "constexpr"
        return bool(is_type) or is_constant or super().cannot_pass(statement)

    def binds(self, effect: Effect) -> Names:
        return effect.declares

    def body_of(self, unit: int) -> tuple[int, int]:
        last = self.structure.units.last.item(unit)
        return (self.partner[last] if self.shape[last] == ord("}") else last + 1), last

    def end_of(self, first: int, limit: int) -> int:
        shape, at = self.shape, first
        if label := _LABEL.match(shape, first):
            return label.end() - 1
        while at < limit and shape[at] != ord(";"):
            # A bare block, or a macro's.
            is_block = shape[at] == ord("{") and (at == first or shape[at - 1] in b")M")
            at = max(at, self.partner[at])
            if at + 1 in self.clauses or (is_block and shape[at + 1] not in b";,.()"):
                break
            at += 1
        return min(at, limit)

    def inner_functions(self, first: int, last: int) -> Iterable[tuple[int, int, int]]:
        while first <= last:
            if first in self._lambdas:
                yield self._lambdas[first]
                first = self._lambdas[first][2]
            first += 1

    def parameters(self, first: int, last: int) -> Names:
        if first in self._lambdas:
            first = self.partner[first]  # past its captures
        opening = self.shape.find(b"(", first + 2 * self.shape.startswith(b"O()", first), last)
        found = _PARAMETER.finditer(self.shape, opening, self.partner[opening] + 1)
        return frozenset(self.tokens.word(name.start()) for name in found if opening >= 0)

    def accesses(self, first: int, last: int) -> Iterable[tuple[int, Access]]:
        shape, word, declared = self.shape, self.tokens.word, set(self._declared(first, last))
        for at in range(first, last + 1):
            if shape[at] not in b"nM" or shape[at - 1] in b".-/" or shape[at + 1] == ord("/"):
                continue
            if at in declared:
                yield at, Access.WRITE | Access.DECLARE
            elif self._local(at) in self._references:
                yield at, Access.READ  # whatever is assigned goes to another variable
            elif word(at + 1) in _STEPS or word(at - 1) in _STEPS:
                yield at, Access.WRITE | Access.READ
            elif shape[at - 1] == ord("*"):
                yield at, Access.READ
            elif word(at + 1) in _UPDATES:
                yield at, Access.WRITE | Access.READ
            else:
                yield at, Access.WRITE if shape[at + 1] == ord("=") else Access.READ

    def _declared(self, first: int, last: int) -> Iterator[int]:
        shape = self.shape
        if local_type := _LOCAL_TYPE.match(shape, first, last):
            yield from (*range(*local_type.span())[:3], self.partner[local_type.end() - 1] + 1)
            return
        head = _HEAD.match(shape, first) if first in self.clauses else None
        start = head.end() if head else first
        found = _BINDINGS.match(shape, start) or _DECLARATION.match(shape, start, last + 1)
        if head and shape[first] == ord("h"):
            yield from (name.start() for name in _PARAMETER.finditer(shape, start, last + 1))
        # `if (a && b(c))` declares nothing.
        if (
            not found
            or self.tokens.word(first) in _SIGNALS
            or (head and shape[first] != ord("l") and shape[found.end()] not in b"={")
        ):
            return
        if head and shape[found.end()] == ord("(") and shape[found.end() - 2] in b"A&*":
            return
        yield from range(*found.span("name"))
        at = found.end()
        while at < last and shape[at] != ord(";"):
            if further := _FURTHER.match(shape, at):
                yield further.start("name")
            at = max(at, self.partner[at]) + 1


OUTLINER = CppOutliner
