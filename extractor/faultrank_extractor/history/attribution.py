"""From the marks in a project's files to the definitions that they lie in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultrank_extractor.history.marks import (
    ADDED,
    MOST_REMOVED,
    NO_MARKS,
    REMOVED_SHIFT,
    Placing,
    commits_of,
    lines_of,
    placings_of,
)
from faultrank_extractor.model.arrays import Flags, Ints, distinct, ints, run_starts
from faultrank_extractor.model.facts import Count, Line
from faultrank_extractor.project.rows import Project

_COMMIT_BITS = 24


@dataclass(frozen=True)
class Changes:
    """Parallel arrays, with an item for each row and commit that changed it, in that order."""

    row: Ints
    commit: Ints
    added: Ints  # lines of code
    removed: Ints

    def of(self, row: int) -> slice:
        return slice(*np.searchsorted(self.row, [row, row + 1]))

    def only(self, kept: Flags) -> "Changes":
        return Changes(self.row[kept], self.commit[kept], self.added[kept], self.removed[kept])

    def by(self, rows: Ints) -> "Changes":
        """Summed under other row numbers, one for each item. Negative ones are dropped."""
        keys = rows << _COMMIT_BITS | self.commit
        order = np.argsort(keys, kind="stable")[np.count_nonzero(rows < 0) :]
        firsts = np.flatnonzero(run_starts(keys := keys[order]))
        sums = (np.add.reduceat(lines[order], firsts) for lines in (self.added, self.removed))
        return Changes(keys[firsts] >> _COMMIT_BITS, self.commit[order][firsts], *sums)


class Attribution:
    """`marks` has an array for each of the project's files. The flags are by commit."""

    def __init__(
        self, project: Project, marks: Sequence[Ints], recent: Flags, counted: Flags
    ) -> None:
        self._project = project
        files = np.repeat(np.arange(len(marks)), ints([len(of) for of in marks]))
        every = np.concatenate([NO_MARKS, *marks])
        is_touch = (lines_of(every) == 0) & (placings_of(every) == Placing.ON_LINE)
        touches = distinct(files[is_touch] << _COMMIT_BITS | commits_of(every[is_touch]))
        files_and_commits = np.array(divmod(touches, 1 << _COMMIT_BITS))
        # Each file and commit that changed it in any way, if only its comments or its name.
        self.touches: Ints = files_and_commits[:, recent[files_and_commits[1]]]

        kept = ~is_touch & counted[commits_of(every)]
        every, units = every[kept], _units_of(project, files[kept], every[kept])
        lines = (every & ADDED) // ADDED, every >> REMOVED_SHIFT & MOST_REMOVED
        self._by_unit = Changes(units, commits_of(every), *lines).by(units)

    def changes(self, level: str) -> Changes:
        return self._by_unit.by(self._project.row_of_unit(level)[self._by_unit.row])


def _units_of(project: Project, files: Ints, marks: Ints) -> Ints:
    """The innermost unit around each mark, or -1 for one that lies on no code."""
    units = project.units
    firsts, lasts = units.counts[[Count.FIRST_LINE, Count.LAST_LINE]]
    # The lines of all files in one row, each file's with a line 0 before them and one more after.
    sizes = lasts[units.tops] + 2
    origins = np.cumsum(sizes) - sizes
    kinds = np.frombuffer(
        b"".join(
            (b"\0" + file.facts.lines).ljust(size, bytes([not file.facts.lines]))[:size]
            for file, size in zip(project.files, sizes.tolist(), strict=True)
        ),
        dtype=np.uint8,
    )
    lines, placings = np.minimum(lines_of(marks), sizes[files] - 2), placings_of(marks)
    at = origins[files] + lines

    # The last unit to begin at or above a line holds it, or lies inside the one that does.
    starts = origins[units.file] + firsts
    starts[units.tops] = origins
    found = np.searchsorted(np.maximum.accumulate(starts), at, side="right") - 1
    needed = lines + (placings == Placing.BELOW)
    climbing = np.arange(len(found))
    while len(climbing):
        unit = found[climbing]
        climbing = climbing[(lasts[unit] < needed[climbing]) & (units.parent[unit] != unit)]
        found[climbing] = units.parent[found[climbing]]

    in_docstring = kinds[at] == Line.DOCSTRING
    in_docstring &= (placings < Placing.AT_END) | (kinds[at + 1] == Line.DOCSTRING)
    is_code = np.where(placings == Placing.ON_LINE, kinds[at] == Line.CODE, ~in_docstring)
    return np.where(is_code, found, -1)
