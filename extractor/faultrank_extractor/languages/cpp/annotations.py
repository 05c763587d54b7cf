"""Tell an annotation in lower case from the function that it follows.

`void lock(int n) __acquires(mutex) {` has the shape of `void __printf(1, 2) log(Text t) {`, so only
the words and what stands in the parentheses can decide.
"""

import re

from faultrank_extractor.languages.cpp.outline import Outline
from faultrank_extractor.tokens.stream import Tokens

_LITERALS = b'0"'
_PARAMETERS = re.compile(
    rb"""\(\) | [tque_]             # nothing, a keyword of a type, or `...`
       | [nM>G] [*&A]* [nM]         # Item item    Item *item
       | [nM>G] [*&A]+ [,)]         # Item &""",
    re.VERBOSE,
)


def is_annotation(name: int, earlier: int, outline: Outline, tokens: Tokens) -> bool:
    """Both are positions: of a name with parentheses, and of an earlier `(` in the same head."""

    def parenthesis(position: int) -> bytes:
        return tokens.shape[outline.token[position] : outline.token[position + 1] + 1]

    own, other = parenthesis(outline.shape.index("(", name)), parenthesis(earlier)
    if _PARAMETERS.search(own) or other[1] in _LITERALS:
        return False
    is_marked = own[1] in _LITERALS or outline.word(name).startswith("_")
    # What has no type before it may be a macro call: `list_of(int) sorted(Items);`
    is_declarator = outline.shape[earlier - 2] in "tnM*&A>G/~" and bool(_PARAMETERS.search(other))
    if outline.shape[earlier - 1] == "M":
        return is_marked and is_declarator
    return is_marked or is_declarator
