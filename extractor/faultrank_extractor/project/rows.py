"""A project as its users see it: a table for each level, and where each row is written."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.model.arrays import Flags, Ints, ints
from faultrank_extractor.model.facts import Count
from faultrank_extractor.model.spelling import tidy_parameters
from faultrank_extractor.model.units import SourceFile
from faultrank_extractor.project.levels import Table, build_table
from faultrank_extractor.project.linked import LinkedProject
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.snapshots import Snapshot

FEWEST_ROWS = 2  # that can be ranked
MUCH_OUTSIDE_CLASSES = 0.4
_LEAST_SHARE_IN_CLASSES = 0.1


class Spans(NamedTuple):
    """The stretches of source that rows are written in, as parallel arrays."""

    row: Ints
    file: Ints
    first_line: Ints
    last_line: Ints
    sloc: Ints


class Project(LinkedProject):
    def __init__(
        self, files: list[SourceFile], root_name: str = "", snapshot: Snapshot | None = None
    ) -> None:
        super().__init__(files, root_name)
        self.snapshot = snapshot  # where its sources are
        self._tables: dict[str, Table] = {}

    def table(self, level: str) -> Table:
        if level not in self._tables:
            self._tables[level] = build_table(self, level)
        return dict(self._tables[level])

    def count(self, level: str) -> int:
        """Its rows."""
        if level == "class":
            return len(self.members.classes)
        return len(self.units.functions if level == "function" else self.files)

    def default_level(self) -> tuple[str, str]:
        """Classes, unless an order of them would miss the code; then also the reason."""
        classes = self.table("class")
        count, share = len(classes["name"]), self.share_in_classes()
        if len(self.units.functions) < FEWEST_ROWS:
            return "class", ""
        if count < FEWEST_ROWS:
            found = "1 class" if count else "no classes"
            return "function", f"The project has {found}, so its functions are ranked."
        if not classes["wmc"].any() and 1 - share >= MUCH_OUTSIDE_CLASSES:  # as in C
            why = "Most code lies outside classes, which have no methods, so functions are ranked"
            return "function", f"{why}: see --level."
        if share < _LEAST_SHARE_IN_CLASSES:
            return "function", f"Classes hold {share:.0%} of the code, so its functions come first."
        return "class", ""

    def share_in_classes(self) -> float:
        return float(self.table("class")["sloc"].sum() / max(self.spans("file").sloc.sum(), 1))

    def sources(self, paths: Sequence[str]) -> list[bytes]:
        """The content of some of its files; empty for one that can no longer be read."""
        assert self.snapshot
        contents = self.snapshot.read([self._entries[path] for path in paths])
        return [content if isinstance(content, bytes) else b"" for content in contents]

    def texts(self, paths: Sequence[str]) -> dict[str, str]:
        """Their sources decoded, with the lines that their facts count."""
        sources = zip(paths, self.sources(paths), strict=True) if paths else ()
        return {
            path: LANGUAGES[self.files[self.file_numbers[path]].language].decode(source)
            for path, source in sources
        }

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        assert self.snapshot
        return {row_path(entry.path): entry for entry in self.snapshot.entries}

    def rows_under(self, location: Location, level: str) -> Flags:
        return self.rows_in(location.shows, level)

    def rows_in(self, is_wanted: Callable[[str], bool], level: str) -> Flags:
        """The rows of which any part is written in a wanted path."""
        spans = self.spans(level)
        files = np.array([is_wanted(file.path) for file in self.files], dtype=np.bool_)
        return np.bincount(spans.row, files[spans.file]) > 0

    def public_parameters(self, function_row: int) -> str:
        """A function's parameters for output that is published: a default can be a secret."""
        function = self.units.functions[function_row]
        return tidy_parameters(function.public_parameters or function.parameters)

    def is_ignored(self, unit: int) -> bool:
        """Whether a `faultrank: ignore` comment is about the unit, or about one around it."""
        units = self.units
        marked = set(self._marked_units(int(units.file[unit])))
        while marked and unit not in marked and units.parent[unit] != unit:
            unit = int(units.parent[unit])
        return unit in marked

    def _marked_units(self, file: int) -> Iterator[int]:
        """A comment is about the definition just below it, or else the one that it stands in."""
        if not (ignores := self.files[file].facts.ignores):
            return
        inner = np.flatnonzero(self.units.file == file)[1:]
        first, last = self.units.counts[[Count.FIRST_LINE, Count.LAST_LINE]][:, inner]
        for ignore in ignores:
            code = ignore.code_line
            below = inner[first >= code if ignore.is_above_decorator else first == code]
            around = inner[(first <= ignore.line) & (ignore.line <= last)]
            yield from (below[:1] if len(below) else around[-1:]).tolist()

    def row_of_unit(self, level: str) -> Ints:
        """The row that each unit is a part of, or -1."""
        if level != "function":
            return self.members.row if level == "class" else self.units.file
        rows = np.full(len(self.units), -1)
        rows[self.units.function_units] = np.arange(len(self.units.functions))
        return rows

    def unit_of_row(self, level: str) -> Ints:
        """Each row's own unit. A class may have further parts: see `spans`."""
        if level == "class":
            return self.members.class_units
        return self.units.function_units if level == "function" else ints(self.units.tops)

    def spans(self, level: str) -> Spans:
        if level == "class":
            rows, units = self.members.part_rows, self.members.part_units
        else:
            units = self.unit_of_row(level)
            rows = np.arange(len(units))
        lines = self.units.counts[[Count.FIRST_LINE, Count.LAST_LINE, Count.SLOC]][:, units]
        return Spans(rows, self.units.file[units], *lines)
