"""Size, McCabe and Halstead metrics, for whatever groups of units make up the rows."""

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.model.arrays import Floats, Ints, largest_by, total_by

Columns = dict[str, NDArray[np.int64] | NDArray[np.float64]]
_DECIMALS = 3


def ratio(part: Ints | Floats, whole: Ints) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1), 0.0).round(_DECIMALS)


def size(loc: Ints, sloc: Ints, blank_lines: Ints, statements: Ints) -> Columns:
    comment_lines = loc - sloc - blank_lines
    return {
        "loc": loc,
        "sloc": sloc,
        "comment_lines": comment_lines,
        "blank_lines": blank_lines,
        "comment_ratio": ratio(comment_lines, loc - blank_lines),
        "statements": statements,
    }


def complexity(total_name: str, row: Ints, cc: Ints, rows: int) -> Columns:
    """The sum, largest and mean of the bodies' complexities."""
    total = total_by(row, cc, rows)
    return {
        total_name: total,
        "max_cc": largest_by(row, cc, rows),
        "avg_cc": ratio(total, np.bincount(row, minlength=rows)),
    }


def cognitive(row: Ints, bodies: Ints, rows: int) -> Columns:
    return {
        "cognitive": total_by(row, bodies, rows),
        "max_cognitive": largest_by(row, bodies, rows),
    }


def halstead(
    operators: Ints, operands: Ints, distinct_operators: Ints, distinct_operands: Ints
) -> Columns:
    vocabulary, length = distinct_operators + distinct_operands, operators + operands
    volume = length * np.log2(np.maximum(vocabulary, 1))
    difficulty = distinct_operators / 2 * operands / np.maximum(distinct_operands, 1)
    effort = difficulty * volume
    return {
        "h_operators": operators,
        "h_operands": operands,
        "h_distinct_operators": distinct_operators,
        "h_distinct_operands": distinct_operands,
        "h_vocabulary": vocabulary,
        "h_length": length,
        "h_volume": volume.round(_DECIMALS),
        "h_difficulty": difficulty.round(_DECIMALS),
        "h_effort": effort.round(_DECIMALS),
        "h_time": (effort / 18).round(_DECIMALS),
        "h_bugs": (volume / 3000).round(_DECIMALS),
    }


def maintainability(columns: Columns, complexity_name: str) -> Floats:
    """The index as radon computes it, for all rows at once."""
    volume, sloc = columns["h_volume"], np.maximum(columns["sloc"], 1)
    comment_percent = 100 * columns["comment_lines"] / sloc
    index = (
        171
        - 5.2 * np.log(np.maximum(volume, 1))
        - 0.23 * columns[complexity_name]
        - 16.2 * np.log(sloc)
        + 50 * np.sin(np.sqrt(2.46 * np.radians(comment_percent)))
    )
    return np.where(volume > 0, np.clip(index * 100 / 171, 0, 100), 100.0).round(_DECIMALS)
