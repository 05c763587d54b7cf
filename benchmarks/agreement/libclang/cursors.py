"""Walking the tree. The bindings' own ways call into libclang several times for each cursor."""

from collections.abc import Callable
from ctypes import CFUNCTYPE, c_int, c_uint, c_void_p

from clang.cindex import Cursor, CursorKind

from faultrank_extractor.languages.clang import library

_KINDS = {kind.value: kind for kind in vars(CursorKind).values() if isinstance(kind, CursorKind)}
_VISITOR = CFUNCTYPE(c_int, Cursor, Cursor, c_void_p)
_visit = CFUNCTYPE(c_uint, Cursor, _VISITOR, c_void_p)(("clang_visitChildren", library.load()))
_NEXT_SIBLING, _RECURSE = 1, 2


def kind_of(cursor: Cursor) -> CursorKind:
    """The bindings have no name for a few kinds of expression."""
    return _KINDS.get(cursor._kind_id, CursorKind.UNEXPOSED_EXPR)


def below(parent: Cursor, enters: Callable[[Cursor], bool] | None = None) -> list[Cursor]:
    """The children of a cursor, and those of each cursor that it enters."""
    found, unit = [], parent._tu

    def visit(cursor: Cursor, _: Cursor, data: None) -> int:
        cursor._tu = unit
        found.append(cursor)
        return _RECURSE if enters and enters(cursor) else _NEXT_SIBLING

    _visit(parent, _VISITOR(visit), None)
    return found
