"""A project's files, linked: its classes, and what each is made of and uses."""

from functools import cached_property

import numpy as np

from faultrank_extractor.errors import InputError
from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.languages.linker import LinkedClass, Linker
from faultrank_extractor.metrics.cohesion import Cohesion
from faultrank_extractor.metrics.coupling import find_uses
from faultrank_extractor.metrics.membership import Membership
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import Count
from faultrank_extractor.model.limits import MAX_GROUPS
from faultrank_extractor.model.units import SourceFile, UnitTable
from faultrank_extractor.model.vocabulary import MEMBER


class LinkedProject:
    """Everything is worked out when it is first asked for. Rows are in order of path and line."""

    def __init__(self, files: list[SourceFile], root_name: str = "") -> None:
        self.files = sorted((f for f in files if f.facts.counts), key=lambda file: file.path)
        self.units = UnitTable(self.files)
        self._root_name = root_name

    @cached_property
    def file_numbers(self) -> dict[str, int]:
        return {file.path: number for number, file in enumerate(self.files)}

    def function_file(self, row: int) -> SourceFile:
        return self.files[int(self.units.file[self.units.function_units[row]])]

    def function_name(self, row: int) -> str:
        """As in the table of functions, which need not be built for it."""
        unit = int(self.units.function_units[row])
        linker = self.linkers[self.function_file(row).language]
        return linker.function_name(unit, self.units.functions[row])

    def function_count(self, row: int, count: Count) -> int:
        return int(self.units.counts[count, self.units.function_units[row]])

    def owner(self, function_row: int) -> int | None:
        """The row of the class that a function is a part of."""
        row = int(self.members.row[self.units.function_units[function_row]])
        return row if row >= 0 else None

    def classes_in(self, path: str) -> list[LinkedClass]:
        """Those that are written in a file, at least in part; one item for each part."""
        members = self.members
        is_there = self.units.file[members.part_units] == self.file_numbers.get(path, -1)
        return [members.classes[row] for row in members.part_rows[is_there].tolist()]

    def methods(self, class_row: int) -> list[int]:
        """The function rows of a class's methods."""
        rows: list[int] = self.members.methods[self.members.method_rows == class_row].tolist()
        return rows

    def method_groups(self, class_row: int) -> list[list[int]]:
        """A class's methods, as function rows, grouped by the fields that they share."""
        groups = self.cohesion.groups(np.flatnonzero(self.members.method_rows == class_row))
        return [self.members.methods[group].tolist() for group in groups]

    def method_ties(self, class_row: int) -> dict[int, set[int]]:
        """For each method's function row, the symbols in it that may mean members of its class."""
        members = self.members
        ties: dict[int, set[int]] = {row: set() for row in self.methods(class_row)}
        for unit in np.flatnonzero(members.row == class_row).tolist():
            if (method := members.method[unit]) < len(members.methods):
                ties[members.methods.item(method)].update(self.units.symbols(unit, MEMBER))
        return ties

    def declared(self, class_row: int, role: int) -> set[int]:
        """The symbols of a class's fields, or of its methods."""
        units = np.flatnonzero(self.members.row == class_row).tolist()
        return {symbol for unit in units for symbol in self.units.symbols(unit, role)}

    def uses(self, class_row: int) -> list[int]:
        users, used = self.use_pairs
        return list(map(int, used[users == class_row]))

    def used_by(self, class_row: int) -> list[int]:
        users, used = self.use_pairs
        return list(map(int, users[used == class_row]))

    @cached_property
    def linkers(self) -> dict[str, Linker]:
        linkers = {}
        for language in sorted({file.language for file in self.files}):
            files = [number for number, file in enumerate(self.files) if file.language == language]
            linkers[language] = self._linker_type(language)(self.units, files, self._root_name)
            linkers[language].link()
        return linkers

    @cached_property
    def members(self) -> Membership:
        classes: list[LinkedClass] = [c for linker in self.linkers.values() for c in linker.classes]
        check_size(len(classes), "classes")
        classes.sort(key=lambda linked: linked.unit)
        for row, linked in enumerate(classes):
            linked.row = row
        return Membership(self.units, classes)

    @cached_property
    def use_pairs(self) -> tuple[Ints, Ints]:
        return find_uses(self.members, list(self.linkers.values()))

    @cached_property
    def cohesion(self) -> Cohesion:
        return Cohesion(self.members)

    def _linker_type(self, language: str) -> type[Linker]:
        return LANGUAGES[language].linker


def check_size(count: int, things: str) -> None:
    if count > MAX_GROUPS:
        raise InputError(f"more than {MAX_GROUPS:,} {things}: analyse one folder at a time")
