"""Which project files a C++ file includes or imports. No include path is known, so names decide."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from posixpath import basename, join, normpath

from faultrank_extractor.model.units import SourceFile


class Includes:
    def __init__(
        self, files: dict[int, SourceFile], nearest: Callable[[int, list[int]], int]
    ) -> None:
        self._files, self._nearest = files, nearest
        self._direct: dict[int, list[int]] = {}
        self._fitting: dict[str, list[int]] = {}  # by what an include says
        self._by_ending: dict[str, dict[str, list[int]]] = {}  # by name first
        self._reaching: dict[int, set[int]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_name = defaultdict(list)
        for number, file in self._files.items():
            by_name[file.path.rpartition("/")[2]].append(number)
        return by_name

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return {file.path: number for number, file in self._files.items()}

    @cached_property
    def _by_module(self) -> dict[str, list[int]]:
        by_module = defaultdict(list)
        for number, file in self._files.items():
            by_module[file.facts.module].append(number)
        return by_module

    @cached_property
    def _names_given_with_folders(self) -> set[str]:
        written = set().union(*(file.facts.imports for file in self._files.values()))
        return {basename(name) for name in written if "/" in name}

    @cached_property
    def includers(self) -> dict[int, set[int]]:
        includers = defaultdict(set)
        for file in self._files:
            for included in self.direct(file):
                includers[included].add(file)
        return includers

    def direct(self, file: int) -> list[int]:
        if file not in self._direct:
            facts = self._files[file].facts
            found = self._direct[file] = []
            for written in facts.imports:
                if written not in self._fitting:
                    self._fitting[written] = self._ending_as(written.replace("\\", "/"))
                fitting = self._fitting[written]
                found += fitting if len(fitting) < 2 else [self._choose(file, written, fitting)]
            for module in facts.imported_modules:
                if module in self._by_module:
                    found.append(self._nearest(file, self._by_module[module]))
        return self._direct[file]

    def nearby(self, file: int, headers: Collection[int]) -> list[int]:
        """The headers that a file includes itself or, if none, at one remove."""
        direct = self.direct(file)
        return [header for header in direct if header in headers] or [
            header for via in direct for header in self.direct(via) if header in headers
        ]

    def can_tell_apart(self, headers: Iterable[int]) -> bool:
        """Not if they have one name, which is always included without a folder."""
        sources = [self._files.get(header) for header in headers]
        names = {source and (source.facts.module or basename(source.path)) for source in sources}
        return len(names) > 1 or not names.isdisjoint(self._names_given_with_folders)

    def reaching(self, header: int) -> set[int]:
        """A header and the files that include it at any depth. Few are ever asked about."""
        if header not in self._reaching:
            reaching, waiting = {header}, [header]
            while waiting:
                new = self.includers[waiting.pop()] - reaching
                reaching |= new
                waiting += new
            self._reaching[header] = reaching
        return self._reaching[header]

    def _ending_as(self, written: str) -> list[int]:
        """`src/io/file.h` ends as `file.h`, `io/file.h` and `../io/file.h` do."""
        folders, _, name = written.rpartition("/")
        named = self._by_name.get(name, [])
        if not (folders and named):
            return named
        if name not in self._by_ending:
            self._by_ending[name] = defaultdict(list)
            for file in named:
                ending = self._files[file].path
                while ending:
                    self._by_ending[name][ending].append(file)
                    ending = ending.partition("/")[2]
        return self._by_ending[name][normpath(f"/{written}").lstrip("/")]

    def _choose(self, file: int, written: str, fitting: list[int]) -> int:
        folder = self._files[file].path.rpartition("/")[0]
        beside = normpath(join(folder, written.replace("\\", "/")))
        return self._by_path[beside] if beside in self._by_path else self._nearest(file, fitting)


class Namesakes:
    """Files that declare the same name. What all who ask need to know is worked out once."""

    def __init__(self, files: Iterable[int], includes: Includes) -> None:
        self.files, self._includes = sorted(files), includes

    def included_by(self, file: int) -> list[int]:
        """At any depth, in ascending order."""
        return self._by_includer.get(file, [])

    @cached_property
    def are_told_apart(self) -> bool:
        return self._includes.can_tell_apart(self.files)

    @cached_property
    def _by_includer(self) -> dict[int, list[int]]:
        by_includer = defaultdict(list)
        for header in self.files:
            for includer in self._includes.reaching(header):
                by_includer[includer].append(header)
        return by_includer
