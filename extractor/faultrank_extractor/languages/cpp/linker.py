"""Join C++ classes to their namespaces, out-of-line methods, specialisations and bases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from faultrank_extractor.languages.cpp.includes import Includes, Namesakes
from faultrank_extractor.languages.cpp.macros import Macros
from faultrank_extractor.languages.cpp.names import Names, Node
from faultrank_extractor.languages.cpp.standard import STANDARD_FALSE_CALLS
from faultrank_extractor.languages.linker import LinkedClass, Linker
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import Alias, ClassFacts, FunctionFacts
from faultrank_extractor.model.limits import MAX_NESTING

_SOURCE_EXTENSIONS = (".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cu")


class CppLinker(Linker):
    def link(self) -> None:
        self._sources = {file: self.units.files[file] for file in self.files}
        self._file_of, self._parent_of = self.units.file.data, self.units.parent.data
        self._macros = Macros({file: s.facts.macros for file, s in self._sources.items()})
        self._includes = Includes(self._sources, self.nearest)
        self._source_files = {
            file
            for file, source in self._sources.items()
            if source.path.lower().endswith(_SOURCE_EXTENSIONS) and not source.facts.module
        }
        self._names = Names(self._includes, self._macros, self._source_files, self.nearest)
        self._scopes = {file: self._open_scopes(file) for file in self.files}
        self._nodes: dict[int, Node] = {}  # by unit: of classes, and of functions that hold some
        self._heads: list[tuple[Node, int, ClassFacts]] = []
        self._aliases: list[tuple[str, Node]] = []
        self._lookups: dict[tuple[int, int, str], tuple[Node, list[int]]] = {}
        self._endings: dict[str, tuple[dict[int, Node], Namesakes]] = {}

        # What needs no lookup is declared first, so that the rest can be looked up.
        waiting = [entry for file in self.files for entry in self._declare_plain(file)]
        for file in self.files:
            for alias in self._sources[file].facts.aliases:
                if alias.name == "*":
                    self._names.use_namespace(file, self._scopes[file][alias.scope], alias.target)
        waiting.sort(key=lambda entry: (entry[0] in self._source_files, entry[0], entry[1].unit))
        for file, declared in waiting:
            self._declare(file, declared)
        self._link_bases()
        for file in self.files:
            self._link_methods(file)

    def _open_scopes(self, file: int) -> list[Node]:
        # For each scope, the namespaces open in it, innermost last.
        stacks = [[self._names.root]]
        for scope in self._sources[file].facts.scopes[1:]:
            stack = stacks[scope.parent]
            if not scope.is_macro:
                stack = [*stack, self._names.namespace(stack[-1], scope.name, scope.is_inline)]
            else:
                for name, is_inline in self._macros.steps(scope.name):
                    if name is None:
                        stack = stack[:-1] or stack
                    elif len(stack) <= MAX_NESTING:
                        stack = [*stack, self._names.namespace(stack[-1], name, is_inline)]
            stacks.append(stack)
        return [stack[-1] for stack in stacks]

    def _declare_plain(self, file: int) -> Iterator[tuple[int, ClassFacts | Alias]]:
        """Declare what can be placed as it is written, and yield the rest."""
        facts, top = self._sources[file].facts, self.units.tops[file]
        for written in facts.classes:
            outer = self._parent_of[top + written.unit]
            is_plain = "::" not in written.name and not written.is_specialisation
            if is_plain and (outer == top or outer in self._nodes):
                self._declare(file, written)
            else:
                yield file, written
        for alias in facts.aliases:
            if alias.unit and top + alias.unit not in self._nodes:
                yield file, alias
            elif alias.name != "*":
                self._declare(file, alias)

    def _declare(self, file: int, declared: ClassFacts | Alias) -> None:
        unit = self.units.tops[file] + declared.unit
        if isinstance(declared, Alias):
            where = self._holder(unit, declared.scope)
            alias = Node(where.qualify(declared.name), where, file, target=declared.target)
            if alias.name == declared.target.removeprefix("::"):
                return  # a module exports what it included: namespace io { using io::File; }
            alias.is_local = where.linked is None
            self._aliases.append((declared.name, where.add(declared.name, alias)))
            return
        node = self._class_node(file, self._holder(self._parent_of[unit], declared.scope), declared)
        if node.linked:
            node.linked.parts.append(unit)
        else:
            node.linked = LinkedClass(node.name, unit, [], [])
            self.classes.append(node.linked)
        node.linked.public_methods += declared.public_methods
        node.linked.other_methods += declared.other_methods
        self._nodes[unit] = node
        self._heads.append((node, file, declared))

    def _class_node(self, file: int, where: Node, written: ClassFacts) -> Node:
        """A new node, or that of the template which this specialises."""
        qualifier, _, name = written.name.rpartition("::")
        if qualifier:
            outer = self._names.find(file, where, qualifier)
            where = outer or self._names.namespace(where, qualifier, False)
        if written.is_specialisation:
            template = self._names.member(file, where, name)
            if template and template.linked:
                return template
        node = Node(where.qualify(name), where, file)
        scopes = self._sources[file].facts.scopes
        node.is_local = written.scope > 0 and not scopes[written.scope].name
        return where.add(name, node)

    def _holder(self, unit: int, scope: int) -> Node:
        """The node whose members are what is declared directly in a unit."""
        if unit not in self._nodes:
            function = self.units.function_at.get(unit) if self._parent_of[unit] != unit else None
            if not function:
                return self._scopes[self._file_of[unit]][scope]
            name = self.function_name(unit, function)
            self._nodes[unit] = Node(name, self._around(unit, function), self._file_of[unit])
        return self._nodes[unit]

    def _around(self, unit: int, function: FunctionFacts) -> Node:
        """The class or namespace that a function belongs to, as far as it is known."""
        file = self._file_of[unit]
        if function.qualifier:
            return self._qualified(file, function.scope, function.qualifier)
        return self._nodes.get(self._parent_of[unit]) or self._scopes[file][function.scope]

    def _qualified(self, file: int, scope: int, qualifier: str) -> Node:
        where = self._scopes[file][scope]
        found = self._names.find(file, where, qualifier)
        if found and found.target is None:
            return found
        # A file meant for the middle of another does not show the namespace that it will be in.
        fitting, files = self._ending_with(qualifier)
        if fitting:
            related = {*files.included_by(file), *(fitting.keys() & self._includes.reaching(file))}
            if related:
                return fitting[self.nearest(file, sorted(related))]
        return Node(where.qualify(qualifier.removeprefix("::")), where)

    def _ending_with(self, qualifier: str) -> tuple[dict[int, Node], Namesakes]:
        """The classes whose names end so, by file."""
        if qualifier not in self._endings:
            nodes = self._by_word.get(qualifier.rpartition(":")[2], [])
            fitting = {n.file: n for n in nodes if f"::{n.name}".endswith(f"::{qualifier}")}
            self._endings[qualifier] = fitting, Namesakes(fitting, self._includes)
        return self._endings[qualifier]

    @cached_property
    def _by_word(self) -> dict[str, list[Node]]:
        by_word = defaultdict(list)
        for node, _, _ in self._heads:
            by_word[node.name.rpartition(":")[2]].append(node)
        return by_word

    def _link_bases(self) -> None:
        for node, file, written in self._heads:
            assert node.linked
            for name in written.bases:
                base = self._names.find(file, node, name)
                if base and base.target is not None and not _is_template_parameter(base):
                    base = self._names.find(file, node.parent or node, name)
                if not (base and base.linked):
                    node.linked.has_outside_base = True
                elif base is not node and base not in node.opened:
                    self._names.open(node, base)
                    node.linked.bases.append(base.linked)

    def _link_methods(self, file: int) -> None:
        facts, top = self._sources[file].facts, self.units.tops[file]
        groups: dict[tuple[int, str], list[FunctionFacts]] = defaultdict(list)
        for function in facts.functions:
            if function.qualifier:
                groups[function.scope, function.qualifier].append(function)
        for (scope, qualifier), functions in groups.items():
            owner = self._qualified(file, scope, qualifier)
            units = [top + function.unit for function in functions]
            self._lookups[file, scope, qualifier] = owner, units
            if owner.linked:
                owner.linked.parts += units
                _add_undeclared(owner.linked, functions)
        for scope, qualifier, name in facts.defaulted:
            if linked := self._qualified(file, scope, qualifier).linked:
                methods = (
                    linked.public_methods if name in linked.public_methods else linked.other_methods
                )
                if name in methods:
                    methods.remove(name)

    def class_words(self) -> Iterable[str]:
        aliases = (name for name, alias in self._aliases if self._names.follow(alias).linked)
        return {*aliases, *(linked.name.rpartition(":")[2] for linked in self.classes)}

    def false_calls(self) -> Iterable[str]:
        """Macros, and casts such as `Real(count)`, unless a function has the same name."""
        words = {name for source in self._sources.values() for name in source.facts.function_macros}
        words |= {name for name, alias in self._aliases if alias.is_local and not alias.target}
        return STANDARD_FALSE_CALLS | (words - {function.name for function in self.units.functions})

    def share_lookups(self, stand_in: Ints) -> None:
        units = [unit for _, group in self._lookups.values() for unit in group]
        stand_in[units] = [group[0] for _, group in self._lookups.values() for _ in group]
        methods = [
            self.units.tops[file] + function.unit
            for file, source in self._sources.items()
            for function in source.facts.functions
            if function.is_method
        ]
        stand_in[methods] = self.units.parent[methods]
        stand_in[list(self._nodes)] = list(self._nodes)

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        where = self._nodes.get(unit) or self._place(unit, self.units.function_at[unit])
        path = self._names.walk(self._file_of[unit], where, name)[0]
        return [node.linked for node in path if node.linked]

    def _place(self, unit: int, function: FunctionFacts) -> Node:
        known = self._lookups.get((self._file_of[unit], function.scope, function.qualifier))
        return known[0] if known else self._around(unit, function)

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        place = self._place(unit, function)
        while place.linked and place.parent and not (function.is_method or function.qualifier):
            place = place.parent  # a friend belongs to the namespace
        return place.qualify(function.name)

    def imported_files(self, file: int) -> Iterable[int]:
        return self._includes.direct(file)


def _is_template_parameter(alias: Node) -> bool:
    return alias.target == ""


def _add_undeclared(linked: LinkedClass, definitions: list[FunctionFacts]) -> None:
    """Count the methods that the class's body lacks: specialisations, and what a macro declared."""
    declared = {*linked.public_methods, *linked.other_methods}
    for function in definitions:
        # A conversion operator's type may be spelt differently outside the class.
        is_new = function.name not in declared and not function.name.startswith("operator ")
        if is_new or function.is_specialisation:
            is_hidden = function.name in linked.other_methods
            (linked.other_methods if is_hidden else linked.public_methods).append(function.name)


LINKER = CppLinker
