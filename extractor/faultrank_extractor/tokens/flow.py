"""What breaks the straight flow of code, in terms that fit every language."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from faultrank_extractor.model.arrays import Ints


class Clause(IntEnum):
    IF = 0
    ELSE = 1  # also `else if` and `elif`
    LOOP = 2
    SWITCH = 3
    MATCH = 4  # a switch that `break` does not end
    CATCH = 5
    PLAIN = 6  # `try` and `with`
    TAIL = 7  # `finally`, and the `while` of a `do`
    TERNARY = 8
    OUTCOME = 9  # the `a` of `a if b else c`, which stands before its ternary
    LAMBDA = 10


class Clauses(NamedTuple):
    """Parallel arrays. A clause's body is the tokens after `head_last`, up to `last`."""

    kind: Ints
    first: Ints
    head_last: Ints
    last: Ints


class Flow(Struct, frozen=True):
    clauses: Clauses
    operators: Ints  # the logical ones, in order
    are_or: Ints  # of each of those: 1 or 0
    conditions: Ints  # likewise: a number that the operators of one condition share
    jumps: Ints  # each `goto`, and the name of each function in a cycle of calls
    wrappers: Ints  # units that only define a function and return it, as decorators do


def clauses_of(*groups: tuple[Clause | Ints, Ints, Ints, Ints]) -> Clauses:
    """One table from groups of the same columns, where a whole group may be of one kind."""
    return Clauses(*np.hstack([np.broadcast_arrays(*group) for group in groups]))
