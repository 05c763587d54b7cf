"""Marks, and how hunks carry them from one version of a file to the next.

A mark is one integer, so that a file's marks are one array: its line, its commit, the lines that
the commit removed and added there, and how it is placed.
"""

from enum import IntEnum

import numpy as np

from faultrank_extractor.model.arrays import Ints

LINE_SHIFT, COMMIT_SHIFT, REMOVED_SHIFT = 40, 16, 3
MOST_REMOVED = (1 << COMMIT_SHIFT - REMOVED_SHIFT) - 1
ADDED = 1 << 2
_PLACING = ADDED - 1
_BELOW_LINE = (1 << LINE_SHIFT) - 1

NO_MARKS: Ints = np.zeros(0, dtype=np.int64)


class Placing(IntEnum):
    """From the most exact to the least. A mark only ever goes down this list."""

    ON_LINE = 0  # the commit wrote that very line
    REPLACED = 1  # on the line that took the place of its own
    AT_END = 2  # below the line, but in its block: for languages whose blocks have no closing line
    BELOW = 3  # between the line and the next, where its own were deleted


class Column(IntEnum):
    """Of a file's hunks, whose first is an empty one at line 0."""

    OLD_START = 0
    OLD_COUNT = 1
    NEW_START = 2
    NEW_COUNT = 3
    PLACING = 4  # of the marks that it carries forward
    PLACING_BACKWARD = 5


_BACKWARD = [2, 3, 0, 1, 5, 4]


def lines_of(marks: Ints) -> Ints:
    return marks >> LINE_SHIFT


def commits_of(marks: Ints) -> Ints:
    return (marks & _BELOW_LINE) >> COMMIT_SHIFT


def placings_of(marks: Ints) -> Ints:
    return marks & _PLACING


def moved_to(marks: Ints, lines: Ints, placing: Ints | int) -> Ints:
    placings = np.maximum(marks & _PLACING, placing)
    return np.asarray(lines << LINE_SHIFT | marks & (_BELOW_LINE ^ _PLACING) | placings)


def carry(marks: Ints, hunks: Ints, *, backward: bool = False, gone: Ints = NO_MARKS) -> Ints:
    """The marks in the file's other version. The lines `gone` were moved away, not replaced."""
    if len(hunks) == 1 or not len(marks):
        return marks
    lines, hunks = lines_of(marks), hunks[:, _BACKWARD] if backward else hunks
    above = hunks[np.searchsorted(hunks[:, 0], lines, side="right") - 1]
    start, count, new_start, new_count, placing, _ = above.T
    offset = lines - start
    is_inside = offset < count
    # Replaced lines are spread evenly over what replaced them. Deleted ones meet on the line above.
    spread = ((offset + 1) * new_count - 1) // np.maximum(count, 1)
    offset, placing = np.where(is_inside, spread, offset - count + new_count), placing * is_inside
    if len(gone):
        is_gone = np.isin(lines, gone)
        offset[is_gone], placing[is_gone] = -1, Placing.BELOW
    return moved_to(marks, new_start + offset, placing)


def follow_move(marks: Ints, sources: Ints, targets: Ints) -> Ints:
    """Those of the marks that lie on the moved lines, where these went."""
    order, lines = np.argsort(sources), lines_of(marks)
    slots = order[np.minimum(np.searchsorted(sources[order], lines), len(order) - 1)]
    is_moved = sources[slots] == lines
    return moved_to(marks[is_moved], targets[slots[is_moved]], Placing.ON_LINE)
