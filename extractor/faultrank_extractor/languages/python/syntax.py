"""The kinds of Python token. The patterns in this package are written in these characters.

Every language also has `n` (a name), `M` (a name in capitals), `0` (a number), `"` (a string),
`+` (any other operator) and `$` (the edge of a file). Cython adds `T` (a C type).
"""

import re

from faultrank_extractor.tokens.lexer import Lexer

KINDS = {
    **{sign: sign for sign in "()[]{};,:=.@/"},
    "*": "* **",
    "_": "...",
    "-": "->",
    "%": "+= -= *= /= //= %= @= &= |= ^= >>= <<= **=",
    "+": "// << >> <= >= == != <>",
    "W": ":=",
    "0": "True False None",
    "c": "class",
    "d": "def",
    "a": "async",
    "L": "lambda",
    "I": "import",
    "F": "from",
    "A": "as",
    "i": "if elif",
    "f": "for",
    "N": "in",
    "w": "while",
    "x": "except",
    "|": "and or",
    "b": "else try finally with",
    "K": "not is return yield await raise assert del pass break continue",
    "g": "global nonlocal",
}

DOTTED_NAME = re.compile(rb"[nM](?:\.[nM])*")

tokenize = Lexer(KINDS, string_prefixes="(?i:[rbuft]{1,2})")


def next_outside(shape: bytes, partner: memoryview, at: int, stop: int, kinds: bytes) -> int:
    """The next token of these kinds that is in no further bracket."""
    while at < stop and shape[at] not in kinds:
        at = max(at, partner[at]) + 1
    return min(at, stop)
