"""List each function's control blocks. This is asked of a few files, so it is not cached."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from faultrank_extractor.model.arrays import are_among, ints
from faultrank_extractor.model.blocks import Block, FunctionBlocks
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.cognitive import Increments, cognitive_complexity
from faultrank_extractor.tokens.flow import Clause
from faultrank_extractor.tokens.stream import NAMES
from faultrank_extractor.tokens.structure import Structure

_EXITS = symbols_of(["return", "co_return", "yield", "co_yield", "goto", "break", "continue"])
_STOPPED_BY = {"break": (Clause.LOOP, Clause.SWITCH), "continue": (Clause.LOOP,)}
_GO_ON = Clause.ELSE, Clause.CATCH, Clause.TAIL
_EXPRESSIONS = Clause.TERNARY, Clause.OUTCOME, Clause.LAMBDA


@dataclass
class _Stretch:
    keyword: int
    first: int
    last: int


def function_blocks(structure: Structure) -> list[FunctionBlocks]:
    """For the structure of one file."""
    tokens, units, increments = structure.tokens, structure.units, Increments(structure)
    lines = (tokens.batch.line_of(tokens.start) + 1).tolist()
    last_lines = (tokens.batch.line_of(tokens.end - 1) + 1).tolist()
    clauses = sorted(np.transpose(structure.flow.clauses).tolist(), key=lambda clause: clause[1])
    exits, targets = _exits(structure, clauses)

    stretches = sorted(_stretches(tokens.shape, clauses), key=lambda one: (one.first, -one.last))
    first, last = ints([(one.first, one.last) for one in stretches]).reshape(-1, 2).T
    unit = structure.unit_of[ints([one.keyword for one in stretches])]
    margin, depth = increments.depth(units.first[unit] + 1), increments.depth(first)
    costs = [depth - margin, *(increments.cost(first, last, at) for at in (margin, depth))]

    blocks = defaultdict(list)
    for one, owner, cost in zip(
        stretches, unit.tolist(), np.transpose(costs).tolist(), strict=True
    ):
        held = targets[bisect_left(exits, one.first) : bisect_right(exits, one.last)]
        head = tokens.word(one.keyword), one.keyword != one.first
        is_left = min(held, default=one.first) < one.first
        blocks[owner].append(
            Block._make((*head, lines[one.first], last_lines[one.last], *cost, is_left))
        )
    whole = cognitive_complexity(structure).tolist()
    return [
        FunctionBlocks(one.name, lines[units.name[one.unit]], whole[one.unit], blocks[one.unit])
        for one in tokens.batch.facts[0].functions
    ]


def _stretches(shape: bytes, clauses: list[list[int]]) -> list[_Stretch]:
    """Each control statement, and each body that is not just one such."""
    statements: list[_Stretch] = []
    bodies = []
    outermost_ending: dict[int, _Stretch] = {}
    for kind, first, head_last, last in clauses:
        if kind in _EXPRESSIONS:
            continue
        statement = outermost_ending.pop(first - 1, None) if kind in _GO_ON else None
        if not statement:
            statements.append(statement := _Stretch(first, first, last))
        statement.last = last
        outermost_ending.setdefault(last, statement)
        braces = shape[head_last + 1] == ord("{") and shape[head_last] != ord(":")
        bodies.append(_Stretch(first, head_last + 1 + braces, last - braces))
    whole = {(one.first, one.last) for one in statements}
    return statements + [
        one
        for one in bodies
        if (one.first, one.last) not in whole and shape[one.first : one.last + 1].strip(b";")
    ]


def _exits(structure: Structure, clauses: list[list[int]]) -> tuple[list[int], list[int]]:
    """Each keyword that leaves, and the first token of the clause or function that it leaves."""
    tokens = structure.tokens
    exits = np.flatnonzero(are_among(tokens.symbol, _EXITS) & ~tokens.are(NAMES)).tolist()
    targets = structure.units.first[structure.unit_of[exits]].tolist()
    for kind, first, head_last, last in clauses:
        for at in range(bisect_right(exits, head_last), bisect_right(exits, last)):
            if kind == Clause.LAMBDA or kind in _STOPPED_BY.get(tokens.word(exits[at]), ()):
                targets[at] = max(targets[at], first)
    return exits, targets
