"""Which file an import means. No search path is known, so the folders decide."""

import posixpath
import re
import sys
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from faultrank_extractor.model.units import SourceFile

Module = tuple[str, ...]  # its folders and name, from the project's root
Located = tuple[Module, list[str]]
Tops = dict[int, Module]
Nearest = Callable[[int, list[int]], int]
_TEMPLATE = re.compile(r"\.(?:in|templ|template|tmpl|tp|tpl)$")  # `a.templ.pyx` builds `a.pyx`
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
            is_cython = (extension := extension.lower()) in (".pxd", ".pyx")
            *folder, name = root_name, *(_TEMPLATE.sub("", stem) if is_cython else stem).split("/")
            self._folder[file] = tuple(folder)
            if extension in _NOT_MODULES:
                continue
            module = self.module_of[file] = tuple(folder) if name == "__init__" else (*folder, name)
            by_extension[extension if is_cython else ".py"][module] = file
            if name == "__init__":
                self._packages.add(module)
        self.declarations_of = by_extension[".pxd"]
        # Python prefers a compiled module to a source of the same name.
        self.file_of = self.declarations_of | by_extension[".py"] | by_extension[".pyx"]
        self._index_tops()
        self._unrivalled: dict[Module, dict[int, Located]] = {}  # the same from every file
        self._filtered: dict[Module, list[int]] = {}

    def _index_tops(self) -> None:
        """Any folder that is not a package may be on the search path. What it holds is a *top*.

        A top's first file stands for it wherever the nearest is chosen.
        """
        self._first_file: dict[Module, int] = {}
        # A project's `pkg/plugins/redis.py` is not what others import: it lies within a package.
        self._open_tops: dict[str, Tops] = defaultdict(dict)  # by their first files
        self._enclosed_tops: dict[str, set[Module]] = defaultdict(set)
        self._holders: dict[Module, list[int]] = defaultdict(list)  # the open tops with a module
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
        if len(shared) + len(own) == 1:
            [only] = (shared or own).values()
            if only in self.file_of:
                return self._descend(only, rest)
        # A folder that is no package counts only if a module inside it is asked for.
        found = self._among_open_tops(file, parts) if shared else {}
        for first, top in own.items():
            if (located := self._descend(top, rest))[0] in self.file_of:
                found = found | {first: located}
        if not found and not rest:
            firsts = [self._nearest(file, self._in_order[name])] if shared else []
            found = {first: (own.get(first) or shared[first], []) for first in (*firsts, *own)}
        return found[self._nearest(file, sorted(found))] if found else None

    def _among_open_tops(self, file: int, parts: list[str]) -> dict[int, Located]:
        """Where a target leads to a file, in a few tops among which the nearest must be."""
        if (target := tuple(parts)) in self._unrivalled:
            return self._unrivalled[target]
        tops, rest = self._open_tops[parts[0]], parts[1:]
        groups = list(filter(None, map(self._holders.get, _leads(parts))))
        nearest = {self._nearest(file, group) for group in groups}
        found = {first: self._descend(tops[first], rest) for first in nearest}
        if all(module in self.file_of for module, _ in found.values()):
            if all(len(group) == 1 for group in groups):
                self._unrivalled[target] = found
            return found
        if not (others := self._filter_tops(parts)):
            return {}
        first = self._nearest(file, others)
        return {first: self._descend(tops[first], rest)}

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
        name, *rest = key = max(filter(self._all_leads.__contains__, _leads(parts)), key=len)
        if key not in self._filtered:
            tops = self._open_tops[name].items()
            self._filtered[key] = [f for f, t in tops if self._descend(t, rest)[0] in self.file_of]
        return self._filtered[key]

    @cached_property
    def _all_leads(self) -> set[Module]:
        return {lead for module in self._holders for lead in _leads(module)}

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


def _leads(parts: Sequence[str]) -> list[Module]:
    return [tuple(parts[:end]) for end in range(1, len(parts) + 1)]
