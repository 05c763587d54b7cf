"""What the tree under a declaration holds. Only what is written counts, and only once."""

import re
from dataclasses import dataclass, field

from clang.cindex import Cursor, CursorKind, TypeKind

from benchmarks.agreement.libclang import entities
from benchmarks.agreement.libclang.cursors import below, kind_of
from benchmarks.agreement.libclang.entities import CLASSES, FUNCTIONS, VARIABLES, ClassId
from benchmarks.agreement.libclang.source import Place, Source, is_logical, plain

_HEADED = {
    CursorKind.FOR_STMT,
    CursorKind.CXX_FOR_RANGE_STMT,
    CursorKind.WHILE_STMT,
    CursorKind.CXX_CATCH_STMT,
}
_BRANCHES = {*_HEADED, CursorKind.IF_STMT, CursorKind.DO_STMT, CursorKind.CASE_STMT}
_TYPE_NAMES = {CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF}
_VALUE_NAMES = {CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.MEMBER_REF}
_CALLS = {CursorKind.CALL_EXPR, CursorKind.CXX_FUNCTIONAL_CAST_EXPR, CursorKind.CXX_NEW_EXPR}
_CONSTRUCTED = {TypeKind.RECORD, TypeKind.UNEXPOSED, TypeKind.DEPENDENT}
_LOGICAL = re.compile(rb"&&|\|\||\b(?:and|or)\b")
_FOLD = re.compile(rb"(?:&&|\|\|)\s*\.\.\.\s*\)|\(\s*\.\.\.\s*(?:&&|\|\|)")
_TERNARY = re.compile(rb"\?")
_TYPE_CALLED = re.compile(rb"(?:\w+\s*::\s*(?:template\s+)?)*(\w+)\s*\(")
_LAST_NAME = re.compile(rb"(\w+)\s*\Z")


@dataclass
class Contents:
    decisions: set[Place] = field(default_factory=set)
    generated_decisions: int = 0
    calls: set[str] = field(default_factory=set)
    fields: set[tuple[ClassId, str]] = field(default_factory=set)
    uses: set[ClassId] = field(default_factory=set)


def descendants(cursor: Cursor) -> list[Cursor]:
    """The cursor and all below it, except what named classes and methods hold."""
    return [cursor, *below(cursor, _is_entered)]


def _is_entered(cursor: Cursor) -> bool:
    kind = kind_of(cursor)
    return not entities.own_name(cursor) if kind in CLASSES else kind not in FUNCTIONS


class BodyReader:
    def __init__(self, source: Source) -> None:
        self._source = source

    def read_uses(self, cursors: list[Cursor], into: Contents) -> None:
        for cursor in cursors:
            if kind_of(cursor) in _TYPE_NAMES and self._source.written(cursor):
                into.uses.update(filter(None, [entities.class_meant(cursor.referenced)]))

    def read_code(self, cursors: list[Cursor], into: Contents) -> None:
        for cursor in cursors:
            kind = kind_of(cursor)
            if kind in _BRANCHES:
                self._decide(self._source.written(cursor) or self._heading_macro(cursor), into)
            elif kind == CursorKind.CONDITIONAL_OPERATOR:
                self._decide(self._operator(cursor, _TERNARY), into)
            elif kind == CursorKind.BINARY_OPERATOR:
                if is_logical(cursor):
                    self._decide(self._operator(cursor, _LOGICAL), into)
            elif kind == CursorKind.UNEXPOSED_EXPR:
                into.decisions.update(self._folds(cursor))
            elif kind in _VALUE_NAMES:
                self._read_name(cursor, into)
            elif kind in _CALLS and (name := self._called(cursor)):
                into.calls.add(name.decode())

    @staticmethod
    def _decide(place: Place | None, into: Contents) -> None:
        if place:
            into.decisions.add(place)
        else:
            into.generated_decisions += 1

    def _heading_macro(self, cursor: Cursor) -> Place | None:
        """The call of a macro that gives a loop's or a handler's head, but not its body."""
        if kind_of(cursor) not in _HEADED:
            return None
        body = cursor
        while kind_of(body) in _BRANCHES and not self._source.written(body):
            body = below(body)[-1]
        return self._source.place(cursor.location) if self._source.outside_macros(body) else None

    def _operator(self, cursor: Cursor, sign: re.Pattern[bytes]) -> Place | None:
        """libclang does not locate an operator, which stands between its first two operands."""
        left, right, *_ = below(cursor)
        start, end = self._source.place(left.extent.end), self._source.place(right.extent.start)
        match = sign.search(self._source.between(start, end))
        return start._replace(offset=start.offset + match.start()) if match else None

    def _folds(self, cursor: Cursor) -> list[Place]:
        """libclang has no kind for `(flags && ...)`."""
        if cursor.type.kind != TypeKind.DEPENDENT or not (start := self._source.written(cursor)):
            return []
        text = self._source.between(start, self._source.place(cursor.extent.end))
        return [start._replace(offset=start.offset + m.start()) for m in _FOLD.finditer(text)]

    def _read_name(self, cursor: Cursor, into: Contents) -> None:
        if not (place := self._source.written(cursor)):
            return
        declaration = cursor.referenced
        is_variable = declaration and kind_of(declaration) in VARIABLES
        if _LOGICAL.match(self._source.after(place)):  # overloaded, or not yet resolved
            into.decisions.add(place)
        elif is_variable and (owner := entities.enclosing_class(declaration)):
            into.fields.add((entities.class_id(owner), declaration.spelling))

    def _called(self, call: Cursor) -> bytes | None:
        """The name of a function, of a callable variable, or of a class being constructed."""
        children = below(call)
        if kind_of(call) == CursorKind.CXX_NEW_EXPR:  # placement arguments come first
            children = [child for child in children if kind_of(child).is_reference()]
        first = next(iter(children), None)
        if first and kind_of(first).is_reference():
            return self._constructed(call, first)
        while first and kind_of(first) == CursorKind.UNEXPOSED_EXPR:
            first = next(iter(below(first)), None)
        if not (first and kind_of(first) in _VALUE_NAMES and kind_of(call) == CursorKind.CALL_EXPR):
            return None
        start, end = self._source.written(first), self._source.place(first.extent.end)
        if not (start and end and plain(self._source.after(end)[:80]).lstrip().startswith(b"(")):
            return None
        name = _LAST_NAME.search(plain(self._source.between(start, end)))
        return name and name[1]

    def _constructed(self, call: Cursor, type_name: Cursor) -> bytes | None:
        is_object = call.type.get_canonical().kind in _CONSTRUCTED
        place = self._source.written(type_name)
        if place and (is_object or kind_of(call) == CursorKind.CXX_NEW_EXPR):
            name = _TYPE_CALLED.match(plain(self._source.after(place)))
            return name and name[1]
        return None
