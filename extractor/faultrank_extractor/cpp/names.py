"""C++ name lookup, through namespaces, classes, bases, aliases and `using` directives."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from faultrank_extractor.cpp.includes import Includes
from faultrank_extractor.cpp.macros import Macros
from faultrank_extractor.linking import LinkedClass

EVERYWHERE = -1  # the file of a namespace
_MAX_ALIAS_CHAIN = 50


@dataclass(eq=False, slots=True)
class Node:
    """A namespace, a class, an alias, or a function that has local classes."""

    name: str  # qualified
    parent: "Node | None"
    file: int = EVERYWHERE
    # Unrelated files may declare the same name, so each name's meanings are kept by file.
    members: dict[str, dict[int, "Node"]] = field(default_factory=dict)
    opened: list["Node"] = field(default_factory=list)  # inline namespaces, or bases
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
        nearest: Callable[[int, Iterable[int]], int],
    ) -> None:
        self.root = Node("", None)
        self._includes, self._macros, self._nearest = includes, macros, nearest
        self._source_files = source_files
        self._used_by_file: dict[int, list[Node]] = defaultdict(list)
        self._using_headers: dict[Node, set[int]] = defaultdict(set)
        self._following: list[Node] = []
        self._followed: dict[Node, Node] = {}

    def namespace(self, outer: Node, name: str, is_inline: bool) -> Node:
        """Open a namespace. An anonymous one is its parent."""
        for part in filter(None, self._macros.namespace_name(name).split("::")):
            inner = outer.add(part, Node(outer.qualify(part), outer))
            if is_inline and inner not in outer.opened:
                outer.opened.append(inner)
            outer = inner
        return outer

    def use_namespace(self, file: int, where: Node, name: str) -> None:
        if used := self.find(file, where, name):
            self._used_by_file[file].append(used)
            if file not in self._source_files:
                self._using_headers[used].add(file)

    def find(self, file: int, where: Node, name: str) -> Node | None:
        path, is_whole = self.walk(file, where, name)
        return path[-1] if is_whole else None

    def walk(self, file: int, where: Node, name: str) -> tuple[list[Node], bool]:
        """What each leading part of a qualified name means, and whether all parts were found."""
        first, *rest = name.split("::")
        node = self._look_up(file, where, first) if first else self.root
        if node is None and first in self._macros:
            expanded = self._macros.namespace_name(name)
            if expanded.partition("::")[0] not in self._macros:
                return self.walk(file, where, expanded)
        path = []
        for part in rest:
            if node is None:
                break
            path.append(node)
            node = self._member(file, node, part)
        return ([*path, node], True) if node and name else (path, False)

    def _look_up(self, file: int, where: Node, name: str) -> Node | None:
        scope: Node | None = where
        while scope:
            if (scope.opened or name in scope.members) and (
                found := self._member(file, scope, name)
            ):
                return found
            scope = scope.parent
        for used in self._used_by_file.get(file, ()):
            if found := self._member(file, used, name):
                return found
        for used, headers in self._using_headers.items():
            found = self._member(file, used, name)
            if found and self._sees_any(file, headers):
                return found
        return None

    def _sees_any(self, file: int, headers: set[int]) -> bool:
        includes = self._includes
        return not (
            headers.isdisjoint(includes.direct(file)) and headers.isdisjoint(includes.reached(file))
        )

    def _member(self, file: int, scope: Node, name: str) -> Node | None:
        searched = [scope]
        for holder in searched:
            meanings = holder.members.get(name)
            if meanings and (found := self._choose(file, meanings)):
                return found if found.target is None else self.follow(found)
            searched += [opened for opened in holder.opened if opened not in searched]
        return None

    def _choose(self, file: int, meanings: dict[int, Node]) -> Node | None:
        if own := meanings.get(file) or meanings.get(EVERYWHERE):
            return own
        visible = [
            other
            for other, node in meanings.items()
            if other not in self._source_files
            or not (node.is_local or (file in self._source_files and not _is_nested(node)))
        ]
        if len(visible) > 1:
            visible = [other for other in visible if other in self._includes.direct(file)] or (
                [other for other in visible if other in self._includes.reached(file)] or visible
            )
            return meanings[self._nearest(file, visible)]
        return meanings[visible[0]] if visible else None

    def follow(self, alias: Node) -> Node:
        """What an alias stands for; itself, if that is nothing in the project."""
        if alias in self._followed:
            return self._followed[alias]
        if alias in self._following or len(self._following) > _MAX_ALIAS_CHAIN:
            return alias
        self._following.append(alias)
        found = self.find(alias.file, alias.parent or self.root, alias.target or "") or alias
        self._following.pop()
        if found is not alias:
            self._followed[alias] = found
        return found


def _is_nested(node: Node) -> bool:
    return bool(node.parent and node.parent.linked)
