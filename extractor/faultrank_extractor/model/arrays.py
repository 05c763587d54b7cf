"""Operations on whole arrays of integers that numpy lacks, or has only in a slower form."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]


def ints(values: Sequence[int] | Sequence[Sequence[int]]) -> Ints:
    return np.array(values, dtype=np.int64)


def run_starts(ordered: Ints) -> Flags:
    """Where each run of equal values begins."""
    starts = np.ones(len(ordered), dtype=np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return ordered.compress(run_starts(ordered))


def find_among(values: Ints, members: Ints) -> tuple[Ints, Ints]:
    """The positions of the values that are among the sorted members, and the members' positions.

    A bitmap of their low bits turns most values away before the search.
    """
    mask = (1 << (16 * len(members)).bit_length()) - 1
    bitmap = np.zeros(mask + 1, dtype=np.bool_)
    bitmap[members & mask] = True
    likely = np.flatnonzero(bitmap.take(values & mask))
    wanted = values.take(likely)
    slots = np.minimum(np.searchsorted(members, wanted), len(members) - 1)
    found = members.take(slots) == wanted
    return likely[found], slots[found]


def are_among(values: Ints, members: Ints) -> Flags:
    """As `np.isin`, which is slower and takes long to import."""
    found = np.zeros(len(values), dtype=np.bool_)
    found[find_among(values, np.sort(members))[0]] = True
    return found


def covered(starts: Ints, stops: Ints, length: int) -> Flags:
    """Which positions lie in any of the ranges. These are sorted by start, and may overlap."""
    # The edges of stretches that are outside and inside by turns, which one `repeat` then paints.
    reach = np.maximum.accumulate(np.maximum(starts, stops))
    edges = np.zeros(2 * len(starts) + 2, dtype=np.int64)
    edges[2:-1:2] = reach
    edges[1:-1:2] = np.maximum(starts, edges[:-2:2])
    edges[-1] = length
    inside = np.zeros(len(edges) - 1, dtype=np.bool_)
    inside[1::2] = True
    return np.repeat(inside, np.diff(edges))


def lie_within(positions: Ints, starts: Ints, stops: Ints) -> Flags:
    """`covered`, for a few positions only."""
    reach = np.concatenate([ints([0]), np.maximum.accumulate(stops)])
    return positions < reach[np.searchsorted(starts, positions, side="right")]


def total_by(group: Ints, values: Ints, groups: int) -> Ints:
    return np.bincount(group, weights=values, minlength=groups).astype(np.int64)


def largest_by(group: Ints, values: Ints, groups: int) -> Ints:
    largest = np.zeros(groups, dtype=np.int64)
    np.maximum.at(largest, group, values)
    return largest


def inherit(values: Ints, parent: Ints) -> Ints:
    """Give each negative value that of its nearest ancestor with one. A root is its own parent."""
    values = values.copy()
    waiting = np.flatnonzero(values < 0)
    ancestor = parent[waiting]
    while len(waiting):
        values[waiting] = values[ancestor]
        climbing = (values[waiting] < 0) & (parent[ancestor] != ancestor)
        waiting, ancestor = waiting[climbing], parent[ancestor[climbing]]
    return values
