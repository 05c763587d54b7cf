"""What a cursor or a type stands for, and its name as faultrank spells names."""

import re
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from benchmarks.agreement.libclang.source import is_pasted
from faultrank_extractor.languages.clang.native import is_anonymous_member, template_of

CLASSES = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.UNION_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
VARIABLES = {CursorKind.FIELD_DECL, CursorKind.VAR_DECL}
_ALIASES = {CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL}
_INDIRECT = {TypeKind.POINTER, TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE}


class ClassId(NamedTuple):
    """The same for a template and its specialisations, in every translation unit."""

    symbol: str
    defined_in: str  # tells equal names in unrelated files apart; empty if only declared


def class_id(cursor: Cursor) -> ClassId:
    while template := template_of(cursor):
        cursor = template
    definition = cursor.get_definition()
    file = definition and definition.location.file
    cursor = definition or cursor
    is_local = "@F" in cursor.get_usr()  # overloads may each have a class of one name
    symbol = cursor.get_usr() if is_local else qualified(cursor, own_name(cursor))
    return ClassId(symbol, file.name.rpartition("/")[2] if file else "")


def class_of_type(type_: Type) -> ClassId | None:
    type_ = type_.get_canonical()
    while type_.kind in _INDIRECT:
        type_ = type_.get_pointee()
    declaration = type_.get_declaration()
    return class_id(declaration) if declaration and declaration.kind in CLASSES else None


def class_meant(declaration: Cursor) -> ClassId | None:
    """The class that is declared, or that an alias stands for."""
    if declaration.kind == CursorKind.TYPE_ALIAS_TEMPLATE_DECL:
        *_, declaration = declaration.get_children()
    if declaration.kind in _ALIASES:
        return class_of_type(declaration.underlying_typedef_type)
    return class_id(declaration) if declaration.kind in CLASSES else None


def own_name(cursor: Cursor) -> str:
    """Empty for what has no name."""
    name = cursor.spelling
    if re.match(r"operator\b", name):
        return name
    name = name.partition("<")[0]
    return "" if "(" in name else name


def enclosing_class(cursor: Cursor) -> Cursor | None:
    """The members of an anonymous union or struct belong to the class around it."""
    parent = cursor.semantic_parent
    while parent and parent.kind in CLASSES and is_anonymous_member(parent):
        parent = parent.semantic_parent
    return parent if parent and parent.kind in CLASSES else None


def qualified(cursor: Cursor, name: str) -> str:
    names = [name]
    while (cursor := _parent(cursor)).kind != CursorKind.TRANSLATION_UNIT:
        names.append("" if _is_omitted(cursor) else own_name(cursor))
    return "::".join(filter(None, reversed(names)))


def _is_omitted(scope: Cursor) -> bool:
    """A lambda, or a namespace such as `lib_v2_1` whose name a macro pastes together."""
    if scope.kind == CursorKind.NAMESPACE:
        return is_pasted(scope)
    return scope.kind in FUNCTIONS and "(lambda" in scope.semantic_parent.spelling


def _parent(cursor: Cursor) -> Cursor:
    """C makes a nested struct global, but faultrank names it as C++ would."""
    written_in = cursor.lexical_parent
    is_nested = cursor.kind in CLASSES and written_in and written_in.kind in CLASSES
    return written_in if is_nested and cursor.is_definition() else cursor.semantic_parent
