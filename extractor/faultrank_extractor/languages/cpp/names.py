"""C++ name lookup, through namespaces, classes, bases, aliases and `using` directives."""

from collections import defaultdict
from collections.abc import Callable

from msgspec import Struct

from faultrank_extractor.languages.cpp.includes import Includes, Namesakes
from faultrank_extractor.languages.cpp.macros import Macros
from faultrank_extractor.languages.linker import LinkedClass
from faultrank_extractor.model.limits import MAX_NESTING

EVERYWHERE = -1  # the file of a namespace
_MAX_ALIAS_CHAIN = 50

# Unrelated files may declare the same name, so each name's meanings are kept by file.
Members = dict[str, dict[int, "Node"]]


class Node(Struct, eq=False):
    """A namespace, a class, an alias, or a function that has local classes."""

    name: str  # qualified
    parent: "Node | None"
    file: int = EVERYWHERE
    members: Members = {}
    opened: list["Node"] = []  # inline namespaces, or bases
    linked: LinkedClass | None = None
    target: str | None = None  # of an alias
    is_local: bool = False  # to a source file, which no other source file sees

    def qualify(self, name: str) -> str:
        return f"{self.name}::{name}" if self.name else name

    def add(self, name: str, member: "Node") -> "Node":
        return self.members.setdefault(name, {}).setdefault(member.file, member)


class Names:
    def __init__(
        self,
        includes: Includes,
        macros: Macros,
        source_files: set[int],
        nearest: Callable[[int, list[int]], int],
    ) -> None:
        self.root = Node("", None)
        self._includes, self._macros, self._nearest = includes, macros, nearest
        self._source_files = source_files
        self._used_by_file: dict[int, list[Node]] = defaultdict(list)
        # The namespaces that each file uses through its headers, as the keys of an ordered dict.
        self._used_by_headers: dict[int, dict[Node, None]] = defaultdict(dict)
        self._to_spread: list[tuple[int, Node]] = []  # headers' directives not yet in the above
        self._choices: dict[tuple[int, int, bool], tuple[Namesakes, bool]] = {}
        self._following: list[Node] = []
        self._followed: dict[Node, Node] = {}
        self._around: dict[Node, list[Members]] = {}

    def namespace(self, outer: Node, name: str, is_inline: bool) -> Node:
        """Open a namespace. An anonymous one is its parent."""
        for part in filter(None, self._macros.namespace_name(name).split("::")):
            inner = outer.add(part, Node(outer.qualify(part), outer))
            if is_inline and inner not in outer.opened:
                self.open(outer, inner)
            outer = inner
        return outer

    def open(self, scope: Node, other: Node) -> None:
        """Make the members of a base or of an inline namespace visible in a scope."""
        scope.opened.append(other)
        self._around.clear()

    def use_namespace(self, file: int, where: Node, name: str) -> None:
        if used := self.find(file, where, name):
            self._used_by_file[file].append(used)
            if file not in self._source_files:
                self._to_spread.append((file, used))

    def find(self, file: int, where: Node, name: str) -> Node | None:
        path, is_whole = self.walk(file, where, name)
        return path[-1] if is_whole else None

    def member(self, file: int, scope: Node, name: str) -> Node | None:
        return self._first(file, self._tables_in(scope), name)

    def walk(self, file: int, where: Node, name: str) -> tuple[list[Node], bool]:
        """What each leading part of a qualified name means, and whether all parts were found."""
        first, *rest = name.split("::")
        node = self._look_up(file, where, first) if first else self.root
        if node and first and not rest:  # most are bare
            return [node], True
        if node is None and first in self._macros:
            expanded = "::".join([self._macros.meaning(file, first), *rest])
            if expanded.partition("::")[0] not in self._macros:
                return self.walk(file, where, expanded)
        path = []
        for part in rest:
            if node is None:
                break
            path.append(node)
            node = self.member(file, node, part)
        return ([*path, node], True) if node and name else (path, False)

    def _tables_in(self, scope: Node) -> list[Members]:
        """Where a qualified name is sought: in a scope, its bases and its inline namespaces."""
        searched, seen = [scope], {scope}
        for holder in searched:
            for opened in holder.opened:
                if len(searched) < MAX_NESTING and opened not in seen:
                    searched.append(opened)
                    seen.add(opened)
        return [holder.members for holder in searched]

    def _tables_around(self, scope: Node, depth: int = 0) -> list[Members]:
        """Where a bare name is sought, from the inside out."""
        if scope not in self._around:
            parent = scope.parent if depth < MAX_NESTING else None
            outer = self._tables_around(parent, depth + 1) if parent else []
            self._around[scope] = self._tables_in(scope) + outer
        return self._around[scope]

    def _look_up(self, file: int, where: Node, name: str) -> Node | None:
        if found := self._first(file, self._around.get(where) or self._tables_around(where), name):
            return found
        self._spread_directives()
        for used in *self._used_by_file.get(file, ()), *self._used_by_headers.get(file, ()):
            if found := self.member(file, used, name):
                return found
        return None

    def _spread_directives(self) -> None:
        """Hand each header's `using namespace` on to all that includes it."""
        while self._to_spread:
            file, used = self._to_spread.pop()
            for includer in self._includes.includers[file]:
                if used not in self._used_by_headers[includer]:
                    self._used_by_headers[includer][used] = None
                    self._to_spread.append((includer, used))

    def _first(self, file: int, tables: list[Members], name: str) -> Node | None:
        for members in tables:
            if name in members and (found := self._choose(file, members[name])):
                return found if found.target is None else self.follow(found)
        return None

    def _choose(self, file: int, meanings: dict[int, Node]) -> Node | None:
        """Of the declarations of one name in one scope, that which a file sees."""
        if file in meanings:
            return meanings[file]
        if len(meanings) == 1:
            (only,) = meanings.values()
            return only if self._is_visible(file, only) else None
        if nearby := self._includes.nearby(file, meanings):
            return meanings[self._nearest(file, sorted(nearby))]
        visible, differ = self._choice(file, meanings)
        if not differ:
            return meanings[visible.files[0]] if visible.files else None
        included = visible.included_by(file) if visible.are_told_apart else visible.files
        if EVERYWHERE in meanings and not included:
            return meanings[EVERYWHERE]
        return meanings[self._nearest(file, included or visible.files)]

    def _choice(self, file: int, meanings: dict[int, Node]) -> tuple[Namesakes, bool]:
        """The declarations that a file may see, and whether they mean different things."""
        key = id(meanings), len(meanings), file in self._source_files  # meanings are only added
        if key not in self._choices:
            visible = [other for other, node in meanings.items() if self._is_visible(file, node)]
            differ = len({self.follow(meanings[other]) for other in visible}) > 1
            self._choices[key] = Namesakes(visible, self._includes), differ
        return self._choices[key]

    def _is_visible(self, file: int, node: Node) -> bool:
        """A header may name a source file's class, which it can have declared forward."""
        if node.file not in self._source_files:
            return True
        is_nested = bool(node.parent and node.parent.linked)
        return not node.is_local and (is_nested or file not in self._source_files)

    def follow(self, alias: Node) -> Node:
        """What an alias stands for; itself, if that is nothing in the project."""
        if alias.target is None:
            return alias
        if alias in self._followed:
            return self._followed[alias]
        if alias in self._following or len(self._following) > _MAX_ALIAS_CHAIN:
            return alias
        self._following.append(alias)
        found = self.find(alias.file, alias.parent or self.root, alias.target) or alias
        self._following.pop()
        if found is not alias:
            self._followed[alias] = found
        return found
