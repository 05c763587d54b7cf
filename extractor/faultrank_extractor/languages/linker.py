"""What a language's linker tells the metrics: which name means which class."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import FunctionFacts
from faultrank_extractor.model.units import UnitTable


class LinkedClass(Struct, eq=False):
    name: str
    unit: int  # of its main definition
    public_methods: list[str]
    other_methods: list[str]
    # The other units that it is written in: specialisations and out-of-line methods.
    parts: list[int] = []
    bases: list["LinkedClass"] = []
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

    def nearest(self, file: int, candidates: Sequence[int]) -> int:
        """Of files in ascending order, which is that of their paths: see `nearest_by_path`."""
        files = self.units.files
        return nearest_by_path(files[file].path, candidates, lambda number: files[number].path)


def nearest_by_path(path: str, candidates: Sequence[int], path_of: Callable[[int], str]) -> int:
    """Of candidates in order of path, the first of those whose path begins most like `path`."""
    if len(candidates) == 1:
        return candidates[0]
    place = bisect_left(candidates, path, key=path_of)  # the best match is next to this
    neighbours = candidates[max(place - 1, 0) : place + 1]
    shared = max((_shared_start(path, path_of(other)) for other in neighbours), key=len)
    return candidates[bisect_left(candidates, shared, key=path_of)]


def _shared_start(path: str, other: str) -> str:
    for length, (ours, theirs) in enumerate(zip(path, other, strict=False)):
        if ours != theirs:
            return path[:length]
    return min(path, other, key=len)
