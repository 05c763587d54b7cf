"""Find what could be extracted from a function. This is asked of a few, so it is not cached."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from faultrank_extractor.model.arrays import ints
from faultrank_extractor.model.pieces import Piece
from faultrank_extractor.tokens.cognitive import Increments
from faultrank_extractor.tokens.flow import Clause
from faultrank_extractor.tokens.outliner import NOTHING, Effect, Names, Outliner, Statement, Suite

_MOST_LINES = 160
_FEWEST_LINES = 5
_SHARED_WORDS = 0.5  # of the smaller paragraph's, from which two are about the same thing
_CONDITIONAL = re.compile(rb"[ \t]*#[ \t]*(if|el|endif)")


def find_pieces(outliner: Outliner, lines: Collection[int]) -> dict[int, list[Piece]]:
    """For the functions that are named on these lines."""
    units, finder = outliner.structure.units, _Finder(outliner)
    return {
        line: finder.pieces(unit)
        for unit in np.flatnonzero(units.are_functions()).tolist()
        if (line := finder.line[units.name[unit]]) in lines
    }


@dataclass(frozen=True)
class _Context:
    """What lies around some statements."""

    bound: Names  # the variables that may have a value before them
    live: Names  # those whose values may be read after them
    ends: str  # "return" or "continue", if running off their end does just that
    looping: Names = NOTHING  # what may be read after a `break` or `continue`


@dataclass(frozen=True)
class _Paragraph:
    words: Names = NOTHING
    repeated: Names = NOTHING  # the calls that it is mostly a list of

    def is_like(self, other: "_Paragraph") -> bool:
        fewest = min(len(self.words), len(other.words))
        is_same_list = not self.repeated.isdisjoint(other.repeated)
        return is_same_list or len(self.words & other.words) >= _SHARED_WORDS * fewest


class _Finder:
    def __init__(self, outliner: Outliner) -> None:
        self._outliner, self._tokens = outliner, outliner.tokens
        tokens, batch = outliner.tokens, outliner.tokens.batch
        self._increments = Increments(outliner.structure)
        self.line: list[int] = (batch.line_of(tokens.start) + 1).tolist()
        self._last_line: list[int] = (batch.line_of(tokens.end - 1) + 1).tolist()
        self._text = batch.text.split(b"\n")
        self._code_before = np.cumsum([0, 0, *outliner.structure.code_lines]).tolist()

    def pieces(self, unit: int) -> list[Piece]:
        units = self._outliner.structure.units
        body = self._outliner.function(units.name.item(unit), *self._outliner.body_of(unit))
        found = list(self._within(body, _Context(body.head.writes, NOTHING, "return")))
        first, last = ints([stretch for stretch, _ in found]).reshape(-1, 2).T
        increments = self._increments
        margins = increments.depth(units.first[[unit]] + 1), increments.depth(first)
        costs = zip(*(increments.cost(first, last, at).tolist() for at in margins), strict=True)
        return [
            piece._replace(cognitive=here, cognitive_alone=alone)
            for (_, piece), (here, alone) in zip(found, costs, strict=True)
        ]

    def _within(self, suite: Suite, around: _Context) -> Iterator[tuple[tuple[int, int], Piece]]:
        statements, live = suite.statements, [around.live]
        for statement in reversed(statements):
            effect, after = statement.effect, live[-1]
            if effect.ending:
                after = around.looping if effect.ending in ("break", "continue") else NOTHING
            live.append(effect.reads | after - effect.sets)
        live.reverse()
        bound = around.bound
        paragraphs = self._paragraphs(statements)
        for at, statement in enumerate(statements):
            yield from self._runs(suite, at, around, bound, live, paragraphs)
            ends = around.ends if at + 1 == len(statements) else ""
            context = _Context(bound, live[at + 1], ends, around.looping)
            for inner in statement.suites:
                yield from self._within(inner, self._context_of(inner, statement, context))
            bound |= self._outliner.binds(statement.effect)

    def _context_of(self, suite: Suite, statement: Statement, around: _Context) -> _Context:
        binds = self._outliner.binds
        bound = around.bound | binds(suite.head)
        if suite.kind == Clause.LAMBDA:
            return _Context(bound, suite.effect.writes & around.live, "return")
        if suite.kind == Clause.LOOP:
            live = around.live | statement.effect.reads
            return _Context(bound | binds(statement.effect), live, "continue", live)
        opening = statement.suites[0]
        if opening.keyword == "try":
            live = around.live.union(*(other.effect.reads for other in statement.suites[1:]))
            return _Context(bound | binds(opening.effect), live, "", around.looping)
        if suite.kind == Clause.SWITCH:
            return _Context(bound, around.live, "", around.looping | around.live)
        return _Context(bound | binds(opening.head), around.live, around.ends, around.looping)

    def _paragraphs(self, statements: list[Statement]) -> dict[int, _Paragraph]:
        """By their first statements. A comment begins one too."""
        starts = [
            at
            for at, statement in enumerate(statements)
            if not at or statements[at - 1].is_label or self._has_gap_above(statement.first)
        ]
        return {
            start: self._paragraph(statements[start].first, statements[stop - 1].last)
            for start, stop in pairwise([*starts, len(statements)])
            if start < stop
        }

    def _paragraph(self, first: int, last: int) -> _Paragraph:
        shape, word = self._tokens.shape, self._tokens.word
        names = [token for token in range(first, last + 1) if shape[token] in b"nM"]
        calls = Counter(word(token) for token in names if shape[token + 1] == ord("("))
        repeated = frozenset(name for name, count in calls.most_common(2) if count > 2)
        return _Paragraph(frozenset(map(word, names)) - {"self"}, repeated)

    def _has_gap_above(self, token: int) -> bool:
        return self.line[token] - self._last_line[token - 1] > 1

    def _runs(
        self,
        suite: Suite,
        start: int,
        around: _Context,
        bound: Names,
        live: list[Names],
        words: dict[int, _Paragraph],
    ) -> Iterator[tuple[tuple[int, int], Piece]]:
        statements, first = suite.statements, suite.statements[start].first
        if self.line[first] == self._last_line[first - 1]:
            return
        top = self._with_comment(first)
        effect, blocks, paragraphs, said, is_one_topic = Effect(), 0, 0, _Paragraph(), True
        guards = NOTHING
        for at in range(start, len(statements)):
            statement, last = statements[at], statements[at].last
            bottom = self._last_line[last]
            if statement.is_label or bottom - top >= _MOST_LINES:
                return
            if at == start or at in words:
                paragraphs += 1
                new = words.get(at, _Paragraph())
                is_one_topic &= new.is_like(said) or bool(new.words & effect.writes)
                said = _Paragraph(said.words | new.words, new.repeated)
            effect = effect.then(statement.effect)
            blocks += bool(statement.suites)
            # A variable that is never read, such as a lock, works by lasting to its block's end.
            guards |= statement.effect.declares - live[at + 1]
            is_end = at + 1 == len(statements)
            is_whole = is_end and not start and suite.kind != Clause.LAMBDA
            leaves = _way_out(effect, around.ends if is_end else "")
            if (
                leaves is None
                or (guards and not is_end)
                or not (is_one_topic or is_whole)
                or bottom - top + 1 < _FEWEST_LINES
                or not self._stands_alone(top, last)
            ):
                continue
            local = bound | self._outliner.binds(effect)
            outputs = NOTHING if leaves == "return" else effect.writes & live[at + 1] & local
            inputs = (effect.reads | outputs - effect.sets) & bound - {"self", "cls"}
            piece = Piece(
                *(top, bottom, self._code_before[bottom + 1] - self._code_before[top], 0, 0),
                *(sorted(inputs), sorted(outputs), leaves == "return", leaves == "continue"),
                *(self._tokens.word(first), suite.keyword * is_whole, blocks, paragraphs),
                start in words and (is_end or at + 1 in words),
                top < self.line[first],
            )
            yield (first, last), piece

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


def _way_out(effect: Effect, at_end: str) -> str | None:
    """How control leaves other than by running on: "" if it does not, None if no call could."""
    if not effect.exits:
        return ""
    if effect.exits == {"return"} and (effect.ending or at_end == "return"):
        return "return"
    return "continue" if effect.exits == {"continue"} and at_end == "continue" else None
