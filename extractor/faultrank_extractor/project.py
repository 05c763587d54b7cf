"""A project's files, linked, and the metric tables that follow from them."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor import registry
from faultrank_extractor.arrays import Ints, ints, largest_by, total_by
from faultrank_extractor.cpp.linker import CppLinker
from faultrank_extractor.errors import InputError
from faultrank_extractor.facts import Count
from faultrank_extractor.languages import NATIVE_LANGUAGES, needs_lizard
from faultrank_extractor.limits import MAX_GROUPS
from faultrank_extractor.linking import LinkedClass, Linker
from faultrank_extractor.metrics import basic
from faultrank_extractor.metrics.basic import Columns
from faultrank_extractor.metrics.cohesion import Cohesion
from faultrank_extractor.metrics.coupling import count_outside_calls, coupling, find_uses
from faultrank_extractor.metrics.inheritance import inheritance
from faultrank_extractor.metrics.membership import Membership
from faultrank_extractor.parameters import tidy_parameters
from faultrank_extractor.python.linker import PythonLinker
from faultrank_extractor.units import SourceFile, UnitTable
from faultrank_extractor.via_lizard.linker import LizardLinker
from faultrank_extractor.vocabulary import ENTRY_BITS, count_distinct

__all__ = ["Project", "SourceFile", "Spans", "Table"]

Table = dict[str, NDArray[Any]]
_LINKERS: dict[str, type[Linker]] = {"cpp": CppLinker, "python": PythonLinker}
_LINES = [Count.LOC, Count.SLOC, Count.BLANK_LINES]


class Spans(NamedTuple):
    """The stretches of source that rows are written in, as parallel arrays."""

    row: Ints
    file: Ints
    first_line: Ints
    last_line: Ints
    sloc: Ints


class Project:
    """Everything is worked out when it is first asked for. Rows are in order of path and line."""

    def __init__(self, files: list[SourceFile], root_name: str = "") -> None:
        self.files = sorted((f for f in files if f.facts.counts), key=lambda file: file.path)
        self.units = UnitTable(self.files)
        self._root_name = root_name
        self._tables: dict[str, Table] = {}

    def table(self, level: str) -> Table:
        if level not in self._tables:
            build = {"class": self._classes, "function": self._functions, "file": self._files}
            names, columns = build[level]()
            if level != "class" and needs_lizard(file.language for file in self.files):
                columns |= _with_gaps(columns, names["language"])
            self._tables[level] = names | {name: columns[name] for name in registry.columns(level)}
        return dict(self._tables[level])

    def spans(self, level: str) -> Spans:
        if level == "class":
            rows, units = self.members.part_rows, self.members.part_units
        else:
            units = self.units.function_units if level == "function" else ints(self.units.tops)
            rows = np.arange(len(units))
        lines = self.units.counts[[Count.FIRST_LINE, Count.LAST_LINE, Count.SLOC]][:, units]
        return Spans(rows, self.units.file[units], *lines)

    def methods(self, class_row: int) -> list[int]:
        """The function rows of a class's methods."""
        rows: list[int] = self.members.methods[self.members.method_rows == class_row].tolist()
        return rows

    def method_groups(self, class_row: int) -> list[list[int]]:
        """A class's methods, as function rows, grouped by the fields that they share."""
        groups = self._cohesion.groups(np.flatnonzero(self.members.method_rows == class_row))
        return [self.members.methods[group].tolist() for group in groups]

    def uses(self, class_row: int) -> list[int]:
        users, used = self._uses
        return list(map(int, used[users == class_row]))

    def used_by(self, class_row: int) -> list[int]:
        users, used = self._uses
        return list(map(int, users[used == class_row]))

    def _linker_type(self, language: str) -> type[Linker]:
        return _LINKERS.get(language, LizardLinker)

    @cached_property
    def _linkers(self) -> dict[str, Linker]:
        linkers = {}
        for language in sorted({file.language for file in self.files}):
            files = [number for number, file in enumerate(self.files) if file.language == language]
            linkers[language] = self._linker_type(language)(self.units, files, self._root_name)
            linkers[language].link()
        return linkers

    @cached_property
    def members(self) -> Membership:
        classes: list[LinkedClass] = [
            c for linker in self._linkers.values() for c in linker.classes
        ]
        _check_size(len(classes), "classes")
        classes.sort(key=lambda linked: linked.unit)
        for row, linked in enumerate(classes):
            linked.row = row
        return Membership(self.units, classes)

    @cached_property
    def _uses(self) -> tuple[Ints, Ints]:
        return find_uses(self.members, list(self._linkers.values()))

    @cached_property
    def _cohesion(self) -> Cohesion:
        return Cohesion(self.members)

    def _identify(self, units: Ints, names: list[str]) -> Table:
        files = self.units.file[units]
        return {
            "language": _texts([file.language for file in self.files])[files],
            "path": _texts([file.path for file in self.files])[files],
            "line": self.units.counts[Count.LINE, units],
            "name": _texts(names),
        }

    def _summed(self, row: Ints, lines: list[Ints], keys: Ints) -> Columns:
        """The columns of rows that are made of many units; `row` is that of each unit, or -1."""
        rows, counts = len(lines[0]), self.units.counts[:, row >= 0]
        row = row[row >= 0]
        statements, operators, operands = (
            total_by(row, counts[count], rows)
            for count in (Count.STATEMENTS, Count.OPERATORS, Count.OPERANDS)
        )
        return {
            **basic.size(lines[0], lines[1], lines[2], statements),
            **basic.halstead(operators, operands, *count_distinct(keys, rows)),
            "max_nesting": largest_by(row, counts[Count.NESTING], rows),
        }

    def _classes(self) -> tuple[Table, Columns]:
        members, counts = self.members, self.units.counts
        classes, rows = members.classes, len(members.classes)
        lines = [total_by(members.part_rows, counts[c, members.part_units], rows) for c in _LINES]
        cc = 1 + counts[Count.DECISIONS, members.method_units]
        nom = ints([len(c.public_methods) + len(c.other_methods) for c in classes])
        columns = {
            **self._summed(members.row, lines, members.keys),
            **basic.complexity("wmc", members.method_rows, cc, rows),
            **inheritance(classes),
            **coupling(*self._uses, rows),
            **self._cohesion.columns(),
            "nom": nom,
            "npm": ints([len(linked.public_methods) for linked in classes]),
            "rfc": nom + count_outside_calls(members, list(self._linkers.values())),
        }
        columns["mi"] = basic.maintainability(columns, "wmc")
        return self._identify(ints([c.unit for c in classes]), [c.name for c in classes]), columns

    def _functions(self) -> tuple[Table, Columns]:
        units, functions = self.units.function_units, self.units.functions
        counts = self.units.counts[:, units]
        columns = {
            **basic.size(*counts[[*_LINES, Count.STATEMENTS]]),
            **basic.halstead(*counts[Count.OPERATORS : Count.DISTINCT_OPERANDS + 1]),
            "params": ints([function.parameter_count for function in functions]),
            "cc": 1 + counts[Count.DECISIONS],
            "max_nesting": counts[Count.NESTING],
        }
        columns["mi"] = basic.maintainability(columns, "cc")
        linker_of = [self._linkers[file.language] for file in self.files]
        places = zip(self.units.file[units].tolist(), units.tolist(), functions, strict=True)
        names = [linker_of[file].function_name(unit, function) for file, unit, function in places]
        parameters = _texts([tidy_parameters(function.parameters) for function in functions])
        return self._identify(units, names) | {"parameters": parameters}, columns

    def _files(self) -> tuple[Table, Columns]:
        units, rows = self.units, len(self.files)
        _check_size(rows, "files")
        tops, function_files = ints(units.tops), units.file[units.function_units]
        keys = np.sort(units.for_each_entry(units.file << ENTRY_BITS) | units.vocabulary)

        # Top-level code is one more body, if it decides anything.
        decisions = units.counts[Count.DECISIONS]
        in_functions = decisions[units.function_units]
        top_level = total_by(units.file, decisions, rows) - total_by(
            function_files, in_functions, rows
        )
        body_files = np.concatenate([function_files, np.flatnonzero(top_level)])
        cc = 1 + np.concatenate([in_functions, top_level[top_level > 0]])
        imported = [
            set(self._linkers[file.language].imported_files(number)) - {number}
            for number, file in enumerate(self.files)
        ]
        columns = {
            **self._summed(units.file, list(units.counts[_LINES][:, tops]), keys),
            **basic.complexity("cc", body_files, cc, rows),
            "functions": np.bincount(function_files, minlength=rows),
            "fan_in": np.bincount(ints([f for files in imported for f in files]), minlength=rows),
            "fan_out": ints([len(files) for files in imported]),
        }
        columns["mi"] = basic.maintainability(columns, "cc")
        return self._identify(tops, [file.path for file in self.files]), columns


def _with_gaps(columns: Columns, languages: NDArray[np.object_]) -> Columns:
    """The columns that lizard does not give, with NaN in its rows."""
    gaps = dict.fromkeys(registry.NOT_FROM_LIZARD, ~np.isin(languages, NATIVE_LANGUAGES))
    gaps |= {name: np.isin(languages, some) for name, some in registry.NOT_IN_LANGUAGES.items()}
    return {
        name: np.where(is_gap, np.nan, columns[name])
        for name, is_gap in gaps.items()
        if name in columns and is_gap.any()
    }


def _texts(values: list[str]) -> NDArray[np.object_]:
    return np.array(values, dtype=object)


def _check_size(count: int, things: str) -> None:
    if count > MAX_GROUPS:
        raise InputError(f"more than {MAX_GROUPS:,} {things}: analyse one folder at a time")
