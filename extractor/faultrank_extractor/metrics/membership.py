"""Which class, and which of its methods, each unit is a part of."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.languages.linker import LinkedClass
from faultrank_extractor.model.arrays import (
    Bytes,
    Flags,
    Ints,
    are_among,
    distinct,
    inherit,
    ints,
    run_starts,
)
from faultrank_extractor.model.units import UnitTable
from faultrank_extractor.model.vocabulary import ENTRY_BITS, FIELD, MEMBER, METHOD, ROLE_BITS


class Membership:
    def __init__(self, units: UnitTable, classes: list[LinkedClass]) -> None:
        self.units, self.classes = units, classes
        self.class_units = ints([c.unit for c in classes])
        # Parts are the stretches of source that a class is written in.
        self.part_units = ints([unit for c in classes for unit in (c.unit, *c.parts)])
        self.part_rows = np.repeat(np.arange(len(classes)), [1 + len(c.parts) for c in classes])
        own = np.full(len(units), -1)
        own[self.part_units] = self.part_rows
        self.row: Ints = inherit(own, units.parent)  # of each unit; -1 outside any class

        is_in_body = np.array([function.is_method for function in units.functions], dtype=np.bool_)
        self.methods: Ints = np.flatnonzero(is_in_body | (own[units.function_units] >= 0))
        self.method_units = units.function_units[self.methods]
        self.method_rows = self.row[self.method_units]

    @cached_property
    def method(self) -> Ints:
        """For each unit, the index into `methods` of the method around it, or their number."""
        own = np.full(len(self.units), -1)
        own[self.units.tops] = own[self.part_units] = len(self.methods)
        own[self.method_units] = np.arange(len(self.methods))
        return inherit(own, self.units.parent)

    @cached_property
    def keys(self) -> Ints:
        """The vocabulary of the classes: distinct and sorted `row << ENTRY_BITS | entry`."""
        keys: Ints = self.units.for_each_entry(self.row << ENTRY_BITS)
        keys |= self.units.vocabulary
        keys.sort()
        keys = keys[np.searchsorted(keys, 0) :]
        return keys.compress(run_starts(keys))

    @cached_property
    def _key_roles(self) -> Bytes:
        return self.keys.astype(np.uint8)

    def symbols(self, roles: int) -> Ints:
        """Distinct and sorted `row << SYMBOL_BITS | symbol` of what has any of the roles."""
        return distinct(self.keys.compress(self._key_roles & roles > 0) >> ROLE_BITS)

    @cached_property
    def _entry_units(self) -> NDArray[np.int32]:
        return self.units.for_each_entry(np.arange(len(self.units), dtype=np.int32))

    def unit_of(self, entries: Ints) -> Ints:
        return self._entry_units.take(entries).astype(np.int64)

    @cached_property
    def _entry_roles(self) -> Bytes:
        return self.units.vocabulary.astype(np.uint8)

    def entries(self, role: int) -> Ints:
        """Where the vocabulary entries that have a role are."""
        return np.flatnonzero(self._entry_roles & role > 0)

    def mean_members(self, entries: Ints) -> Flags:
        """Which entries name a field or method of their own class, and so nothing further out."""
        keys = self.row[self.unit_of(entries)] << ENTRY_BITS | self.units.vocabulary[entries]
        return (keys & MEMBER > 0) & are_among(keys >> ROLE_BITS, self.symbols(FIELD | METHOD))

    def mentions(self, role: int) -> tuple[Ints, Ints]:
        """The unit and symbol of each vocabulary entry that has a role."""
        found = self.entries(role)
        return self.unit_of(found), self.units.vocabulary.take(found) >> ROLE_BITS
