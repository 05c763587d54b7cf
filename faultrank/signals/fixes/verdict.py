"""What one piece of evidence says of a commit."""

from typing import NamedTuple


class Verdict(NamedTuple):
    reason: str = ""  # why it is a fix; empty if it is something else
    is_declared: bool = False  # by a type, tag or heading, and so no guess from wording
    is_chore: bool = False  # work on tests, typos and the like


OTHER = Verdict()
CHORE = Verdict(is_chore=True)
DECLARED_OTHER = Verdict(is_declared=True)


class Finding(NamedTuple):
    """What all the evidence about a commit comes to, short of release notes written later."""

    reason: str
    numbers: tuple[str, ...] = ()  # if the notes list one of these, they decide
