"""Whether a report's lines are those of the source as it is now.

Reports carry no commit. But an edit moves the lines below it, and some of the executable ones
then fall on blank lines, on comments, or past the end.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from faultrank_extractor import Count, Ints, Line, SourceFile

_FEWEST_STRAYS_FOR_A_HABIT = 10
_MOST_AT_EDGES = 0.1


class Strays(NamedTuple):
    """Counts of executable lines that fall where there is no code."""

    inside: int  # between two other executable lines
    at_edges: int

    def refute(self, lists_whole_blocks: bool) -> bool:
        return bool(self.at_edges or (self.inside and not lists_whole_blocks))


def strays_of(lines: Ints, file: SourceFile) -> Strays:
    kinds = _kinds(file)
    kind, above = kinds.take(lines, mode="clip"), kinds.take(lines - 1, mode="clip")
    # A docstring is a statement to some tools, as is the first line of any file.
    is_stray = (kind == Line.NO_CODE) | ((kind == Line.DOCSTRING) & (above == Line.DOCSTRING))
    is_stray &= lines > 1
    is_inside = np.isin(lines - 1, lines) & np.isin(lines + 1, lines)
    return Strays(int((is_stray & is_inside).sum()), int((is_stray & ~is_inside).sum()))


def lists_whole_blocks(strays: Iterable[Strays]) -> bool:
    """As llvm-cov may, with a block's blank lines and comments, which then prove nothing."""
    inside, at_edges = map(sum, zip(Strays(0, 0), *strays, strict=True))
    return inside >= _FEWEST_STRAYS_FOR_A_HABIT and at_edges <= _MOST_AT_EDGES * inside


def statements(lines: Ints, file: SourceFile) -> Ints:
    """coverage.py's JSON lists a module's or a class's docstring too, though it counts neither."""
    kind = _kinds(file).take(lines, mode="clip")
    heads = [0, *(file.facts.column(Count.LINE)[one.unit] for one in file.facts.classes)]
    is_first = np.isin(np.append(0, lines)[:-1], heads)
    return lines.compress((kind == Line.CODE) | ((kind == Line.DOCSTRING) & ~is_first))


def _kinds(file: SourceFile) -> Ints:
    """By line number, with one more for all that lies past the end."""
    kinds = file.facts.lines or bytes([Line.CODE]) * file.facts.column(Count.LAST_LINE)[0]
    return np.frombuffer(b"\0" + kinds + b"\0", np.uint8).astype(np.int64)
