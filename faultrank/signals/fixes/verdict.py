"""What one piece of evidence says of a commit."""

from typing import NamedTuple


class FixVerdict(NamedTuple):
    reason: str = ""  # why it is a fix; empty if it is something else
    is_declared: bool = False  # by a type, tag or heading, and so no guess from wording
    is_chore: bool = False  # work on tests, typos and the like


OTHER = FixVerdict()
CHORE = FixVerdict(is_chore=True)
DECLARED_OTHER = FixVerdict(is_declared=True)


class Conclusion(NamedTuple):
    """What all the evidence about a commit comes to, short of release notes written later."""

    reason: str
    numbers: tuple[str, ...] = ()  # if the notes list one of these, they decide
