"""What a language's linker tells the metrics: which name means which class."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import FunctionFacts
from faultrank_extractor.model.units import UnitTable


@dataclass(eq=False, slots=True)
class LinkedClass:
    name: str
    unit: int  # of its main definition
    public_methods: list[str]
    other_methods: list[str]
    # The other units that it is written in: specialisations and out-of-line methods.
    parts: list[int] = field(default_factory=list)
    bases: list["LinkedClass"] = field(default_factory=list)
    has_outside_base: bool = False
    row: int = -1


class Linker(ABC):
    """Links the files of one language. Units are numbered as in the unit table."""

    def __init__(self, units: UnitTable, files: list[int], root_name: str) -> None:
        self.units = units
        self.files = files
        self.root_name = root_name
        self.classes: list[LinkedClass] = []

    @abstractmethod
    def link(self) -> None:
        """Fill in `classes`, with their parts and bases."""

    @abstractmethod
    def class_words(self) -> Iterable[str]:
        """Every single word that may name a class somewhere."""

    @abstractmethod
    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        """The classes that a name, or a leading part of it, means in a unit."""

    @abstractmethod
    def function_name(self, unit: int, function: FunctionFacts) -> str: ...

    @abstractmethod
    def imported_files(self, file: int) -> Iterable[int]: ...

    @abstractmethod
    def share_lookups(self, stand_in: Ints) -> None:
        """Point each unit at another in which all names mean the same, to save looking twice."""

    def false_calls(self) -> Iterable[str]:
        """Words that look called when a bracket follows, but name no function or class."""
        return ()

    def resolved_uses(self) -> Iterable[tuple[int, LinkedClass]]:
        """The classes that units are known to use, without looking any name up."""
        return ()

    def nearest(self, file: int, candidates: list[int]) -> int:
        """Of several files, the first of those whose path begins most like this file's."""
        if len(candidates) == 1:
            return candidates[0]
        paths = self._paths_as_numbers
        own = paths[file]
        # The bytes that two paths begin with alike cancel out.
        return min([((own ^ paths[other]).bit_length() + 7 >> 3, other) for other in candidates])[1]

    @cached_property
    def _paths_as_numbers(self) -> list[int]:
        paths = [file.path.encode() for file in self.units.files]
        longest = max(map(len, paths))
        return [int.from_bytes(path.ljust(longest, b"\0")) for path in paths]
