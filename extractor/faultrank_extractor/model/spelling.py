"""The names and parameter lists of rows, as text, in any language."""

import re
from collections.abc import Iterable

# Strings come first and are kept, since they may hold `//` or `#`.
_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|/\*.*?(?:\*/|\Z)|(?://|\#)[^\n]*""", re.DOTALL)
_NEEDLESS_SPACE = re.compile(r" (?:(?<!\w )|(?!\w))")


def name_parts(name: str) -> list[str]:
    """`io::Queue` and `io.Queue` both have the parts `io` and `Queue`."""
    return name.replace("::", ".").split(".")


def join_words(words: Iterable[str]) -> str:
    """With a space only where two words would otherwise run together."""
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def tidy_parameters(written: str) -> str:
    """The same text however the list is laid out or commented, to be part of a function's key."""
    if "/" in written or "#" in written:
        written = _COMMENT.sub(r" \1", written)
    return join_words(written.split()).rstrip(",").replace(",", ", ")
