"""Which class a declaration or a type stands for, and what it is called."""

from collections.abc import Iterator

from clang.cindex import Cursor, Type

from faultrank_extractor.languages.clang import kinds, native
from faultrank_extractor.languages.clang.files import UnitFiles
from faultrank_extractor.languages.clang.native import identity_of, kind_of
from faultrank_extractor.languages.clang.records import Target


class Meanings:
    def __init__(self, files: UnitFiles) -> None:
        self._files = files
        self._targets: dict[int, Target | None] = {}

    def target(self, declaration: Cursor | None) -> Target | None:
        """The class that a declaration is, or is an alias of, unless it is another project's."""
        if declaration is None or not declaration.data[0]:
            return None
        key = identity_of(declaration)
        if key not in self._targets:
            self._targets[key] = None  # an alias template may lead back to itself
            self._targets[key] = self._find(declaration)
        return self._targets[key]

    def target_of_type(self, written: Type) -> Target | None:
        meant = written.get_canonical()
        for step in (Type.get_array_element_type, Type.get_pointee):
            while kind_of(inner := step(meant)):
                meant = inner
        return self.target(meant.get_declaration())

    def owner(self, member: Cursor) -> Target | None:
        """The class of a field or a method. An anonymous union's fields are its class's."""
        parent = member.semantic_parent
        while parent is not None and native.is_anonymous_member(parent):
            parent = parent.semantic_parent
        return self.target(parent) if parent is not None and is_named_class(parent) else None

    def namespaces(self, declaration: Cursor) -> list[tuple[str, bool]]:
        found = []
        for scope in _scopes_around(declaration):
            if kind_of(scope) in kinds.NAMESPACE:
                is_inline = bool(native.is_inline_namespace(scope))
                # Nobody writes `std::__1::hash`.
                if not is_inline or self._path(scope.canonical):
                    found.append((scope.spelling, is_inline))
        return found[::-1]

    def qualified_name(self, declaration: Cursor) -> str:
        namespaces = [name for name, _ in self.namespaces(declaration)]
        parts = *namespaces, classes_around(declaration), plain_name(declaration)
        return "::".join(filter(None, parts))

    def _find(self, declaration: Cursor) -> Target | None:
        kind = kind_of(declaration)
        if kind in kinds.ALIASES:
            return self.target_of_type(declaration.underlying_typedef_type)
        if kind in kinds.ALIAS_TEMPLATE:
            return self.target(next(iter(native.gather(declaration, kinds.ALIASES, None)), None))
        if not is_named_class(declaration):
            return None
        if (template := native.template_of(declaration)) is not None:
            return self.target(template)
        name, definition = self.qualified_name(declaration), declaration.get_definition()
        if definition is None:
            return Target(name)
        path = self._path(definition)
        return Target(name, path, definition.location.line) if path else None

    def _path(self, declaration: Cursor) -> str | None:
        return self._files.in_project.get(native.place_of(declaration.location)[0])


def can_be_constructed(declaration: Cursor) -> bool:
    """Whether `Name(x)` calls a constructor. For other types it is a cast."""
    if kind_of(declaration) in kinds.ALIASES:
        declaration = declaration.underlying_typedef_type.get_canonical().get_declaration()
    return kind_of(declaration) in kinds.CLASSES | kinds.ALIAS_TEMPLATE


def fields_in_reach(access: Cursor) -> list[str]:
    """For `this->name`, the fields that the class itself declares."""
    this = native.gather(access, kinds.THIS, leaves=None)
    owners = (pointer.type.get_pointee().get_declaration() for pointer in this)
    return [f.spelling for owner in owners for f in native.gather(owner, kinds.FIELDS, None)]


def is_named_class(cursor: Cursor) -> bool:
    return kind_of(cursor) in kinds.CLASSES and not cursor.is_anonymous()


def is_local(declaration: Cursor) -> bool:
    return any(kind_of(scope) in kinds.FUNCTIONS for scope in _scopes_around(declaration))


def plain_name(declaration: Cursor) -> str:
    """A template's constructor is spelt `Queue<T>`."""
    name: str = declaration.spelling
    return name if name.startswith("operator") else name.partition("<")[0]


def classes_around(declaration: Cursor) -> str:
    scopes = _scopes_around(declaration)
    return "::".join([plain_name(scope) for scope in scopes if is_named_class(scope)][::-1])


def _scopes_around(declaration: Cursor) -> Iterator[Cursor]:
    scope = declaration.semantic_parent
    while scope is not None:
        yield scope
        scope = scope.semantic_parent
