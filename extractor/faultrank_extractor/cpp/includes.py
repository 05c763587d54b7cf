"""Which project files a C++ file includes. No include path is known, so names decide."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from posixpath import basename, dirname, join, normpath

from faultrank_extractor.units import SourceFile


class Includes:
    def __init__(
        self, files: dict[int, SourceFile], nearest: Callable[[int, Iterable[int]], int]
    ) -> None:
        self._files, self._nearest = files, nearest
        self._reaching: dict[int, set[int]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_name = defaultdict(list)
        for number, file in self._files.items():
            by_name[basename(file.path)].append(number)
        return by_name

    @cached_property
    def _only_with_name(self) -> dict[str, int]:
        return {name: files[0] for name, files in self._by_name.items() if len(files) == 1}

    def direct(self, file: int) -> list[int]:
        only = self._only_with_name
        found = [
            only[written] if written in only else self._find(file, written)
            for written in self._files[file].facts.imports
        ]
        return [included for included in found if included is not None]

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
        if folders or len(candidates) > 1:
            beside = normpath(join(dirname(self._files[file].path), folders, name))
            ending = "/" + normpath(join(folders, name)).lstrip("./")
            paths = {f"/{self._files[other].path}": other for other in candidates}
            if f"/{beside}" in paths:
                return paths[f"/{beside}"]
            candidates = [other for path, other in paths.items() if path.endswith(ending)]
        if len(candidates) > 1:
            return self._nearest(file, candidates)
        return candidates[0] if candidates else None
