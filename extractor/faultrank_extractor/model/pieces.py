"""A part of a function that could become a function of its own."""

from typing import NamedTuple


class Piece(NamedTuple):
    """Neighbouring statements, which control leaves only in a way that a call can pass on."""

    first_line: int  # with the comment above it
    last_line: int
    sloc: int
    inputs: list[str]  # the local variables that it would be given, without `self`
    outputs: list[str]  # those that it sets for later code
    returns: bool  # its function would return what it returns
    continues: bool  # it ends a loop's body, so its `continue` would become `return`
    body_of: str  # the keyword of the clause that it is all of, if any
    blocks: int  # how many of its statements have a body
    paragraphs: int
    is_set_apart: bool  # it begins and ends where paragraphs do
    has_heading: bool  # a comment above it
    cognitive: int = 0  # what its function would lose
    cognitive_alone: int = 0  # what it would have as a function of its own
