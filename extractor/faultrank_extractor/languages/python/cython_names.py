"""A Cython module is several files with one namespace: a .pyx, its .pxd, and what they include."""

import posixpath
import sys
from collections import defaultdict
from functools import cache

from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.languages.python.modules import Modules, Nearest
from faultrank_extractor.languages.python.names import Meaning, Names
from faultrank_extractor.model.facts import INCLUDE
from faultrank_extractor.model.units import SourceFile, UnitTable


class Parts:
    """Which files make one module."""

    def __init__(self, sources: dict[int, SourceFile], modules: Modules, nearest: Nearest) -> None:
        self._sources, self._nearest = sources, nearest
        self._file_at = {source.path: file for file, source in sources.items()}
        self._ending_in: dict[str, list[int]] = defaultdict(list)
        includes = [
            (file, posixpath.normpath(target.removeprefix(INCLUDE)))
            for file, source in sources.items()
            if LANGUAGES[source.language].dialect(source.path)
            for target in source.facts.imports
            if target.startswith(INCLUDE)
        ]
        wanted = {path for _, path in includes}
        for file, source in sources.items() if wanted else ():
            steps = source.path.split("/")
            for ending in wanted.intersection("/".join(steps[n:]) for n in range(len(steps))):
                self._ending_in[ending].append(file)

        # What each file takes in: its .pxd, and the files that it includes.
        self.taken: dict[int, list[int]] = defaultdict(list)
        for module, declarations in modules.declarations_of.items():
            if modules.file_of[module] != declarations:
                self.taken[modules.file_of[module]].append(declarations)
        included = set()
        for file, path in includes:
            if (found := self._locate(file, path)) is not None:
                self.taken[file].append(found)
                included.add(found)

        self.wholes: dict[
            int, list[int]
        ] = {}  # the files of each file's module, its main one first
        self._gather(modules, included)

    def _gather(self, modules: Modules, included: set[int]) -> None:
        """A file that several modules include is read as a part of the first."""
        inner = {part for parts in self.taken.values() for part in parts}
        for file in sorted(self.taken, key=lambda file: (file in inner, file)):
            if file not in self.wholes:
                whole = self.with_all_taken(file)
                for part in whole:
                    if self.wholes.setdefault(part, whole) is whole and part in included:
                        modules.place_beside(part, file)

    def _locate(self, file: int, path: str) -> int | None:
        """Beside the including file, or else on an include path that is not known."""
        folder = posixpath.dirname(self._sources[file].path)
        beside = self._file_at.get(posixpath.normpath(posixpath.join(folder, path)))
        if beside is None and path in self._ending_in:
            return self._nearest(file, self._ending_in[path])
        return beside

    def with_all_taken(self, file: int) -> list[int]:
        whole, seen = [file], {file}
        for part in whole:
            for taken in self.taken.get(part, ()):
                if taken not in seen:
                    whole.append(taken)
                    seen.add(taken)
        return whole


class SharedNames(Names):
    """A name that a file does not bind is looked for in the other parts of its module."""

    def __init__(self, units: UnitTable, modules: Modules, parts: Parts) -> None:
        super().__init__(units, modules)
        self._wholes = parts.wholes
        self._whole_at = {units.tops[file]: whole[0] for file, whole in parts.wholes.items()}
        self._binders = cache(self._find_binders)

    def _binding(self, scope: int, name: str, above: int, looks_ahead: bool) -> Meaning | None:
        found = super()._binding(scope, name, above, looks_ahead)
        if found or scope not in self._whole_at:
            return found
        binders = self._binders(self._whole_at[scope])
        for top in (*binders.get(name, ()), *binders.get("*", ())):
            if top != scope and (found := super()._binding(top, name, sys.maxsize, True)):
                return found
        return None

    def _find_binders(self, module: int) -> dict[str, list[int]]:
        """The top levels that bind each name."""
        binders = defaultdict(list)
        for file in self._wholes[module]:
            top = self._units.tops[file]
            for name in self.bound.get(top, ()):
                binders[name].append(top)
        return binders
