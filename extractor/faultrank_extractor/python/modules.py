"""Which file an import means. No search path is known, so the folders decide."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

Module = tuple[str, ...]  # its folders and name, from the project's root


class Modules:
    def __init__(
        self, paths: dict[int, str], root_name: str, nearest: Callable[[int, Iterable[int]], int]
    ) -> None:
        self._nearest = nearest
        self._folder: dict[int, Module] = {}
        self.module_of: dict[int, Module] = {}
        self._packages: set[Module] = set()
        for file, path in paths.items():
            *folder, name = root_name, *path.rpartition(".")[0].split("/")
            self._folder[file] = tuple(folder)
            self.module_of[file] = tuple(folder) if name == "__init__" else (*folder, name)
            if name == "__init__":
                self._packages.add(tuple(folder))
        self.file_of = {module: file for file, module in self.module_of.items()}

        # Any folder that is not inside a package may be on the search path.
        self._known = set(self.file_of)
        self._tops: dict[str, dict[Module, int]] = defaultdict(dict)
        for file, module in self.module_of.items():
            for depth in range(len(module)):
                self._known.add(module[: depth + 1])
                if module[:depth] not in self._packages:
                    self._tops[module[depth]].setdefault(module[: depth + 1], file)

    def exists(self, module: Module) -> bool:
        return module in self._known

    def locate(self, file: int, target: str) -> tuple[Module, list[str]] | None:
        """The longest leading part of an import's target that is a module, and the rest."""
        dotted = target.lstrip(".")
        parts = dotted.split(".") if dotted else []
        if dots := len(target) - len(dotted):
            folder = self._folder[file]
            return self._descend(folder[: len(folder) - dots + 1], parts)
        tops = self._tops.get(parts[0], {}) if parts else {}
        if len(tops) == 1 and (only := next(iter(tops))) in self.file_of:
            return self._descend(only, parts[1:])
        found = {home: self._descend(top, parts[1:]) for top, home in tops.items()}
        # A folder that is no package counts only if a module inside it is asked for.
        real = [home for home in found if found[home][0] in self.file_of or len(parts) == 1]
        if real:
            return found[self._nearest(file, real)]
        sibling = (*self._folder[file], *parts[:1])
        is_implicit = sibling in self.file_of and parts[0] not in sys.stdlib_module_names
        if is_implicit and self.file_of[sibling] != file:  # Python 2's implicit relative import
            return self._descend(sibling, parts[1:])
        return None

    def _descend(self, module: Module, parts: list[str]) -> tuple[Module, list[str]]:
        while parts and (*module, parts[0]) in self._known:
            module, parts = (*module, parts[0]), parts[1:]
        return module, parts
