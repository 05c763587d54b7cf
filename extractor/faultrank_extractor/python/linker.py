"""Name Python's classes and functions, and link classes to their bases and to what they use."""

from collections.abc import Iterable

import numpy as np

from faultrank_extractor.arrays import Ints
from faultrank_extractor.facts import FunctionFacts
from faultrank_extractor.linking import LinkedClass, Linker
from faultrank_extractor.python.modules import Modules
from faultrank_extractor.python.names import Names


class PythonLinker(Linker):
    def link(self) -> None:
        sources = {file: self.units.files[file] for file in self.files}
        self._modules = Modules(sources, self.root_name, self.nearest)
        self._names = Names(self.units, self._modules)
        self._parent_of = self.units.parent.data
        self._dotted_names: dict[int, str] = {}  # by unit
        for file in self.files:
            self._declare(file)
        for file, source in sources.items():
            for written in source.facts.classes:
                linked = self._names.class_at[self.units.tops[file] + written.unit]
                self._link_bases(linked, written.bases)

    def _declare(self, file: int) -> None:
        facts, top = self.units.files[file].facts, self.units.tops[file]
        names = [(c.unit, c.name) for c in facts.classes]
        for unit, name in sorted(names + [(f.unit, f.name) for f in facts.functions]):
            outer = self._dotted_names.get(self._parent_of[top + unit])
            self._dotted_names[top + unit] = f"{outer}.{name}" if outer else name
        for written in facts.classes:
            unit = top + written.unit
            methods = written.public_methods, written.other_methods
            linked = LinkedClass(self._dotted_names[unit], unit, *methods)
            self.classes.append(linked)
            self._names.class_at[unit] = linked
            self._names.classes[self._parent_of[unit], written.name].append(linked)
        for alias in facts.aliases:
            self._names.aliases[top + alias.unit, alias.name].append(alias)

    def _link_bases(self, linked: LinkedClass, names: list[str]) -> None:
        found = [self._names.base(linked, name) for name in names]
        inside = [base for base in found if isinstance(base, LinkedClass) and base is not linked]
        linked.bases = list(dict.fromkeys(inside))
        linked.has_outside_base = len(inside) < len(found)

    def class_words(self) -> Iterable[str]:
        words = {linked.name.rpartition(".")[2] for linked in self.classes}
        renamed = [
            (scope, name)
            for (scope, name), aliases in self._names.aliases.items()
            if name not in words
            and any(
                a.target and not (a.is_import and a.target.endswith(f".{name}")) for a in aliases
            )
        ]
        return words | {k[1] for k in renamed if isinstance(self._names.final(*k), LinkedClass)}

    def share_lookups(self, stand_in: Ints) -> None:
        """A class's methods all see the same names, unless they bind some of their own."""
        names = self._names
        sees_as_siblings = np.isin(self.units.parent, list(names.class_at))
        sees_as_siblings[list(names.class_at)] = False
        sees_as_siblings[list({scope for scope, _ in (*names.classes, *names.aliases)})] = False
        methods = np.flatnonzero(sees_as_siblings)
        sibling = np.zeros(len(self.units), dtype=np.int64)
        sibling[self.units.parent[methods]] = methods
        stand_in[methods] = sibling[self.units.parent[methods]]

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        return [found for found in self._names.walk(unit, name) if isinstance(found, LinkedClass)]

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        return self._dotted_names[unit]

    def imported_files(self, file: int) -> Iterable[int]:
        for target in self.units.files[file].facts.imports:
            located = self._modules.locate(file, target)
            if located and located[0] in self._modules.file_of:
                yield self._modules.file_of[located[0]]
