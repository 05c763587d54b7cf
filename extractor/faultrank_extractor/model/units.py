"""The units of all of a project's files in one table."""

from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.model.arrays import Ints, inherit, ints
from faultrank_extractor.model.facts import Count, FileFacts, FunctionFacts
from faultrank_extractor.model.vocabulary import ROLE_BITS

Integer = TypeVar("Integer", bound=np.integer[Any])


class SourceFile(NamedTuple):
    path: str
    language: str
    facts: FileFacts


class UnitTable:
    """Units are numbered through the project: a file's unit `u` is `tops[file] + u`."""

    def __init__(self, files: list[SourceFile]) -> None:
        self.files = files
        counts = np.frombuffer(b"".join([file.facts.counts for file in files]), dtype=np.int32)
        self.counts: Ints = counts.reshape(-1, len(Count)).T.astype(np.int64, order="C")
        sizes = ints([len(file.facts.counts) for file in files]) // (len(Count) * counts.itemsize)
        tops = np.cumsum(sizes) - sizes
        self.tops: list[int] = tops.tolist()
        self.file: Ints = np.repeat(np.arange(len(files)), sizes)
        self.parent: Ints = self.counts[Count.PARENT] + tops[self.file]
        self.functions = [function for file in files for function in file.facts.functions]
        self.function_units: Ints = ints([function.unit for function in self.functions])
        self.function_units += np.repeat(tops, [len(file.facts.functions) for file in files])

    def __len__(self) -> int:
        return len(self.file)

    @cached_property
    def function_at(self) -> dict[int, FunctionFacts]:
        return dict(zip(self.function_units.tolist(), self.functions, strict=True))

    def outer_functions(self) -> Ints:
        """For each function, the position of the one that it is written in, or -1."""
        function = np.full(len(self), -1)
        function[self.function_units] = np.arange(len(self.functions))
        return inherit(function, self.parent)[self.parent[self.function_units]]

    @cached_property
    def vocabulary(self) -> Ints:
        """Every unit's entries, in the order of the units."""
        return np.frombuffer(b"".join([file.facts.vocabulary for file in self.files]), np.int64)

    def symbols(self, unit: int, role: int) -> list[int]:
        """Those of a unit's own tokens that have a role."""
        stop = self._vocabulary_ends[unit]
        entries = self.vocabulary[stop - self.counts[Count.VOCABULARY, unit] : stop]
        symbols: list[int] = (entries[entries & role > 0] >> ROLE_BITS).tolist()
        return symbols

    @cached_property
    def _vocabulary_ends(self) -> Ints:
        return np.cumsum(self.counts[Count.VOCABULARY])

    def for_each_entry(self, values: NDArray[Integer]) -> NDArray[Integer]:
        """Spread a value for each unit over that unit's vocabulary entries."""
        return np.repeat(values, self.counts[Count.VOCABULARY])
