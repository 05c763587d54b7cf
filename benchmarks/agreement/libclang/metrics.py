"""The metrics' definitions, written as plainly as can be and with none of the engine's code."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

from benchmarks.agreement.libclang.declarations import ClassDefinition, Function, Program
from benchmarks.agreement.libclang.entities import ClassId
from benchmarks.agreement.oracle import Key, Rows, Values


@dataclass(eq=False)
class _Class:
    definitions: list[ClassDefinition] = field(default_factory=list)
    methods: list[Function] = field(default_factory=list)
    bases: set["_Class | None"] = field(default_factory=set)  # None is outside the project
    children: set["_Class"] = field(default_factory=set)
    uses: set["_Class"] = field(default_factory=set)
    users: set["_Class"] = field(default_factory=set)


def rows_of(program: Program) -> Rows:
    functions = [
        (_key("function", function), {"cc": _cc(function), "params": function.parameters})
        for function in program.functions
        if function.has_body
    ]
    return [(_key("class", c.definitions[0]), _values(c)) for c in _link(program)] + functions


def _key(level: str, found: ClassDefinition | Function) -> Key:
    return Key(level, found.place.path, found.place.line, found.name)


def _cc(function: Function) -> int:
    return 1 + len(function.contents.decisions)


def _link(program: Program) -> list[_Class]:
    classes: dict[ClassId | None, _Class] = defaultdict(_Class)
    for definition in sorted(program.classes, key=_main_definition_first):
        classes[definition.id].definitions.append(definition)
    by_id = {ClassId(id_.symbol, ""): found for id_, found in classes.items()} | classes
    for function in program.functions:
        if function.owner in by_id:
            by_id[function.owner].methods.append(function)

    for user in classes.values():
        user.bases = {by_id.get(base) for d in user.definitions for base in d.bases} - {user}
        named = {id_ for part in user.definitions + user.methods for id_ in part.contents.uses}
        user.uses = ({by_id.get(id_) for id_ in named} | user.bases) - {user, None}
        for base in filter(None, user.bases):
            base.children.add(user)
        for used in user.uses:
            used.users.add(user)
    return list(classes.values())


def _main_definition_first(definition: ClassDefinition) -> tuple[object, ...]:
    is_source_file = definition.place.path.rpartition(".")[2].startswith("c")
    return definition.is_specialisation, is_source_file, definition.place


def _values(found: _Class) -> Values:
    removed = {method.id for method in found.methods if method.is_removed}
    methods = {method.id: method for method in found.methods if method.id not in removed}.values()
    bodies = [method for method in found.methods if method.has_body]
    own_names = {method.name.rpartition("::")[2] for method in methods}
    called = {name for method in bodies for name in method.contents.calls}
    return {
        "nom": len(methods),
        "npm": sum(method.is_public for method in methods),
        "nof": len({name for definition in found.definitions for name in definition.fields}),
        "wmc": sum(map(_cc, bodies)),
        "dit": _depth(found, frozenset()),
        "noc": len(found.children),
        "cbo": len(found.uses | found.users),
        "ce": len(found.uses),
        "ca": len(found.users),
        "rfc": len(methods) + len(called - own_names),
        "lcom": _lcom(bodies),
    }


def _depth(found: _Class | None, below: frozenset[_Class]) -> int:
    """Specialisations can make two templates derive from each other."""
    if found is None or found in below:
        return 0
    return max((1 + _depth(base, below | {found}) for base in found.bases), default=0)


def _lcom(bodies: list[Function]) -> int:
    fields = [{name for owner, name in m.contents.fields if owner == m.owner} for m in bodies]
    return max(sum(-1 if one & other else 1 for one, other in combinations(fields, 2)), 0)
