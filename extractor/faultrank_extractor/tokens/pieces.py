"""Find what could be extracted from a function. It is asked of a few, so plain loops will do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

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
from faultrank_extractor.tokens.prose import Page, Prose

_MOST_LINES = 160
_FEWEST_LINES = 5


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


class _Finder:
    def __init__(self, outliner: Outliner, unit: int) -> None:
        self._outliner, self._page = outliner, Page(outliner.structure)
        self._increments = Increments(outliner.structure)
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
        prose = Prose(self._page, statements)
        for at, statement in enumerate(statements):
            if suite is self._body or suite.last not in self._inner_ends:
                yield from self._from(at, suite, prose, around, live)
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

    def _from(
        self, start: int, suite: Suite, prose: Prose, around: _Context, live: list[Names]
    ) -> Iterator[tuple[tuple[int, int], Piece]]:
        """Those that begin with one statement. `live` is of each statement's beginning."""
        page, statements, first = self._page, suite.statements, suite.statements[start].first
        is_clean_start = prose.is_joint(start) or statements[start].effect.writes
        if not (is_clean_start and page.lines_down_to(first)):
            return
        top, is_case = page.top_of(first), start > 0 and statements[start - 1].is_label
        opens, has_guard = "case" if is_case else "" if start else suite.keyword, False
        for run in prose.runs(start, around.bound):
            effect, last, is_end = run.effect, statements[run.stop - 1], run.stop == len(statements)
            bottom = page.last_line[last.last]
            if bottom - top >= _MOST_LINES or not (run.is_one_topic or opens):
                return
            # A variable that is never read, such as a lock, works by lasting to its block's end.
            has_guard |= not last.effect.declares <= live[run.stop]
            body_of = opens * (is_end or (is_case and _closes_case(statements[run.stop])))
            leaves = _way_out(effect, around.ends if is_end else "")
            local = around.bound | self._outliner.binds(effect)
            outputs = NOTHING if leaves == "return" else effect.writes & live[run.stop] & local
            inputs = (effect.reads | outputs - effect.sets) & around.bound - self._receiver
            can_go = leaves is not None and (is_end or not has_guard)
            is_a_whole = body_of or (run.is_one_topic and not run.cuts_a_list)
            if (
                can_go
                and is_a_whole
                and (prose.is_joint(run.stop) or last.effect.writes & outputs)
                and bottom - top + 1 >= _FEWEST_LINES
                and self._fixed.isdisjoint(inputs | outputs)
                and page.stands_alone(top, last.last)
            ):
                piece = Piece(
                    first_line=top,
                    last_line=bottom,
                    sloc=page.sloc(top, bottom),
                    inputs=sorted(inputs),
                    outputs=sorted(outputs),
                    returns=leaves == "return",
                    continues=leaves == "continue",
                    body_of=body_of,
                    blocks=run.blocks,
                    paragraphs=run.paragraphs,
                    is_set_apart=prose.is_break(start) and prose.is_break(run.stop),
                    has_heading=top < page.line[first],
                )
                yield (first, last.last), piece


def _closes_case(statement: Statement) -> bool:
    return statement.is_label or statement.effect.ending == "break"


def _way_out(effect: Effect, at_end: str) -> str | None:
    """How control leaves other than by running on: "" if it does not, None if no call could."""
    if not effect.exits:
        return ""
    if effect.exits == {"return"} and (effect.ending or at_end == "return"):
        return "return"
    return "continue" if effect.exits == {"continue"} and at_end == "continue" else None
