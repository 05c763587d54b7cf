"""The functions in each row of a level, and how hard each is to follow."""

from typing import NamedTuple

import numpy as np

from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.model.arrays import Flags, Ints
from faultrank_extractor.model.facts import Count
from faultrank_extractor.project.rows import Project

# Of a function without branches, this many statements are as hard to follow as one branch.
_STATEMENTS_PER_POINT = 4
HARD_ABOVE = 15  # Campbell's own limit


class Difficulty(NamedTuple):
    name: str  # unqualified
    complexity: int
    length: int
    is_native: bool  # cognitive complexity and statements; else McCabe's complexity and lines

    @property
    def weight(self) -> float:
        return max(self.complexity, self.length / _STATEMENTS_PER_POINT)


class Difficulties(NamedTuple):
    """Parallel, and sorted by row. Plain data, so that a release's can be cached."""

    row: Ints
    name: list[str]
    complexity: Ints
    length: Ints
    is_native: Flags

    def of(self, row: int) -> list[Difficulty]:
        own = slice(*np.searchsorted(self.row, [row, row + 1]))
        return list(map(Difficulty, self.name[own], *(column[own].tolist() for column in self[2:])))


def difficulties_of(project: Project, level: str) -> Difficulties:
    units = project.units
    rows = project.row_of_unit(level)[units.function_units]
    order = np.argsort(rows, kind="stable")[np.count_nonzero(rows < 0) :]
    names = [units.functions[at].name for at in order.tolist()]
    complexity, length, is_native = _figures(project)
    return Difficulties(rows[order], names, complexity[order], length[order], is_native[order])


def hard_share(project: Project, functions: Flags) -> float:
    """Of the code in these functions, the share that is in those which are hard to follow."""
    complexity, length, _ = (column[functions] for column in _figures(project))
    is_hard = np.maximum(complexity, length / _STATEMENTS_PER_POINT) > HARD_ABOVE
    return round(int(length[is_hard].sum()) / max(int(length.sum()), 1), 4)


def _figures(project: Project) -> tuple[Ints, Ints, Flags]:
    units = project.units
    counts = units.counts[:, units.function_units]
    is_native = np.array([LANGUAGES[file.language].has_classes for file in project.files], np.bool_)
    is_native = is_native[units.file[units.function_units]]
    return (
        np.where(is_native, counts[Count.COGNITIVE], counts[Count.DECISIONS] + 1),
        np.where(is_native, counts[Count.STATEMENTS], counts[Count.SLOC]),
        is_native,
    )
