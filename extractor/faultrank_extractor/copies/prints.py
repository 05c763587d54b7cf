"""What is kept of each function so that its copies can be found."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.model.arrays import Ints

Hashes = NDArray[np.uint32]

GRAM = 12  # tokens in a row that must agree before any of them counts as shared
TOKEN = np.dtype([("word", "<u2"), ("shape", "u1"), ("line", "<u2")])
_MULTIPLIER = np.uint32(0x9E3779B1)


class Print(msgspec.Struct, array_like=True, gc=False):
    """A function's own tokens: without comments, docstrings and the functions nested in it."""

    line: int  # of its name
    ordinal: int  # among the functions named on that line
    first_line: int  # from which its tokens' lines count
    has_logic: bool  # without any, its shape alone says nothing
    tokens: memoryview
    seeds: memoryview  # a sample of the hashes of its longer stretches, to look it up by


def grams(codes: NDArray[Any]) -> Hashes:
    """A hash of the GRAM codes that begin at each position."""
    hashes = np.zeros(len(codes) + GRAM - 1, dtype=np.uint32)
    hashes[: len(codes)] = codes
    for step in (1, 2):
        hashes = joined(hashes[:-step], hashes[step:])
    return joined(joined(hashes[:-8], hashes[4:-4]), hashes[8:])


def joined(first: Hashes, second: Hashes) -> Hashes:
    hashes: Hashes = first * _MULTIPLIER
    hashes ^= hashes >> 15
    hashes += second
    hashes *= _MULTIPLIER
    return hashes


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The positions of all the ranges, end to end."""
    ends = sizes.cumsum()
    positions: Ints = (starts - ends + sizes).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


def places_on_line(lines: Ints) -> Ints:
    """How many equal values come before each of the sorted ones."""
    return np.arange(len(lines)) - np.searchsorted(lines, lines)
