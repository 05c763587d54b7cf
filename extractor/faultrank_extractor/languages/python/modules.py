"""Which file an import means. No search path is known, so the folders decide."""

import posixpath
import sys
from bisect import insort
from collections import ChainMap, defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile

from faultrank_extractor.model.units import SourceFile

Module = tuple[str, ...]  # its folders and name, from the project's root
Located = tuple[Module, list[str]]
Tops = dict[int, Module]
Nearest = Callable[[int, list[int]], int]
_NOT_MODULES = ("", ".pxi")  # scripts, and files to be included
# Code that imports one of these does not rely on Python 2's implicit relative imports.
_SIGNS_OF_ABSOLUTE_IMPORTS = (
    *(".", "__future__.absolute_import", "__future__.annotations", "six."),
    *("typing", "asyncio", "dataclasses", "pathlib", "collections.abc", "urllib.parse"),
)


class Modules:
    def __init__(self, sources: dict[int, SourceFile], root_name: str, nearest: Nearest) -> None:
        self._sources, self._nearest = sources, nearest
        self._folder: dict[int, Module] = {}
        self.module_of: dict[int, Module] = {}
        self._packages: set[Module] = set()
        by_extension: dict[str, dict[Module, int]] = defaultdict(dict)
        for file, source in sources.items():
            stem, extension = posixpath.splitext(source.path)
            *folder, name = root_name, *stem.split("/")
            self._folder[file] = tuple(folder)
            if (extension := extension.lower()) in _NOT_MODULES:
                continue
            module = self.module_of[file] = tuple(folder) if name == "__init__" else (*folder, name)
            by_extension[extension if extension in (".pxd", ".pyx") else ".py"][module] = file
            if name == "__init__":
                self._packages.add(module)
        self.declarations_of = by_extension[".pxd"]
        # Python prefers a compiled module to a source of the same name.
        self.file_of = self.declarations_of | by_extension[".py"] | by_extension[".pyx"]
        self._index_tops()

    def _index_tops(self) -> None:
        """Any folder that is not a package may be on the search path. What it holds is a *top*.

        A top's first file stands for it wherever the nearest is chosen.
        """
        self._first_file: dict[Module, int] = {}
        # A project's `pkg/plugins/redis.py` is not what others import: it lies within a package.
        self._open_tops: dict[str, Tops] = defaultdict(dict)  # by their first files
        self._enclosed_tops: dict[str, set[Module]] = defaultdict(set)
        self._holders: dict[Module, list[int]] = defaultdict(list)  # the open tops with a module
        self._filtered: dict[Module, list[int]] = {}
        for file, module in self.module_of.items():
            is_enclosed = False
            for depth, name in enumerate(module):
                first = self._first_file.setdefault(top := module[: depth + 1], file)
                if module[:depth] in self._packages:
                    is_enclosed = True
                elif not is_enclosed:
                    insort(self._holders[module[depth:]], first)
                    if first == file:
                        self._open_tops[name][file] = top
                elif top in self._packages:
                    self._enclosed_tops[name].add(top)

    def exists(self, module: Module) -> bool:
        return module in self._first_file

    def place_beside(self, file: int, host: int) -> None:
        """An included file's imports are resolved as those of its host."""
        self._folder[file] = self._folder[host]

    def locate(self, file: int, target: str) -> Located | None:
        """The longest leading part of an import's target that is a module, and the rest."""
        dotted, folder = target.lstrip("."), self._folder[file]
        parts = dotted.split(".") if dotted else []
        if dots := len(target) - len(dotted):
            return self._descend(folder[: len(folder) - dots + 1], parts)
        if not parts:
            return None
        if found := self._from_tops(file, parts):
            return found
        if self._is_implicit_relative(file, parts[0]):
            return self._descend((*folder, parts[0]), parts[1:])
        return None

    def _from_tops(self, file: int, parts: list[str]) -> Located | None:
        name, *rest = parts
        if name not in self._open_tops and name not in self._enclosed_tops:
            return None
        shared, own = self._tops_visible(self._folder[file], name)
        tops = ChainMap(own, shared) if own else shared
        if (
            len(shared) < 2
            and len(tops) == 1
            and (only := next(iter(tops.values()))) in self.file_of
        ):
            return self._descend(only, rest)

        def holds_module(first: int) -> bool:
            return self._descend(tops[first], rest)[0] in self.file_of

        def nearest_of(groups: list[list[int]]) -> list[int]:
            return [self._nearest(file, group) for group in groups if group]

        # A folder that is no package counts only if a module inside it is asked for.
        leads = [tuple(parts[:end]) for end in range(1, len(parts) + 1)] if shared else []
        found = nearest_of([self._holders.get(lead, []) for lead in leads])
        if not all(map(holds_module, found)):
            found = list(filter(holds_module, nearest_of([self._filter_tops(parts)])))
        found += filter(holds_module, own)
        if not found and not rest:
            found = [*own, *nearest_of([self._in_order[name] if shared else []])]
        return self._descend(tops[self._nearest(file, sorted(found))], rest) if found else None

    def _tops_visible(self, folder: Module, name: str) -> tuple[Tops, Tops]:
        """Those that all folders see, and those that only the likes of this one do."""
        if name in sys.stdlib_module_names:  # a project's `tools/logging.py` is not for all
            home = self._home(folder)
            is_enclosed = any(home[:depth] in self._packages for depth in range(len(home)))
            first = None if is_enclosed else self._first_file.get((*home, name))
            return {}, {} if first is None else {first: (*home, name)}
        enclosed = self._enclosed_tops.get(name, ())
        around = [(*folder[:depth], name) for depth in range(len(folder) + 1)] if enclosed else []
        own = {self._first_file[top]: top for top in around if top in enclosed}
        return self._open_tops.get(name, {}), own

    def _filter_tops(self, parts: list[str]) -> list[int]:
        """The open tops in which a target leads to a file, and not to a mere folder."""
        name, *rest = key = tuple(takewhile(self._all_names.__contains__, parts))
        if key not in self._filtered:
            tops = self._open_tops[name].items()
            self._filtered[key] = [f for f, t in tops if self._descend(t, rest)[0] in self.file_of]
        return self._filtered[key]

    @cached_property
    def _all_names(self) -> set[str]:
        return {module[-1] for module in self._first_file}

    @cached_property
    def _in_order(self) -> dict[str, list[int]]:
        return {name: list(tops) for name, tops in self._open_tops.items()}

    def _home(self, folder: Module) -> Module:
        """The folder that is on the search path when a file in this one runs."""
        while folder in self._packages:
            folder = folder[:-1]
        return folder

    def _is_implicit_relative(self, file: int, name: str) -> bool:
        """Python 2 looks beside the importing file, and so does a script in a plain folder."""
        folder = self._folder[file]
        if self.file_of.get((*folder, name), file) == file or name in sys.stdlib_module_names:
            return False
        return folder not in self._packages or self._home(folder) not in self._modern_homes

    @cached_property
    def _modern_homes(self) -> set[Module]:
        return {
            self._home(self._folder[file])
            for file, source in self._sources.items()
            if any(name.startswith(_SIGNS_OF_ABSOLUTE_IMPORTS) for name in source.facts.imports)
        }

    def _descend(self, module: Module, parts: list[str]) -> Located:
        for depth, part in enumerate(parts):
            if (inner := (*module, part)) not in self._first_file:
                return module, parts[depth:]
            module = inner
        return module, []
