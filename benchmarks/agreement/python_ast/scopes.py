"""Walk a module's tree, and note what each class and function holds."""

import ast
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.agreement.python_ast import nodes

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Import(NamedTuple):
    level: int  # its leading dots
    module: list[str]
    name: str = ""  # what is taken from the module


class Mention(NamedTuple):
    """A dotted name, and where it is evaluated."""

    scope: "Scope"
    line: int
    parts: list[str]


class Binding(NamedTuple):
    line: int
    value: "Scope | Import | Mention | None"  # None is anything that cannot be a class


@dataclass(eq=False)
class Scope:
    """A module, class or function. Its counts leave out the definitions inside it."""

    path: str
    node: ast.AST
    parent: "Scope | None" = None
    children: list["Scope"] = field(default_factory=list)
    decisions: int = 0
    statements: int = 0
    nesting: int = 0
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    outer_names: set[str] = field(default_factory=set)  # `global` and `nonlocal`
    mentions: list[Mention] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    attributes: list[ast.Attribute] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def name(self) -> str:
        own = getattr(self.node, "name", "")
        return f"{self.parent.name}.{own}" if self.parent and self.parent.parent else own

    def within(self, *, classes: bool) -> list["Scope"]:
        """Itself and the functions inside it at any depth, with or without inner classes."""
        children = (child for child in self.children if classes or not child.is_class)
        return [self, *(inner for child in children for inner in child.within(classes=classes))]


def read_module(path: str, tree: ast.Module) -> Scope:
    module = Scope(path, tree)
    _Walk(module, module).visit(tree, 0)
    return module


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    given = function.args
    every = *given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg
    return [parameter for parameter in every if parameter]


@dataclass
class _Walk:
    counted: Scope
    # A signature or a base list counts toward its definition, but is evaluated outside it.
    evaluated: Scope
    hidden: frozenset[str] = frozenset()  # by the lambdas and comprehensions around

    def visit(self, node: ast.AST, depth: int) -> None:
        if isinstance(node, Function | ast.ClassDef):
            return self._definition(node)
        self.counted.decisions += nodes.decisions(node)
        self.counted.statements += nodes.statements(node)
        depth += nodes.kind(node) in nodes.CONTROL_BLOCKS
        self.counted.nesting = max(self.counted.nesting, depth)
        self._note_uses(node)
        self._note_bindings(node)
        inner = self._inside(node)
        for child in ast.iter_child_nodes(node):
            inner.visit(child, depth - nodes.is_elif(child, node))
        return None

    def _inside(self, node: ast.AST) -> "_Walk":
        targets = (loop.target for loop in getattr(node, "generators", []))
        own = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
        if isinstance(node, ast.Lambda):
            own = {parameter.arg for parameter in parameters(node)}
        return _Walk(self.counted, self.evaluated, self.hidden | own) if own else self

    def _definition(self, node: Function | ast.ClassDef) -> None:
        is_stub = "overload" in map(nodes.last_word, node.decorator_list)
        own = self.counted if is_stub else Scope(self.counted.path, node, self.counted)
        if not is_stub:
            self.counted.children.append(own)
            self._bind(node.name, node.end_lineno or 0, own if own.is_class else None)
        decorated = _Walk(own if isinstance(node, ast.ClassDef) else self.counted, self.evaluated)
        decorated.counted.statements += len(node.decorator_list)
        own.statements += 1
        head, body = _Walk(own, self.evaluated), _Walk(own, own)
        for child in ast.iter_child_nodes(node):
            is_head = not isinstance(child, ast.stmt)
            walk = decorated if child in node.decorator_list else head if is_head else body
            walk.visit(child, 0)
        if isinstance(node, Function):
            head._annotation(node.returns)
            for parameter in [] if is_stub else parameters(node):
                body._bind(parameter.arg, node.lineno, None)

    def _note_uses(self, node: ast.AST) -> None:
        match node:
            case ast.Call():
                self.counted.calls |= {nodes.last_word(node.func)} - {""}
            case ast.arg() | ast.AnnAssign():
                self._annotation(node.annotation)
            case ast.Name(ctx=ast.Load()):
                self._mention(node.lineno, [node.id])
            case ast.Attribute():
                self.counted.attributes.append(node)
                self._mention(node.lineno, nodes.dotted_name(node))

    def _mention(self, line: int, parts: list[str]) -> None:
        if parts and parts[0] not in self.hidden:
            self.counted.mentions.append(Mention(self.evaluated, line, parts))

    def _annotation(self, node: ast.AST | None, quoted_at: int = 0) -> None:
        """Note the names that an annotation has in quotes."""
        match node:
            case ast.Constant(str(text)):
                with suppress(SyntaxError, ValueError):
                    self._annotation(ast.parse(f"({text})", mode="eval"), quoted_at or node.lineno)
            case ast.Subscript(value) if nodes.last_word(value) == "Literal":
                pass
            case ast.Subscript(value, ast.Tuple(parts)) if nodes.last_word(value) == "Annotated":
                self._annotation(parts[0], quoted_at)
            case ast.Name() | ast.Attribute() if quoted_at:
                self._mention(quoted_at, nodes.dotted_name(node))
            case ast.AST() if not isinstance(node, ast.Call):
                for child in ast.iter_child_nodes(node):
                    self._annotation(child, quoted_at)

    def _note_bindings(self, node: ast.AST) -> None:
        match node:
            case ast.Name(ctx=ast.Store()) if node.id not in self.hidden:
                self._bind(node.id, node.lineno, None)
                self.evaluated.assigned.add(node.id)
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                parts = nodes.dotted_name(
                    value.value if isinstance(value, ast.Subscript) else value
                )
                if parts:
                    self._bind(name, node.lineno, Mention(self.evaluated, node.lineno, parts))
                if name == "__slots__" and isinstance(value, _LITERALS):
                    named = value.keys if isinstance(value, ast.Dict) else [value]
                    self.evaluated.assigned |= {s for n in named if n for s in nodes.strings_in(n)}
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                self._bind(name, node.lineno, None)
            case ast.Global() | ast.Nonlocal():
                self.evaluated.outer_names.update(node.names)
            case ast.Import() | ast.ImportFrom():
                for imported in node.names:
                    self._import(node, imported)

    def _import(self, node: ast.Import | ast.ImportFrom, imported: ast.alias) -> None:
        parts = imported.name.split(".")
        if isinstance(node, ast.ImportFrom):
            source = Import(node.level, node.module.split(".") if node.module else [], parts[0])
        else:
            source = Import(0, parts if imported.asname else parts[:1])
        self._bind(imported.asname or parts[0], node.lineno, source)
        self._mention(node.lineno + 1, [imported.asname or parts[0]])

    def _bind(self, name: str, line: int, value: Scope | Import | Mention | None) -> None:
        self.evaluated.bindings[name].append(Binding(line, value))


_LITERALS = ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Constant
