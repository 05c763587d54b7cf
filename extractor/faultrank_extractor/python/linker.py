"""Resolve Python names to classes, through scopes, imports and re-exports."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from faultrank_extractor.arrays import Ints
from faultrank_extractor.facts import Alias, FunctionFacts
from faultrank_extractor.linking import LinkedClass, Linker
from faultrank_extractor.python.modules import Module, Modules

Meaning = LinkedClass | Module
_MAX_ALIAS_CHAIN = 50


class PythonLinker(Linker):
    def link(self) -> None:
        sources = {file: self.units.files[file] for file in self.files}
        paths = {file: source.path for file, source in sources.items()}
        self._modules = Modules(paths, self.root_name, self.nearest)
        self._file_of, self._parent_of = self.units.file.data, self.units.parent.data
        self._names: dict[int, str] = {}  # by unit
        self._class_at: dict[int, LinkedClass] = {}
        self._bound: dict[tuple[int, str], list[LinkedClass | Alias]] = defaultdict(list)
        self._meanings: dict[tuple[int, str], Meaning | None] = {}
        self._depth = 0
        for file in self.files:
            self._declare(file)
        for file, source in sources.items():
            for written in source.facts.classes:
                self._link_bases(
                    self._class_at[self.units.tops[file] + written.unit], written.bases
                )

    def _declare(self, file: int) -> None:
        facts, top = self.units.files[file].facts, self.units.tops[file]
        names = [(c.unit, c.name) for c in facts.classes]
        for unit, name in sorted(names + [(f.unit, f.name) for f in facts.functions]):
            outer = self._names.get(self._parent_of[top + unit])
            self._names[top + unit] = f"{outer}.{name}" if outer else name
        for written in facts.classes:
            unit = top + written.unit
            methods = written.public_methods, written.other_methods
            linked = self._class_at[unit] = LinkedClass(self._names[unit], unit, *methods)
            self.classes.append(linked)
            self._bound[self._parent_of[unit], written.name].append(linked)
        for alias in facts.aliases:
            self._bound[top + alias.unit, alias.name].append(alias)

    def _link_bases(self, linked: LinkedClass, names: list[str]) -> None:
        outer = self._parent_of[linked.unit]
        for name in names:
            first, *rest = name.split(".")
            # In `class Error(Error)` the base is what the name meant before.
            path = self._walk(self._look_up(outer, first, linked), rest)
            base = path[-1] if len(path) > len(rest) else None
            if not isinstance(base, LinkedClass) or base is linked:
                linked.has_outside_base = True
            elif base not in linked.bases:
                linked.bases.append(base)

    def _look_up(self, unit: int, name: str, unborn: LinkedClass | None = None) -> Meaning | None:
        """A name as seen from a unit, which does not see into the class bodies around it."""
        scope = unit
        while (outer := self._parent_of[scope]) != scope:
            if (scope == unit or scope not in self._class_at) and (scope, name) in self._bound:
                found = self._binding(scope, name, unborn)
                if found or scope not in self._class_at:
                    return found or (self._look_up(outer, name) if unborn else None)
            scope = outer
        return self._binding(scope, name, unborn)

    def _binding(self, scope: int, name: str, unborn: LinkedClass | None = None) -> Meaning | None:
        """What a module, class or function binds a name to."""
        if unborn and unborn in self._bound.get((scope, name), ()):
            return self._find_binding(scope, name, unborn)
        if (scope, name) not in self._meanings and self._depth < _MAX_ALIAS_CHAIN:
            self._meanings[scope, name] = None  # ends a cycle of imports
            self._depth += 1
            self._meanings[scope, name] = self._find_binding(scope, name, None)
            self._depth -= 1
        return self._meanings.get((scope, name))

    def _find_binding(self, scope: int, name: str, unborn: LinkedClass | None) -> Meaning | None:
        for bound in self._bound.get((scope, name), ()):
            if isinstance(bound, Alias):
                if found := self._follow(scope, bound):
                    return found
            elif not unborn or bound.unit < unborn.unit:
                return bound
        if name.startswith("_") or ((scope, name) in self._bound and not unborn):
            return None
        for star in self._bound.get((scope, "*"), ()):
            module = self._follow(scope, star) if isinstance(star, Alias) else None
            if isinstance(module, tuple) and (found := self._attribute(module, name)):
                return found
        return None

    def _follow(self, scope: int, alias: Alias) -> Meaning | None:
        start: Meaning | None
        if alias.is_import:
            start, rest = self._modules.locate(self._file_of[scope], alias.target) or (None, [])
        else:
            first, *rest = alias.target.split(".")
            start = self._look_up(scope, first)
        path = self._walk(start, rest)
        found = path[-1] if len(path) > len(rest) else None
        if alias.is_import and isinstance(found, tuple) and not rest and alias.name != "*":
            # `from shapes import Circle` means the class where shapes/Circle.py exports it there.
            exported = self._attribute(found[:-1], found[-1])
            return exported if isinstance(exported, LinkedClass) else found
        return found

    def _walk(self, start: Meaning | None, attributes: list[str]) -> list[Meaning]:
        path = [start] if start else []
        for attribute in attributes if start else ():
            found = self._attribute(path[-1], attribute)
            if not found:
                break
            path.append(found)
        return path

    def _attribute(self, holder: Meaning, name: str) -> Meaning | None:
        if isinstance(holder, tuple):
            file = self._modules.file_of.get(holder)
            found = None if file is None else self._binding(self.units.tops[file], name)
            return found or ((*holder, name) if self._modules.exists((*holder, name)) else None)
        searched = [holder]
        for linked in searched:
            if (linked.unit, name) in self._bound:
                return self._binding(linked.unit, name)
            searched += [base for base in linked.bases if base not in searched]
        return None

    def class_words(self) -> Iterable[str]:
        words = {linked.name.rpartition(".")[2] for linked in self.classes}
        renamed = [
            (scope, name)
            for (scope, name), bound in self._bound.items()
            if name not in words
            and any(isinstance(b, Alias) and not b.target.endswith(f".{name}") for b in bound)
        ]
        return words | {key[1] for key in renamed if isinstance(self._binding(*key), LinkedClass)}

    def share_lookups(self, stand_in: Ints) -> None:
        """A class's methods all see the same names, unless they bind some of their own."""
        sees_as_siblings = np.isin(self.units.parent, list(self._class_at))
        sees_as_siblings[list(self._class_at)] = False
        sees_as_siblings[list({scope for scope, _ in self._bound})] = False
        methods = np.flatnonzero(sees_as_siblings)
        sibling = np.zeros(len(self.units), dtype=np.int64)
        sibling[self.units.parent[methods]] = methods
        stand_in[methods] = sibling[self.units.parent[methods]]

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        first, *rest = name.split(".")
        path = self._walk(self._look_up(unit, first), rest)
        return [found for found in path if isinstance(found, LinkedClass)]

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        return self._names[unit]

    def imported_files(self, file: int) -> Iterable[int]:
        for target in self.units.files[file].facts.imports:
            located = self._modules.locate(file, target)
            if located and located[0] in self._modules.file_of:
                yield self._modules.file_of[located[0]]
