"""Collect the classes and functions that translation units define, each once."""

import re
from dataclasses import dataclass, field

from clang.cindex import AccessSpecifier, Cursor, CursorKind, TranslationUnit, TypeKind

from benchmarks.agreement.libclang import entities
from benchmarks.agreement.libclang.bodies import BodyReader, Contents, descendants
from benchmarks.agreement.libclang.cursors import below, kind_of
from benchmarks.agreement.libclang.entities import CLASSES, FUNCTIONS, VARIABLES, ClassId
from benchmarks.agreement.libclang.source import Place, Source, plain
from faultrank_extractor.languages.clang.native import is_anonymous_member, template_of

_SCOPES = {CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.FRIEND_DECL}
_PREPROCESSING = {
    CursorKind.MACRO_DEFINITION,
    CursorKind.MACRO_INSTANTIATION,
    CursorKind.INCLUSION_DIRECTIVE,
}
_BODIES = {CursorKind.COMPOUND_STMT, CursorKind.CXX_TRY_STMT}
_QUALIFIER = re.compile(rb"(?:\w+\s*::\s*)+")
_OPERATOR = re.compile(
    rb"operator\b\s*(?:\(\s*\)|(?:[^\w\s:]|(?:new|delete)\b)[^(]*|(?s:.*?)(?=\(\s*(?:void)?\s*\)))"
)
_NEEDLESS_SPACE = re.compile(r"(?<!\w) | (?!\w)")


@dataclass
class ClassDefinition:
    id: ClassId
    place: Place
    name: str
    is_specialisation: bool
    bases: list[ClassId | None] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)
    contents: Contents = field(default_factory=Contents)


@dataclass
class Function:
    """A declaration or a definition."""

    id: tuple[Place | None, str]  # shared by all declarations of one function
    place: Place
    name: str
    owner: ClassId | None
    is_public: bool
    is_removed: bool  # = default or = delete
    parameters: int
    has_body: bool
    contents: Contents = field(default_factory=Contents)


@dataclass
class Program:
    classes: list[ClassDefinition] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    generated: dict[tuple[str, Place, str], range] = field(default_factory=dict)  # with their lines
    inactive_lines: dict[str, set[int]] = field(default_factory=dict)  # of each file that was seen
    done: set[tuple[Place, str]] = field(default_factory=set)


class UnitReader:
    def __init__(self, program: Program, source: Source) -> None:
        self._program, self._source, self._bodies = program, source, BodyReader(source)

    def read(self, unit: TranslationUnit) -> None:
        for path, lines in self._source.inactive_lines().items():
            self._program.inactive_lines.setdefault(path, lines).intersection_update(lines)
        self._children(unit.cursor, None)

    def _children(self, parent: Cursor, owner: ClassDefinition | None) -> None:
        for cursor in below(parent):
            if kind_of(cursor) not in _PREPROCESSING:
                self._declaration(cursor, owner)

    def _declaration(self, cursor: Cursor, owner: ClassDefinition | None) -> None:
        if not (place := self._source.place(cursor.location)):
            return
        if kind_of(cursor) in _SCOPES:
            self._children(cursor, None)
        elif kind_of(cursor) in CLASSES:
            if cursor.is_definition() and self._is_new(cursor, place):
                self._class(cursor, place, owner)
        elif kind_of(cursor) in FUNCTIONS:
            if self._is_new(cursor, place):
                self._function(cursor, place)
        elif owner:
            self._member(cursor, owner)

    def _is_new(self, cursor: Cursor, place: Place) -> bool:
        key = place, cursor.spelling
        is_new = key not in self._program.done
        self._program.done.add(key)
        return is_new

    def _note_generated(self, level: str, cursor: Cursor, place: Place) -> None:
        last = cursor.extent.end.line if level == "function" else place.line
        lines = range(cursor.location.line, max(last, place.line) + 1)
        self._program.generated[level, place, cursor.spelling] = lines

    def _class(self, cursor: Cursor, place: Place, outer: ClassDefinition | None) -> None:
        name = entities.own_name(cursor)
        if not name:
            self._children(cursor, outer if is_anonymous_member(cursor) else None)
        elif not self._source.outside_macros(cursor):
            self._note_generated("class", cursor, place)
            self._children(cursor, None)
        elif self._source.ends_with_brace(cursor):  # unlike an explicit instantiation
            found = ClassDefinition(
                entities.class_id(cursor),
                self._name_place(cursor, place, name),
                entities.qualified(cursor, name),
                template_of(cursor) is not None,
            )
            self._program.classes.append(found)
            self._children(cursor, found)

    def _name_place(self, cursor: Cursor, place: Place, name: str) -> Place:
        """An untagged `typedef struct` has its name after its body."""
        if self._source.after(place).startswith(name.encode()):
            return place
        end = self._source.place(cursor.extent.end)
        gap = self._source.after(end).partition(name.encode())[0]
        return end._replace(line=end.line + gap.count(b"\n"))

    def _member(self, cursor: Cursor, owner: ClassDefinition) -> None:
        if kind_of(cursor) == CursorKind.CXX_BASE_SPECIFIER:
            owner.bases.append(entities.class_of_type(cursor.type))
        elif (
            kind_of(cursor) in VARIABLES and cursor.spelling and self._source.outside_macros(cursor)
        ):
            owner.fields.add(cursor.spelling)
        if not self._qualifies(cursor, owner.place):
            self._bodies.read_uses(descendants(cursor), owner.contents)

    def _qualifies(self, cursor: Cursor, name: Place) -> bool:
        """Whether it is the `A` or `B` of a definition's `A::B::name`, which uses neither."""
        if not kind_of(cursor).is_reference():
            return False
        before_name = self._source.between(self._source.place(cursor.location), name)
        return bool(_QUALIFIER.fullmatch(plain(before_name)))

    def _function(self, cursor: Cursor, place: Place) -> None:
        children = below(cursor)
        is_removed = cursor.is_default_method() or cursor.is_deleted_method()
        has_body = not is_removed and any(kind_of(child) in _BODIES for child in children)
        if not self._source.outside_macros(cursor):
            if has_body:
                self._note_generated("function", cursor, place)
            return
        owner = entities.enclosing_class(cursor)
        function = Function(
            (self._source.place(cursor.canonical.location), cursor.get_usr()),
            place,
            entities.qualified(cursor, self._function_name(cursor, place)),
            entities.class_id(owner) if owner else None,
            cursor.access_specifier == AccessSpecifier.PUBLIC,
            is_removed,
            self._count_parameters(cursor, children),
            has_body,
        )
        self._program.functions.append(function)
        is_constructor = bool(owner) and entities.own_name(cursor) == entities.own_name(owner)
        for child in children:
            is_initialiser = (
                kind_of(child).is_expression() or kind_of(child) == CursorKind.MEMBER_REF
            )
            if not self._qualifies(child, place):
                is_code = kind_of(child) in _BODIES or (is_constructor and is_initialiser)
                self._part(child, function, is_code)

    @staticmethod
    def _count_parameters(cursor: Cursor, children: list[Cursor]) -> int:
        """A return type such as `function<void(int)>` has parameters among the children too."""
        if cursor.type.kind == TypeKind.FUNCTIONPROTO:
            return len(cursor.type.argument_types()) + cursor.type.is_function_variadic()
        return sum(kind_of(child) == CursorKind.PARM_DECL for child in children)

    def _part(self, child: Cursor, function: Function, is_code: bool) -> None:
        cursors = descendants(child)
        self._bodies.read_uses(cursors, function.contents)
        if is_code:
            self._bodies.read_code(cursors, function.contents)
            for cursor in cursors:
                if kind_of(cursor) in CLASSES:
                    self._declaration(cursor, None)

    def _function_name(self, cursor: Cursor, place: Place) -> str:
        """An operator's name is as written: libclang spells out a conversion's type."""
        if operator := _OPERATOR.match(self._source.after(place)):
            return _NEEDLESS_SPACE.sub("", " ".join(operator[0].decode().split()))
        return entities.own_name(cursor)
