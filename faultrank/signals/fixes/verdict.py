"""What one piece of evidence says of a commit."""

from typing import NamedTuple


class Verdict(NamedTuple):
    reason: str  # why it is a fix; empty if it is something else
    is_declared: bool = False  # by a type, tag or heading, and so not a guess from wording


OTHER = Verdict("")
DECLARED_OTHER = Verdict("", is_declared=True)
