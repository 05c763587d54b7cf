"""The lines that ran and those that did not, by file and by row."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultrank.workspace.notices import Notice
from faultrank_extractor import Count, Flags, Ints, Project
from faultrank_predictor.arrays import Floats

_MOST_UNKNOWN = 0.25  # of the code in a row's functions, for the rest to speak for the row


class FileCoverage(NamedTuple):
    """Line numbers, from 1 and in order."""

    executable: Ints
    ran: Ints

    @property
    def missed(self) -> Ints:
        return np.setdiff1d(self.executable, self.ran)


@dataclass(frozen=True)
class Stretch:
    """Executable lines that follow one another, of which none ran."""

    path: str
    line: int
    end_line: int
    lines: int  # the executable ones
    function: int  # the row of the one around it, or -1


class _Lines(NamedTuple):
    """Every executable line, by file and number, as parallel arrays."""

    unit: Ints
    number: Ints
    ran: Flags


@dataclass(frozen=True)
class Coverage:
    project: Project
    files: dict[str, FileCoverage]  # by path; of any other file nothing is known
    notices: list[Notice]

    def counts(self, level: str) -> tuple[Ints, Ints]:
        """For each row, its executable lines and those that ran; 0 and 0 where it is unknown."""
        lines, size = self._lines, self.project.count(level)
        rows, is_known = self.project.row_of_unit(level)[lines.unit], self._is_known(level, size)
        executable, ran = (
            np.bincount(rows[chosen], minlength=size) * is_known
            for chosen in (rows >= 0, (rows >= 0) & lines.ran)
        )
        return executable, ran

    def share(self, level: str) -> Floats:
        """For each row, the share of its executable lines that ran; NaN where it is unknown."""
        executable, ran = self.counts(level)
        return np.where(executable > 0, ran / executable.clip(1), np.nan)

    def missed(self, level: str, row: int) -> list[Stretch]:
        """In the order of the source. A stretch stays within one function."""
        lines, project, functions = self._lines, self.project, self.project.row_of_unit("function")
        own = np.flatnonzero((project.row_of_unit(level) == row)[lines.unit] & ~lines.ran)
        breaks = np.flatnonzero((np.diff(own) > 1) | (np.diff(lines.unit[own]) != 0)) + 1
        return [
            Stretch(
                project.files[project.units.file[lines.unit[run[0]]]].path,
                int(lines.number[run[0]]),
                int(lines.number[run[-1]]),
                len(run),
                int(functions[lines.unit[run[0]]]),
            )
            for run in np.split(own, breaks)
            if len(run)
        ]

    def _is_known(self, level: str, size: int) -> Flags:
        """A header's few inline lines do not speak for a class whose source file is unknown."""
        units = self.project.units
        is_unknown = np.array([file.path not in self.files for file in self.project.files])
        rows = self.project.row_of_unit(level)
        functions = units.function_units[rows[units.function_units] >= 0]
        sloc = units.counts[Count.SLOC][functions]
        unknown = np.bincount(rows[functions], sloc * is_unknown[units.file[functions]], size)
        return unknown <= _MOST_UNKNOWN * np.bincount(rows[functions], sloc, size)

    @cached_property
    def _lines(self) -> _Lines:
        nothing = np.zeros(0, np.int64)
        parts = [_Lines(nothing, nothing, nothing > 0)]
        for at, file in enumerate(self.project.files):
            if (known := self.files.get(file.path)) and len(numbers := known.executable):
                parts.append(_Lines(self._units(at, numbers), numbers, np.isin(numbers, known.ran)))
        return _Lines(*map(np.concatenate, zip(*parts, strict=True)))

    def _units(self, file: int, numbers: Ints) -> Ints:
        """The innermost unit around each line."""
        units, source = self.project.units, self.project.files[file]
        top, end = np.searchsorted(units.file, [file, file + 1]).tolist()
        owner = np.full(numbers[-1] + 1, top)
        places = units.counts[[Count.FIRST_LINE, Count.LINE, Count.LAST_LINE], top + 1 : end]
        for unit, (first, name, last) in enumerate(places.T.tolist(), top + 1):
            # A `def` and its decorators run with the code around them, called or not.
            is_def = source.language == "python" and unit in units.function_at
            owner[name + 1 if is_def else first : last + 1] = unit
        return owner[numbers]
