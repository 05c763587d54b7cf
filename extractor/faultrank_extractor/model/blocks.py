"""The control blocks of a function, each with what it costs the reader."""

from typing import NamedTuple


class Block(NamedTuple):
    """A control statement with all of its clauses, or the body of one clause."""

    keyword: str  # the first, as written
    is_body: bool
    first_line: int
    last_line: int
    nesting: int  # 0 for a statement directly in its function
    cognitive: int  # what it adds where it stands, and so what its function would lose
    cognitive_alone: int  # what it would have as a function of its own
    # Whether it holds a `return`, `yield` or `goto`, or a `break` or `continue` that leaves it.
    is_left: bool


class FunctionBlocks(NamedTuple):
    name: str  # as written, unqualified
    line: int  # that of its row
    cognitive: int
    blocks: list[Block]  # in source order, outer ones first
