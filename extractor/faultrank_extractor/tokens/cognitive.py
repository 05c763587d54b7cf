"""Cognitive complexity, by the rules of G. Ann Campbell's white paper for SonarSource."""

import numpy as np

from faultrank_extractor.model.arrays import Flags, Ints, lie_within, run_starts, total_by
from faultrank_extractor.tokens.flow import Clause, Flow
from faultrank_extractor.tokens.structure import Structure


def _any_of(*kinds: Clause) -> Flags:
    return np.array([kind in kinds for kind in Clause])


_BRANCHES = Clause.IF, Clause.LOOP, Clause.SWITCH, Clause.MATCH, Clause.CATCH, Clause.TERNARY
_PAYS_FOR_NESTING = _any_of(*_BRANCHES)
_PAYS_ONE = _any_of(Clause.ELSE)
_NESTS = _any_of(*_BRANCHES, Clause.ELSE, Clause.OUTCOME, Clause.LAMBDA)


class Increments:
    """Each token that adds to the complexity, so that any stretch of code can be priced."""

    def __init__(self, structure: Structure) -> None:
        flow, units = structure.flow, structure.units
        kind, first, head_last, last = flow.clauses
        is_function = units.are_functions()
        is_wrapper = np.zeros(len(units), dtype=np.bool_)
        is_wrapper[flow.wrappers] = True
        nests, unit_nests = _NESTS[kind], is_function & ~is_wrapper[units.parent]
        self._nests_after = np.sort(np.append(head_last[nests], units.first[unit_nests]))
        self._nests_until = np.sort(np.append(last[nests], units.last[unit_nests]))

        self._branches = np.sort(first[_PAYS_FOR_NESTING[kind]])
        self._depths_before = np.append(0, np.cumsum(self.depth(self._branches)))
        flat = first[_PAYS_ONE[kind]], flow.jumps, _sequence_starts(flow)
        self._flat = np.sort(np.concatenate(flat))

    def depth(self, positions: Ints) -> Ints:
        """How many clauses and functions nest each token."""
        begun = np.searchsorted(self._nests_after, positions)
        return begun - np.searchsorted(self._nests_until, positions)

    def cost(self, first: Ints, last: Ints, margin: Ints) -> Ints:
        """The complexity of each stretch of tokens, if the depth `margin` counts as unnested."""
        low, high = np.searchsorted(self._branches, [first, last + 1])
        flat_low, flat_high = np.searchsorted(self._flat, [first, last + 1])
        nesting = self._depths_before[high] - self._depths_before[low] - margin * (high - low)
        return np.asarray(high - low + nesting + flat_high - flat_low)


def _sequence_starts(flow: Flow) -> Ints:
    """The first of each run of like operators: `a && b && c || d` has two."""
    order = np.argsort(flow.conditions, kind="stable")
    return flow.operators[order][
        run_starts(flow.conditions[order]) | run_starts(flow.are_or[order])
    ]


def cognitive_complexity(structure: Structure) -> Ints:
    """A function's includes the functions in it. A top level's is of the code in no function."""
    units, increments = structure.units, Increments(structure)
    first, last, is_function = units.first + 1, units.last, units.are_functions()
    own = increments.cost(first, last, increments.depth(first) * is_function)

    functions = np.flatnonzero(is_function)
    is_inner = lie_within(units.first[functions], first[functions], last[functions] + 1)
    outer = functions[~is_inner]
    in_place = increments.cost(first[outer], last[outer], np.zeros_like(outer))
    return np.where(units.is_class, 0, own - total_by(units.top[outer], in_place, len(units)))
