"""Which file an import means. No search path is known, so the folders decide."""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from faultrank_extractor.model.units import SourceFile

Module = tuple[str, ...]  # its folders and name, from the project's root
# Code that imports one of these does not rely on Python 2's implicit relative imports.
_SIGNS_OF_ABSOLUTE_IMPORTS = (
    *(".", "__future__.absolute_import", "__future__.annotations", "six."),
    *("typing", "asyncio", "dataclasses", "pathlib", "collections.abc", "urllib.parse"),
)


class Modules:
    def __init__(
        self,
        sources: dict[int, SourceFile],
        root_name: str,
        nearest: Callable[[int, list[int]], int],
    ) -> None:
        self._sources, self._nearest = sources, nearest
        self._folder: dict[int, Module] = {}
        self.module_of: dict[int, Module] = {}
        self._packages: set[Module] = set()
        for file, source in sources.items():
            *folder, name = root_name, *source.path.rpartition(".")[0].split("/")
            self._folder[file] = tuple(folder)
            self.module_of[file] = tuple(folder) if name == "__init__" else (*folder, name)
            if name == "__init__":
                self._packages.add(tuple(folder))
        self.file_of = {module: file for file, module in self.module_of.items()}

        # Any folder that is not a package may be on the search path.
        self._known = set(self.file_of)
        self._tops: dict[str, dict[Module, int]] = defaultdict(dict)
        for file, module in self.module_of.items():
            for depth in range(len(module)):
                self._known.add(module[: depth + 1])
                if module[:depth] not in self._packages:
                    self._tops[module[depth]].setdefault(module[: depth + 1], file)
        self._visible: dict[tuple[Module, str], dict[Module, int]] = {}

    def exists(self, module: Module) -> bool:
        return module in self._known

    def locate(self, file: int, target: str) -> tuple[Module, list[str]] | None:
        """The longest leading part of an import's target that is a module, and the rest."""
        dotted, folder = target.lstrip("."), self._folder[file]
        parts = dotted.split(".") if dotted else []
        if dots := len(target) - len(dotted):
            return self._descend(folder[: len(folder) - dots + 1], parts)
        if not parts:
            return None
        tops = self._tops_visible(folder, parts[0]) if parts[0] in self._tops else {}
        if len(tops) == 1 and (only := next(iter(tops))) in self.file_of:
            return self._descend(only, parts[1:])
        found = {home: self._descend(top, parts[1:]) for top, home in tops.items()}
        # A folder that is no package counts only if a module inside it is asked for.
        real = [home for home in found if found[home][0] in self.file_of]
        if homes := real or (list(found) if len(parts) == 1 else []):
            return found[self._nearest(file, homes)]
        if self._is_implicit_relative(file, parts[0]):
            return self._descend((*folder, parts[0]), parts[1:])
        return None

    def _tops_visible(self, folder: Module, name: str) -> dict[Module, int]:
        if (folder, name) not in self._visible:
            tops = self._tops[name].items()
            self._visible[folder, name] = {t: file for t, file in tops if self._sees(folder, t)}
        return self._visible[folder, name]

    def _sees(self, folder: Module, top: Module) -> bool:
        """A project's `tools/logging.py` or `pkg/plugins/redis.py` is not what others import."""
        place = top[:-1]
        is_in_package = any(place[:depth] in self._packages for depth in range(len(place)))
        if top[-1] in sys.stdlib_module_names:
            return not is_in_package and self._home(folder) == place
        return not is_in_package or (top in self._packages and folder[: len(place)] == place)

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

    def _descend(self, module: Module, parts: list[str]) -> tuple[Module, list[str]]:
        for depth, part in enumerate(parts):
            if (inner := (*module, part)) not in self._known:
                return module, parts[depth:]
            module = inner
        return module, []
