"""The rows of every file that the running interpreter can parse."""

import ast
import platform
import warnings
from collections import defaultdict
from functools import cache
from itertools import combinations

from benchmarks.agreement.oracle import Findings, Key, Rows, Subject, Values
from benchmarks.agreement.python_ast import nodes
from benchmarks.agreement.python_ast.names import Names
from benchmarks.agreement.python_ast.scopes import Function, Scope, parameters, read_module


def ask_ast(subject: Subject) -> Findings | None:
    paths = subject.paths("python")
    if not paths:
        return None
    modules = [module for path in paths if (module := _parse(subject, path))]
    scopes = [scope for module in modules for scope in module.within(classes=True)[1:]]
    classes = [scope for scope in scopes if scope.is_class]
    linked = _linked_values(classes, Names(subject.root, modules))
    rows: Rows = [(_key("class", scope), _class_values(scope) | linked[scope]) for scope in classes]
    rows += [(_key("function", s), _function_values(s)) for s in scopes if not s.is_class]
    parsed = {module.path for module in modules}
    note = f"{len(paths) - len(parsed):,} of {len(paths):,} files have syntax that it refuses."
    title = f"ast of Python {platform.python_version()}"
    return Findings(title, rows, lambda key: key.path in parsed, [note])


def _parse(subject: Subject, path: str) -> Scope | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return read_module(path, ast.parse((subject.root / path).read_bytes()))
    except (SyntaxError, RecursionError):
        return None


def _key(level: str, scope: Scope) -> Key:
    return Key(level, scope.path, getattr(scope.node, "lineno", 1), scope.name)


def _receiver(scope: Scope) -> str:
    """The name of a method's `self` or `cls`."""
    function = scope.node
    assert isinstance(function, Function)
    is_static = "staticmethod" in map(nodes.last_word, function.decorator_list)
    positional = function.args.posonlyargs + function.args.args
    is_method = scope.parent and scope.parent.is_class
    return positional[0].arg if is_method and positional and not is_static else ""


def _function_values(scope: Scope) -> Values:
    assert isinstance(scope.node, Function)
    return {
        "cc": 1 + scope.decisions,
        "max_nesting": scope.nesting,
        "params": len(parameters(scope.node)) - bool(_receiver(scope)),
        "statements": scope.statements,
    }


def _own_attributes(method: Scope) -> list[ast.Attribute]:
    receivers = {_receiver(method), "self"}
    return [
        attribute
        for scope in method.within(classes=False)
        for attribute in scope.attributes
        if isinstance(attribute.value, ast.Name) and attribute.value.id in receivers
    ]


def _class_values(scope: Scope) -> Values:
    methods = [child for child in scope.children if not child.is_class]
    names = [method.name.rpartition(".")[2] for method in methods]
    attributes = [_own_attributes(method) for method in methods]
    stored = {a.attr for own in attributes for a in own if isinstance(a.ctx, ast.Store)}
    fields = scope.assigned | stored
    used = [fields & {attribute.attr for attribute in own} for own in attributes]
    shares = [bool(one & other) for one, other in combinations(used, 2)]
    unused = len(methods) - sum(map(len, used)) / len(fields) if fields else 0
    calls = {call for inner in scope.within(classes=False)[1:] for call in inner.calls}
    return {
        "nom": len(methods),
        "npm": sum(name[0] != "_" or name[:2] == name[-2:] == "__" for name in names),
        "nof": len(fields),
        "wmc": sum(1 + method.decisions for method in methods),
        "max_cc": max((1 + method.decisions for method in methods), default=0),
        "rfc": len(methods) + len(calls - set(names)),
        "lcom": max(shares.count(False) - shares.count(True), 0),
        "lcom3": unused / (len(methods) - 1) if len(methods) > 1 else 0,
    }


def _linked_values(classes: list[Scope], names: Names) -> dict[Scope, Values]:
    @cache
    def depth(scope: Scope) -> int:
        return max((1 + depth(base) if base else 1 for base in names.bases(scope)), default=0)

    uses = {scope: _classes_used(scope, names) for scope in classes}
    users, children = defaultdict(set), defaultdict(set)
    for scope in classes:
        for used in uses[scope]:
            users[used].add(scope)
        for base in names.bases(scope):
            children[base].add(scope)
    return {
        scope: {
            "dit": depth(scope),
            "noc": len(children[scope]),
            "cbo": len(uses[scope] | users[scope]),
            "ce": len(uses[scope]),
            "ca": len(users[scope]),
        }
        for scope in classes
    }


def _classes_used(scope: Scope, names: Names) -> set[Scope]:
    mentions = (mention for inner in scope.within(classes=False) for mention in inner.mentions)
    meanings = (meaning for mention in mentions for meaning in names.meanings(mention))
    return {meaning for meaning in meanings if isinstance(meaning, Scope)} - {scope}
