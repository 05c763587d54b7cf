"""What a name means, by Python's scoping rules and with `importlib` to find the modules.

`PathFinder` only looks at folders: nothing is imported.
"""

import ast
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

from benchmarks.agreement.python_ast import nodes
from benchmarks.agreement.python_ast.scopes import Import, Mention, Scope

_END = sys.maxsize  # the line from which a finished module or class is seen


class Module(NamedTuple):
    scope: Scope | None  # None for a namespace package, or a file that was not read
    folders: tuple[str, ...]  # of its submodules


Meaning = Scope | Module


class Names:
    def __init__(self, root: Path, modules: list[Scope]) -> None:
        self._root = root
        self._modules = {str(root / module.path): module for module in modules}
        homes = {_home(root / module.path) for module in modules}
        homes = {home for home in homes if not any(map(_is_package, home.parents))}
        self._homes = sorted(homes | {root}, key=lambda home: (len(home.parts), home))
        self._open: set[tuple[Scope, str, int]] = set()
        self._found: dict[tuple[Scope, str, int], Meaning | None] = {}
        self._bases: dict[Scope, list[Scope | None]] = {}

    def meanings(self, mention: Mention, *, looks_ahead: bool = True) -> list[Meaning | None]:
        """What each leading part of a dotted name means."""
        found = [self._look_up(mention, looks_ahead)]
        for part in mention.parts[1:]:
            found.append(found[-1] and self._attribute(found[-1], part))
        return found

    def bases(self, scope: Scope) -> list[Scope | None]:
        """None stands for each base outside the project."""
        if scope not in self._bases:
            self._bases[scope] = []
            assert isinstance(scope.node, ast.ClassDef)
            written = [b for base in scope.node.bases for b in _unwrapped(base)]
            self._bases[scope] = [self._base(scope, b) for b in written if b != ["object"]]
        return self._bases[scope]

    def _base(self, scope: Scope, parts: list[str]) -> Scope | None:
        if not (parts and scope.parent):
            return None
        mention = Mention(scope.parent, getattr(scope.node, "lineno", 0), parts)
        base = self.meanings(mention, looks_ahead=False)[-1]
        return base if isinstance(base, Scope) and base is not scope else None

    def _look_up(self, mention: Mention, looks_ahead: bool) -> Meaning | None:
        name, scope = mention.parts[0], mention.scope
        while scope.parent:
            is_visible = scope is mention.scope or not scope.is_class
            if is_visible and name in scope.bindings and name not in scope.outer_names:
                found = self._bound(scope, name, mention.line, looks_ahead)
                if found or not scope.is_class:
                    return found
            looks_ahead |= not scope.is_class  # a function runs after the code around it
            scope = scope.parent
        return self._bound(scope, name, mention.line, looks_ahead)

    def _bound(self, scope: Scope, name: str, line: int, looks_ahead: bool) -> Meaning | None:
        """The nearest binding above a line that gives a class or module; else the first below."""
        bindings = [*scope.bindings.get(name, [])]
        bindings = bindings or scope.bindings.get("*", [])
        above = [binding for binding in bindings if binding.line < line][::-1]
        below = [binding for binding in bindings if binding.line >= line and looks_ahead]
        values = (self._value(scope, name, *binding) for binding in above + below)
        return next(filter(None, values), None)

    def _value(
        self, scope: Scope, name: str, line: int, value: Scope | Import | Mention | None
    ) -> Meaning | None:
        key = scope, name, line
        if value is None or isinstance(value, Scope):
            return value
        if key not in self._found and key not in self._open:
            self._open.add(key)
            if isinstance(value, Mention):
                found = self.meanings(value, looks_ahead=False)[-1]
            else:
                found = self._imported(scope, name, value)
            self._open.remove(key)
            if found or not self._open:
                self._found[key] = found
        return self._found.get(key)

    def _imported(self, scope: Scope, name: str, source: Import) -> Meaning | None:
        file = self._root / scope.path
        module: Module | None
        if source.level:
            folder = file.parents[source.level - 1]
            module = Module(self._modules.get(str(folder / "__init__.py")), (str(folder),))
        else:
            module = Module(None, self._search_path(file, source.module[0]))
        for part in source.module:
            module = module and (self._submodule(module, part) or self._stand_in(module, part))
        if not (module and source.name):
            return module
        if source.name != "*":
            return self._attribute(module, source.name)
        return self._attribute(module, name) if _exports(module.scope, name) else None

    def _search_path(self, file: Path, top: str) -> tuple[str, ...]:
        """A file's own tree comes before the standard library, and the project's others after."""
        others = [] if top in sys.stdlib_module_names else self._homes
        return tuple(map(str, [_home(file), *others]))

    def _submodule(self, package: Module, name: str) -> Module | None:
        origin, folders = _find(name, package.folders)
        return Module(self._modules.get(origin), folders) if origin or folders else None

    def _stand_in(self, package: Module, name: str) -> Module | None:
        """A module that another one registers as its own, as `os` does with `path`."""
        found = self._attribute(package, name)
        return found if isinstance(found, Module) else None

    def _attribute(self, holder: Meaning, name: str) -> Meaning | None:
        if isinstance(holder, Module):
            found = holder.scope and self._bound(holder.scope, name, _END, True)
            return found or self._submodule(holder, name)
        if name in holder.bindings:
            return self._bound(holder, name, _END, True)
        inherited = (self._attribute(base, name) for base in self.bases(holder) if base)
        return next(filter(None, inherited), None)


@cache
def _find(name: str, folders: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    spec = PathFinder.find_spec(name, folders)
    return (spec.origin or "", tuple(spec.submodule_search_locations or ())) if spec else ("", ())


@cache
def _home(path: Path) -> Path:
    """The folder that is on the search path when a file runs."""
    return _home(path.parent) if _is_package(path.parent) else path.parent


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").exists()


def _unwrapped(base: ast.expr) -> list[list[str]]:
    if isinstance(base, ast.Call) and nodes.last_word(base.func).endswith("with_metaclass"):
        return [parts for inner in base.args[1:] for parts in _unwrapped(inner)]
    return [nodes.dotted_name(base.value if isinstance(base, ast.Subscript) else base)]


def _exports(module: Scope | None, name: str) -> bool:
    listed = module and _listed_exports(module)
    return not name.startswith("_") if listed is None else name in listed


@cache
def _listed_exports(module: Scope) -> frozenset[str] | None:
    """`__all__`, unless it takes running the module to know."""
    listed: list[str] = []
    literals = 0
    for statement in ast.walk(module.node):
        match statement:
            case (
                ast.Assign([ast.Name("__all__")], value)
                | ast.AugAssign(ast.Name("__all__"), _, value)
                | ast.AnnAssign(ast.Name("__all__"), _, ast.expr() as value)
            ):
                with suppress(ValueError):
                    listed += ast.literal_eval(value)
                    literals += 1
    mentions = sum(getattr(node, "id", "") == "__all__" for node in ast.walk(module.node))
    return frozenset(listed) if literals == mentions > 0 else None
