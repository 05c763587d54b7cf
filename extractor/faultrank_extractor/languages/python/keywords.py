"""Two rare things that the lexer gets wrong: `1if x else 2`, and names that became keywords."""

import re

import numpy as np

from faultrank_extractor.languages.python.syntax import KINDS
from faultrank_extractor.model.arrays import ints
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.stream import NAME, NUMBER, Tokens

_GLUED = re.compile(rb"(0[xX][\da-fA-F_]+|[\d.].*?)(and|else|for|if|in|is|not|or)")
_KIND_OF = {word: ord(kind) for kind, words in KINDS.items() for word in words.split()}


def mend_keywords(tokens: Tokens) -> Tokens:
    return _free_names(_part_from_numbers(tokens))


def _free_names(tokens: Tokens) -> Tokens:
    """Older code may have `def await(self, async):`."""
    found = tokens.where("acd")
    is_async = tokens.at(found, "a")
    defined = found[~is_async & tokens.at(found + 1, "Kg0")] + 1
    names = np.append(defined, found[is_async & ~tokens.at(found + 1, "dfb")])
    return tokens.recast(names, NAME) if len(names) else tokens


def _part_from_numbers(tokens: Tokens) -> Tokens:
    text, numbers = tokens.batch.bytes, tokens.where(NUMBER)
    # A digit or a point comes first, and a lower-case letter last.
    is_odd = (text[tokens.start[numbers]] <= ord("9")) & (text[tokens.end[numbers] - 1] >= ord("d"))
    glued = {
        at: [part.decode() for part in parts.groups()]
        for at in numbers[is_odd].tolist()
        if (parts := _GLUED.fullmatch(tokens.word(at).encode()))
    }
    if not glued:
        return tokens
    at, (digits, keywords) = ints(list(glued)), zip(*glued.values(), strict=True)
    cuts = tokens.start[at] + [len(number) for number in digits]
    symbol = tokens.symbol.copy()
    symbol[at] = symbols_of(digits)
    return Tokens(
        tokens.batch,
        np.insert(tokens.start, at + 1, cuts),
        np.insert(tokens.end, at, cuts),
        np.insert(symbol, at + 1, symbols_of(keywords)),
        np.insert(tokens.kinds, at + 1, [_KIND_OF[word] for word in keywords]).tobytes(),
    )
