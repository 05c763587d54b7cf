"""The distinct tokens of a unit, each with the roles that it plays there.

An entry is one integer, `symbol << ROLE_BITS | roles`, where the symbol is a hash of the token's
text. With a unit's or a class's number in the bits above, one sort groups millions of them.
"""

import re
from collections.abc import Iterable

import numpy as np

from faultrank_extractor.model.arrays import Ints, ints, run_starts

ROLE_BITS = 6
# With the roles and 18 bits for a group, this fills the 63 bits of a positive int64.
SYMBOL_BITS = 39
ENTRY_BITS = SYMBOL_BITS + ROLE_BITS
ENTRY_MASK = (1 << ENTRY_BITS) - 1
SYMBOL_MASK = (1 << SYMBOL_BITS) - 1

OPERAND = 1  # a name or a literal; any other token is an operator
BARE = 2  # a name that is looked up from where it stands, so it may be a class
MEMBER = 4  # a name that may be a field of the class around it
CALLED = 8
FIELD = 16  # declares a field
METHOD = 32  # declares a method

PADDING = bytes(8)  # lets `words_at` read past the last token
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], dtype=np.uint64).view(np.int64)
_MULTIPLIER = 0x2545F4914F6CDD1D


def words_at(text: bytes, start: Ints, size: Ints | int) -> Ints:
    """Up to eight bytes of the padded text from each start, as one integer."""
    # A stride of one byte makes overlapping words, so nothing is copied or aligned.
    every_offset: Ints = np.ndarray(len(text) - 7, "<i8", text, strides=(1,))
    words: Ints = every_offset[start] & _LOW_BYTES.take(size, mode="clip")
    return words


def hash_tokens(text: bytes, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Each token's symbol, and the bits that are set in any of its lower-case bytes."""
    size = end - start
    words = words_at(text, start, size)
    # A lower-case letter has both 0x40 and 0x20 set; a capital, a digit or `_` lacks one.
    lower_case = words & (words >> 1)

    # A longer token adds its further words, each mixed with its offset so that order counts.
    long = np.flatnonzero(size > 8)
    tails = (size.take(long) - 1) >> 3
    first_tail = np.cumsum(tails) - tails
    token = np.repeat(long, tails)
    offset = 8 * (np.arange(1, len(token) + 1) - np.repeat(first_tail, tails))
    tail_words = words_at(text, start.take(token) + offset, size.take(token) - offset)
    lower_case[long] |= np.bitwise_or.reduceat(tail_words & (tail_words >> 1), first_tail)
    words[long] += np.add.reduceat(_scramble(tail_words + offset * _MULTIPLIER), first_tail)

    symbols = _scramble(words) >> (64 - SYMBOL_BITS) & SYMBOL_MASK
    return symbols, lower_case & 0x2020202020202020


def _scramble(words: Ints) -> Ints:
    words *= _MULTIPLIER
    words ^= words >> 29 & (1 << 35) - 1
    words *= _MULTIPLIER
    return words


def symbols_of(words: Iterable[str]) -> Ints:
    encoded = [word.encode() for word in words]
    sizes = ints([len(word) for word in encoded])
    ends = np.cumsum(sizes)
    return hash_tokens(b"".join(encoded) + PADDING, ends - sizes, ends)[0]


def spellings(text: str) -> dict[int, str]:
    """The word that each symbol of a source stands for."""
    words = list(set(re.findall(r"\w+", text)))
    return dict(zip(symbols_of(words).tolist(), words, strict=True))


def count_distinct(keys: Ints, groups: int) -> tuple[Ints, Ints]:
    """Distinct operators and operands of each group, from sorted `group << ENTRY_BITS | entry`."""
    firsts = keys.compress(run_starts(keys >> ROLE_BITS))
    slots = firsts >> ENTRY_BITS << 1 | firsts & OPERAND
    operators, operands = np.bincount(slots, minlength=2 * groups).reshape(-1, 2).T
    return operators, operands
