"""Which project files a C++ file includes. No include path is known, so names decide."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from posixpath import basename, dirname, join, normpath

from faultrank_extractor.model.units import SourceFile


class Includes:
    def __init__(
        self, files: dict[int, SourceFile], nearest: Callable[[int, list[int]], int]
    ) -> None:
        self._files, self._nearest = files, nearest
        self._direct: dict[int, list[int]] = {}
        self._found_from: dict[str, dict[str, int | None]] = defaultdict(dict)  # by folder
        self._reaching: dict[int, set[int]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_name = defaultdict(list)
        for number, file in self._files.items():
            by_name[basename(file.path)].append(number)
        return by_name

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return {file.path: number for number, file in self._files.items()}

    @cached_property
    def _name_of(self) -> dict[int, str]:
        return {file: name for name, files in self._by_name.items() for file in files}

    @cached_property
    def _names_given_with_folders(self) -> set[str]:
        written = {name for file in self._files.values() for name in file.facts.imports}
        return {basename(name) for name in written if "/" in name}

    def direct(self, file: int) -> list[int]:
        if file not in self._direct:
            source = self._files[file]
            known = self._found_from[source.path.rpartition("/")[0]]
            for written in source.facts.imports:
                if written not in known:
                    known[written] = self._find(file, written)
            found = map(known.get, source.facts.imports)
            self._direct[file] = [included for included in found if included is not None]
        return self._direct[file]

    def nearby(self, file: int, headers: Collection[int]) -> list[int]:
        """The headers that a file includes itself or, if none, at one remove."""
        direct = self.direct(file)
        return [header for header in direct if header in headers] or [
            header for via in direct for header in self.direct(via) if header in headers
        ]

    def distant(self, file: int, headers: list[int]) -> list[int]:
        """The headers that a file includes at any depth, as far as the includes can tell."""
        names = {self._name_of.get(header) for header in headers}
        if len(names) == 1 and names.isdisjoint(self._names_given_with_folders):
            return headers
        return [header for header in headers if self.reaches(file, header)]

    @cached_property
    def _includers(self) -> dict[int, set[int]]:
        includers = defaultdict(set)
        for file in self._files:
            for included in self.direct(file):
                includers[included].add(file)
        return includers

    def reaches(self, file: int, header: int) -> bool:
        """Whether a file includes a header at any depth. Few headers are ever asked about."""
        if header not in self._reaching:
            reaching, waiting = {header}, [header]
            while waiting:
                new = self._includers[waiting.pop()] - reaching
                reaching |= new
                waiting += new
            self._reaching[header] = reaching
        return file in self._reaching[header]

    def _find(self, file: int, written: str) -> int | None:
        folders, _, name = written.replace("\\", "/").rpartition("/")
        candidates = self._by_name.get(name, [])
        if not candidates or (len(candidates) == 1 and not folders):
            return candidates[0] if candidates else None
        beside = normpath(join(dirname(self._files[file].path), folders, name))
        if beside in self._by_path:
            return self._by_path[beside]
        if folders:
            ending = "/" + normpath(join(folders, name)).lstrip("./")
            candidates = [c for c in candidates if f"/{self._files[c].path}".endswith(ending)]
        return self._nearest(file, candidates) if candidates else None
