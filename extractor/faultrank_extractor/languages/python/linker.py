"""Name Python's classes and functions, and link classes to their bases and to what they use."""

from collections.abc import Iterable

import numpy as np

from faultrank_extractor.languages.linker import LinkedClass, Linker
from faultrank_extractor.languages.python.cython_names import Parts, SharedNames
from faultrank_extractor.languages.python.modules import Modules
from faultrank_extractor.languages.python.names import Names
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import CIMPORT, ClassFacts, FunctionFacts


class PythonLinker(Linker):
    def link(self) -> None:
        sources = {file: self.units.files[file] for file in self.files}
        self._modules = Modules(sources, self.root_name, self.nearest)
        self._parts = parts = Parts(sources, self._modules, self.nearest)
        plain = self.units, self._modules
        self._names = SharedNames(*plain, parts) if parts.taken else Names(*plain)
        self._parent_of = self.units.parent.data
        self._renamed: list[tuple[int, str]] = []  # each scope and name that `as` or `=` binds
        declarations = set(self._modules.declarations_of.values())
        headers = declarations.union(*(parts.with_all_taken(file) for file in declarations))
        self._defined: dict[tuple[int, str], LinkedClass] = {}  # by module and name
        for file in sorted(self.files, key=headers.__contains__):
            self._declare(file, file in headers)
        for file, source in sources.items():
            for written in source.facts.classes:
                linked = self._names.class_at[self.units.tops[file] + written.unit]
                self._link_bases(linked, written.bases)

    def _declare(self, file: int, is_header: bool) -> None:
        facts, top = self.units.files[file].facts, self.units.tops[file]
        bound = self._names.bound
        whole = self._parts.wholes.get(file)
        for written in facts.classes:
            unit = top + written.unit
            key = (whole[0], written.name) if whole and self._parent_of[unit] == top else None
            if key and is_header and key in self._defined:
                self._add_declaration(self._defined[key], unit, written)
                continue
            methods = written.public_methods, written.other_methods
            linked = LinkedClass(self._dotted_name(unit, written.name), unit, *methods)
            self.classes.append(linked)
            self._names.class_at[unit] = linked
            bound[self._parent_of[unit]][written.name].classes.append(linked)
            if key and not is_header:
                self._defined[key] = linked
        for alias in facts.aliases:
            bound[top + alias.unit][alias.name].aliases.append(alias)
            if alias.target and not (alias.is_import and alias.target.endswith("." + alias.name)):
                self._renamed.append((top + alias.unit, alias.name))

    def _add_declaration(self, linked: LinkedClass, unit: int, written: ClassFacts) -> None:
        """What a .pxd says of a class belongs to the row of its definition."""
        self._names.class_at[unit] = linked
        linked.parts.append(unit)
        linked.public_methods = linked.public_methods + written.public_methods
        linked.other_methods = linked.other_methods + written.other_methods

    def _dotted_name(self, unit: int, name: str) -> str:
        outer = self._parent_of[unit]
        if outer in self._names.class_at:
            return f"{self._names.class_at[outer].name}.{name}"
        if self._parent_of[outer] == outer:
            return name
        return f"{self._dotted_name(outer, self.units.function_at[outer].name)}.{name}"

    def _link_bases(self, linked: LinkedClass, names: list[str]) -> None:
        for name in names:
            base = self._names.base(linked, name)
            if not isinstance(base, LinkedClass) or base is linked:
                linked.has_outside_base = True
            elif base not in linked.bases:
                linked.bases.append(base)

    def class_words(self) -> Iterable[str]:
        words = {linked.name.rpartition(".")[2] for linked in self.classes}
        for scope, name in self._renamed:
            if name not in words and isinstance(self._names.final(scope, name), LinkedClass):
                words.add(name)
        return words

    def share_lookups(self, stand_in: Ints) -> None:
        """A class's methods all see the same names, unless they bind some of their own."""
        is_class = np.zeros(len(self.units), dtype=np.bool_)
        is_class[list(self._names.class_at)] = True
        sees_as_siblings = is_class[self.units.parent] & ~is_class
        sees_as_siblings[list(self._names.bound)] = False
        methods = np.flatnonzero(sees_as_siblings)
        sibling = np.zeros(len(self.units), dtype=np.int64)
        sibling[self.units.parent[methods]] = methods
        stand_in[methods] = sibling[self.units.parent[methods]]

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        return [found for found in self._names.walk(unit, name) if isinstance(found, LinkedClass)]

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        return self._dotted_name(unit, function.name)

    def imported_files(self, file: int) -> Iterable[int]:
        modules = self._modules
        yield from self._parts.taken.get(file, ())
        for target in self.units.files[file].facts.imports:
            located = modules.locate(file, target.removeprefix(CIMPORT))
            if located and (imported := modules.file_of.get(located[0])) is not None:
                is_cimport = target.startswith(CIMPORT)
                yield modules.declarations_of.get(located[0], imported) if is_cimport else imported


LINKER = PythonLinker
