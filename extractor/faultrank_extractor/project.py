"""A project as its users see it: a table for each level, and where each row is written."""

from typing import NamedTuple

import numpy as np

from faultrank_extractor.arrays import Ints, ints
from faultrank_extractor.facts import Count
from faultrank_extractor.linked_project import LinkedProject
from faultrank_extractor.tables import Table, build_table
from faultrank_extractor.units import SourceFile


class Spans(NamedTuple):
    """The stretches of source that rows are written in, as parallel arrays."""

    row: Ints
    file: Ints
    first_line: Ints
    last_line: Ints
    sloc: Ints


class Project(LinkedProject):
    def __init__(self, files: list[SourceFile], root_name: str = "") -> None:
        super().__init__(files, root_name)
        self._tables: dict[str, Table] = {}

    def table(self, level: str) -> Table:
        if level not in self._tables:
            self._tables[level] = build_table(self, level)
        return dict(self._tables[level])

    def spans(self, level: str) -> Spans:
        if level == "class":
            rows, units = self.members.part_rows, self.members.part_units
        else:
            units = self.units.function_units if level == "function" else ints(self.units.tops)
            rows = np.arange(len(units))
        lines = self.units.counts[[Count.FIRST_LINE, Count.LAST_LINE, Count.SLOC]][:, units]
        return Spans(rows, self.units.file[units], *lines)
