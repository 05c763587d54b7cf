"""Find what could be extracted from a function. It is asked of a few, so plain loops will do."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from faultrank_extractor.model.arrays import ints
from faultrank_extractor.model.pieces import Piece
from faultrank_extractor.tokens.cognitive import Increments
from faultrank_extractor.tokens.flow import Clause
from faultrank_extractor.tokens.outliner import (
    NOTHING,
    SHARES,
    Effect,
    Names,
    Outliner,
    Statement,
    Suite,
)

_MOST_LINES = 160
_FEWEST_LINES = 5
_SHARED_WORDS = 0.5  # of the smaller thought's, from which two are about the same thing
_CONDITIONAL = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)")


def find_pieces(outliner: Outliner, line: int) -> list[Piece]:
    """Of the first function that is named on a line. None in a file that is not read in full."""
    units, tokens = outliner.structure.units, outliner.tokens
    lines = tokens.batch.line_of(tokens.start[units.name]) + 1
    named = np.flatnonzero(units.are_functions() & (lines == line))
    if not len(named) or tokens.batch.facts[0].problem:
        return []
    try:
        return _Finder(outliner, named.item(0)).pieces()
    except RecursionError:  # hundreds of clauses without braces, each inside the last
        return []


@dataclass(frozen=True)
class _Context:
    """What lies around some statements."""

    bound: Names  # the variables that may have a value before them
    live: Names  # those whose values may be read after them
    ends: str  # "return" or "continue", if running off their end does just that
    looping: Names = NOTHING  # what may be read after a `break` or `continue`


@dataclass(frozen=True)
class _Thought:
    words: Names = NOTHING
    repeated: Names = NOTHING  # the calls that it is mostly a list of
    reads: Names = NOTHING

    def is_like(self, other: "_Thought", given: Names) -> bool:
        """The variables that both are given are in most of a function, so they say nothing."""
        ours, theirs = self.words - given, other.words - given
        enough = max(_SHARED_WORDS * min(len(ours), len(theirs)), 2)
        return len(ours & theirs) >= enough or not self.repeated.isdisjoint(other.repeated)


class _Finder:
    def __init__(self, outliner: Outliner, unit: int) -> None:
        self._outliner, self._tokens = outliner, outliner.tokens
        tokens, batch = outliner.tokens, outliner.tokens.batch
        self._increments = Increments(outliner.structure)
        self.line: list[int] = (batch.line_of(tokens.start) + 1).tolist()
        self._last_line: list[int] = (batch.line_of(tokens.end - 1) + 1).tolist()
        self._text = batch.text.split(b"\n")
        self._code_before = np.cumsum([0, 0, *outliner.structure.code_lines]).tolist()
        units = outliner.structure.units
        self._margin = self._increments.depth(units.first[[unit]] + 1)
        self._body = outliner.function(units.name.item(unit), *outliner.body_of(unit))
        self._receiver = outliner.receiver(unit)
        self._fixed = NOTHING.union(*self._not_to_pass(self._body))
        # A part of a named inner function is likely to be most of it.
        self._inner_ends = set(units.last[units.parent == unit].tolist())

    def pieces(self) -> list[Piece]:
        found = list(self._within(self._body, _Context(self._body.head.writes, NOTHING, "return")))
        first, last = ints([stretch for stretch, _ in found]).reshape(-1, 2).T
        increments = self._increments
        margins = self._margin, increments.depth(first)
        costs = zip(*(increments.cost(first, last, at).tolist() for at in margins), strict=True)
        return [
            piece._replace(cognitive=here, cognitive_alone=alone)
            for (_, piece), (here, alone) in zip(found, costs, strict=True)
        ]

    def _not_to_pass(self, suite: Suite) -> Iterator[Names]:
        for statement in suite.statements:
            if self._outliner.cannot_pass(statement):
                yield self._outliner.binds(statement.effect)
            for inner in statement.suites:
                yield from self._not_to_pass(inner)

    def _within(self, suite: Suite, around: _Context) -> Iterator[tuple[tuple[int, int], Piece]]:
        if suite.kind == Clause.LAMBDA and SHARES in suite.effect.exits:
            return
        statements, live = suite.statements, [around.live]
        for statement in reversed(statements):
            effect, after = statement.effect, live[-1]
            if effect.ending:
                after = around.looping if effect.ending in ("break", "continue") else NOTHING
            live.append(effect.reads | after - effect.sets)
        live.reverse()
        thoughts = self._thoughts(statements)
        for at, statement in enumerate(statements):
            if suite is self._body or suite.last not in self._inner_ends:
                yield from self._runs(suite, at, around, live, thoughts)
            ends = around.ends if at + 1 == len(statements) else ""
            context = replace(around, live=live[at + 1], ends=ends)
            for inner in statement.suites:
                yield from self._within(inner, self._context_of(inner, statement, context))
            around = replace(around, bound=around.bound | self._outliner.binds(statement.effect))

    def _context_of(self, suite: Suite, statement: Statement, around: _Context) -> _Context:
        binds = self._outliner.binds
        bound = around.bound | binds(suite.head)
        if suite.kind == Clause.LAMBDA:
            return _Context(bound, suite.effect.writes & around.live, "return")
        if suite.kind == Clause.LOOP:
            live = around.live | statement.effect.reads | suite.head.declares
            return _Context(bound | binds(statement.effect), live, "continue", live)
        opening = statement.suites[0]
        if opening.keyword == "try":
            live = around.live.union(*(other.effect.reads for other in statement.suites[1:]))
            return _Context(bound | binds(opening.effect), live, "", around.looping)
        if suite.kind == Clause.SWITCH:
            return _Context(bound, around.live, "", around.looping | around.live)
        return _Context(bound | binds(opening.head), around.live, around.ends, around.looping)

    def _thoughts(self, statements: list[Statement]) -> dict[int, _Thought]:
        """By their first statements. One begins after a gap, a comment, a label or a block."""
        starts = [
            at
            for at, (before, statement) in enumerate(pairwise(statements), 1)
            if before.is_label
            or before.suites
            or self.line[statement.first] - self._last_line[before.last] > 1
        ]
        return {
            start: self._thought(statements[start:stop])
            for start, stop in pairwise([0, *starts, len(statements)])
            if start < stop
        }

    def _thought(self, statements: list[Statement]) -> _Thought:
        shape, word, names, calls = (
            self._tokens.shape,
            self._tokens.word,
            set[str](),
            Counter[str](),
        )
        for statement in statements:
            own = [at for at in range(statement.first, statement.last + 1) if shape[at] in b"nM"]
            names.update(map(word, own))
            calls.update({word(at) for at in own if shape[at + 1] == ord("(")})
        repeated = frozenset(
            name for name, count in calls.items() if count > max(len(statements) // 2, 2)
        )
        effect = reduce(Effect.then, (statement.effect for statement in statements))
        return _Thought(frozenset(names) - {"self"}, repeated, effect.reads)

    def _is_break(self, statements: list[Statement], at: int) -> bool:
        """Whether a paragraph begins or ends above a statement."""
        if at in (0, len(statements)) or statements[at - 1].is_label:
            return True
        gap = self._text[
            self._last_line[statements[at - 1].last] + 1 : self.line[statements[at].first]
        ]
        return statements[at].effect.ending == "break" or not all(map(bytes.strip, gap))

    def _is_joint(self, statements: list[Statement], at: int) -> bool:
        """Whether a cut above a statement falls anywhere but amid plain statements."""
        if self._is_break(statements, at):
            return True
        return any(one.suites or one.effect.ending for one in statements[at - 1 : at + 1])

    def _runs(
        self,
        suite: Suite,
        start: int,
        around: _Context,
        live: list[Names],
        thoughts: dict[int, _Thought],
    ) -> Iterator[tuple[tuple[int, int], Piece]]:
        """Those that begin with one statement. `live` is of each statement's beginning."""
        statements, first = suite.statements, suite.statements[start].first
        is_mid_list = not (self._is_joint(statements, start) or statements[start].effect.writes)
        if is_mid_list or self.line[first] == self._last_line[first - 1]:
            return
        top, is_case = self._with_comment(first), start > 0 and statements[start - 1].is_label
        opens = "case" if is_case else "" if start else suite.keyword
        above = thoughts[max(at for at in thoughts if at < start)] if start else _Thought()
        effect, guards, said, topics, blocks, paragraphs = Effect(), NOTHING, _Thought(), 1, 0, 0
        for at in range(start, len(statements)):
            statement, last = statements[at], statements[at].last
            bottom, is_end = self._last_line[last], at + 1 == len(statements)
            if statement.is_label or bottom - top >= _MOST_LINES or (topics > 1 and not opens):
                return
            if new := thoughts.get(at) or (at == start and self._thought([statement])):
                follows = (
                    new.is_like(said, around.bound) or new.reads & effect.writes - effect.reads
                )
                topics += at > start and not follows
                said = _Thought(said.words | new.words, new.repeated or said.repeated)
            effect = effect.then(statement.effect)
            blocks += bool(statement.suites)
            paragraphs += at == start or self._is_break(statements, at)
            # A variable that is never read, such as a lock, works by lasting to its block's end.
            guards |= statement.effect.declares - live[at + 1]
            body_of = opens * (is_end or (is_case and _closes_case(statements[at + 1])))
            # A cut through a list of like things is as good as any other, and so no advice.
            goes_on = said.is_like(thoughts.get(at + 1, _Thought()), around.bound)
            beside = statements[max(start - 1, 0) : start] + statements[at + 1 : at + 2]
            is_in_list = (
                (paragraphs > 3 and goes_on)
                or (blocks > 1 and (goes_on or said.is_like(above, around.bound)))
                or (blocks > 2 and any(one.suites for one in beside))
            )
            leaves = _way_out(effect, around.ends if is_end else "")
            local = around.bound | self._outliner.binds(effect)
            outputs = NOTHING if leaves == "return" else effect.writes & live[at + 1] & local
            inputs = (effect.reads | outputs - effect.sets) & around.bound - self._receiver
            if (
                leaves is not None
                and (is_end or not guards)
                and (self._is_joint(statements, at + 1) or statement.effect.writes & outputs)
                and (body_of or (topics == 1 and not is_in_list))
                and bottom - top + 1 >= _FEWEST_LINES
                and self._fixed.isdisjoint(inputs | outputs)
                and self._stands_alone(top, last)
            ):
                yield (
                    (first, last),
                    Piece(
                        first_line=top,
                        last_line=bottom,
                        sloc=self._code_before[bottom + 1] - self._code_before[top],
                        inputs=sorted(inputs),
                        outputs=sorted(outputs),
                        returns=leaves == "return",
                        continues=leaves == "continue",
                        body_of=body_of,
                        blocks=blocks,
                        paragraphs=paragraphs,
                        is_set_apart=all(
                            self._is_break(statements, one) for one in (start, at + 1)
                        ),
                        has_heading=top < self.line[first],
                    ),
                )

    def _with_comment(self, first: int) -> int:
        line, above = self.line[first], self._last_line[first - 1]
        while line - 1 > above and self._text[line - 1].strip():
            if self._code_before[line] > self._code_before[line - 1]:
                break
            line -= 1
        return line

    def _stands_alone(self, top: int, last: int) -> bool:
        """Whether nothing else is on its last line, and no `#if` reaches into it or out of it."""
        if self.line[last + 1] == self._last_line[last] and self._tokens.shape[last + 1] != ord(
            "$"
        ):
            return False
        depth = 0
        for line in self._text[top : self._last_line[last] + 1]:
            if found := _CONDITIONAL.match(line):
                if found[1] != b"if" and not depth:
                    return False
                depth += (found[1] == b"if") - (found[1] == b"endif")
        return not depth


def _closes_case(statement: Statement) -> bool:
    return statement.is_label or statement.effect.ending == "break"


def _way_out(effect: Effect, at_end: str) -> str | None:
    """How control leaves other than by running on: "" if it does not, None if no call could."""
    if not effect.exits:
        return ""
    if effect.exits == {"return"} and (effect.ending or at_end == "return"):
        return "return"
    return "continue" if effect.exits == {"continue"} and at_end == "continue" else None
