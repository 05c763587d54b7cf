"""Python's name lookup, through scopes, imports, re-exports and bases."""

import sys
from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter

from msgspec import Struct

from faultrank_extractor.languages.linker import LinkedClass
from faultrank_extractor.languages.python.modules import Module, Modules
from faultrank_extractor.model.facts import Alias
from faultrank_extractor.model.limits import MAX_NESTING
from faultrank_extractor.model.units import UnitTable

Meaning = LinkedClass | Module
_MAX_ALIAS_CHAIN = 50
_unit = attrgetter("unit")


class Binding(Struct, eq=False):
    """All that one scope binds one name to."""

    classes: list[LinkedClass] = []
    aliases: list[Alias] = []
    is_followed: bool = False
    meaning: Meaning | None = None  # of the aliases, once they are followed


class Names:
    """Where a scope binds a name more than once, the nearest class above its mention wins, then
    the last import or alias, then the first class below."""

    def __init__(self, units: UnitTable, modules: Modules) -> None:
        self._units, self._modules = units, modules
        self._file_of, self._parent_of = units.file.data, units.parent.data
        self.class_at: dict[int, LinkedClass] = {}
        # By the unit of a scope, and then by name.
        self.bound: dict[int, dict[str, Binding]] = defaultdict(lambda: defaultdict(Binding))
        self._starred: dict[int, list[int]] = {}
        self._exports: dict[int, frozenset[str]] = {}
        self._depth = 0

    def walk(self, unit: int, name: str) -> list[Meaning]:
        """What each leading part of a dotted name means in a class or function."""
        first, _, rest = name.partition(".")
        # A class's body runs before its own name is bound.
        found = self._look_up(unit, first, unit - (unit in self.class_at), True)
        if not found:
            outer = self._parent_of[unit]
            if outer in self.class_at and first not in self.bound.get(unit, ()):
                found = self._binding(outer, first, unit, False)  # a signature sees the class body
        if rest:
            return self._attributes(found, rest.split("."))
        return [found] if found else []

    def base(self, linked: LinkedClass, name: str) -> Meaning | None:
        """In `class Error(Error)` the base is what the name meant before."""
        first, *rest = name.split(".")
        found = self._look_up(self._parent_of[linked.unit], first, linked.unit - 1, False)
        return self._last(found, rest)

    def final(self, scope: int, name: str) -> Meaning | None:
        """What a name means once a scope has run."""
        return self._binding(scope, name, sys.maxsize, True)

    def _look_up(self, unit: int, name: str, above: int, looks_ahead: bool) -> Meaning | None:
        """A unit does not see into the class bodies around it."""
        scope = unit
        while (outer := self._parent_of[scope]) != scope:
            is_class = scope in self.class_at
            if (
                scope in self.bound
                and name in self.bound[scope]
                and (scope == unit or not is_class)
            ):
                found = self._binding(scope, name, above, looks_ahead)
                if found or not is_class:
                    return found
            looks_ahead |= not is_class  # a function runs after the code around it
            scope = outer
        return self._binding(scope, name, above, looks_ahead)

    def _binding(self, scope: int, name: str, above: int, looks_ahead: bool) -> Meaning | None:
        """`above` is the last unit that counts as above the mention."""
        names = self.bound.get(scope)
        if not names or not (name in names or "*" in names):
            return None
        binding = names[name]
        if binding.classes and binding.classes[0].unit <= above:
            return binding.classes[bisect_right(binding.classes, above, key=_unit) - 1]
        if not binding.is_followed and self._depth < _MAX_ALIAS_CHAIN:
            binding.is_followed = True  # ends a cycle of imports
            self._depth += 1
            binding.meaning = self._follow_last(scope, name, binding.aliases)
            self._depth -= 1
        return binding.meaning or (binding.classes[0] if looks_ahead and binding.classes else None)

    def _follow_last(self, scope: int, name: str, aliases: list[Alias]) -> Meaning | None:
        for alias in reversed(aliases):
            if alias.target and (found := self._follow(scope, alias)):
                return found
        if not aliases and "*" in self.bound[scope]:
            for file in self._files_starred(scope):
                module = self._modules.module_of[file]
                if self._is_exported(file, name) and (found := self._in_module(module, name)):
                    return found
        return None

    def _files_starred(self, scope: int) -> list[int]:
        """Those of a scope's `import *`, last first."""
        if scope not in self._starred:
            self._starred[scope] = []
            found = (self._follow(scope, star) for star in reversed(self.bound[scope]["*"].aliases))
            files = (self._modules.file_of.get(m) for m in found if isinstance(m, tuple))
            self._starred[scope] = [file for file in dict.fromkeys(files) if file is not None]
        return self._starred[scope]

    def _is_exported(self, file: int, name: str) -> bool:
        listed = self._units.files[file].facts.exports
        if listed is None:
            return not name.startswith("_")
        if file not in self._exports:
            self._exports[file] = frozenset(listed)
        return name in self._exports[file]

    def _follow(self, scope: int, alias: Alias) -> Meaning | None:
        if not alias.is_import:
            first, *rest = alias.target.split(".")
            above = self._units.tops[self._file_of[scope]] + alias.scope
            return self._last(self._look_up(scope, first, above, False), rest)
        start, rest = self._modules.locate(self._file_of[scope], alias.target) or (None, [])
        if start and not rest and alias.name != "*":
            # `from shapes import Circle` means the class where shapes/Circle.py exports it there.
            exported = self._in_module(start[:-1], start[-1])
            return exported if isinstance(exported, LinkedClass) else start
        return self._last(start, rest)

    def _last(self, start: Meaning | None, attributes: list[str]) -> Meaning | None:
        if not attributes:
            return start
        path = self._attributes(start, attributes)
        return path[-1] if len(path) > len(attributes) else None

    def _attributes(self, found: Meaning | None, attributes: list[str]) -> list[Meaning]:
        path = []
        for name in attributes:
            if not found:
                break
            path.append(found)
            if isinstance(found, tuple):
                found = self._in_module(found, name)
            else:
                found = self._in_class(found, name)
        return [*path, found] if found else path

    def _in_module(self, module: Module, name: str) -> Meaning | None:
        file = self._modules.file_of.get(module)
        found = None if file is None else self.final(self._units.tops[file], name)
        return found or ((*module, name) if self._modules.exists((*module, name)) else None)

    def _in_class(self, linked: LinkedClass, name: str) -> Meaning | None:
        searched, seen = [linked], {linked}
        for holder in searched:
            if name in self.bound.get(holder.unit, ()):
                return self.final(holder.unit, name)
            for base in holder.bases:
                if len(searched) < MAX_NESTING and base not in seen:
                    searched.append(base)
                    seen.add(base)
        return None
