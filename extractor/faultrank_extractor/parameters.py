"""One spelling for a parameter list, so that it can be part of a function's key."""

import re

_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|/\*.*?(?:\*/|\Z)|(?://|\#)[^\n]*""", re.DOTALL)
_NEEDLESS_SPACE = re.compile(r" (?:(?<!\w )|(?!\w))")


def tidy_parameters(written: str) -> str:
    """The same text however the list is laid out or commented."""
    if "/" in written or "#" in written:
        written = _COMMENT.sub(r" \1", written)
    return _NEEDLESS_SPACE.sub("", " ".join(written.split())).rstrip(",").replace(",", ", ")
