"""Walking the tree. The bindings' own ways call into libclang several times for each cursor."""

from collections.abc import Callable

from clang.cindex import Cursor, CursorKind, conf, cursor_visit_callback

_KINDS = {kind.value: kind for kind in CursorKind}
_NEXT_SIBLING, _RECURSE = 1, 2


def kind_of(cursor: Cursor) -> CursorKind:
    return _KINDS[cursor._kind_id]


def below(parent: Cursor, enters: Callable[[Cursor], bool] | None = None) -> list[Cursor]:
    """The children of a cursor, and those of each cursor that it enters."""
    found, unit = [], parent._tu

    def visit(cursor: Cursor, _: Cursor, data: None) -> int:
        cursor._tu = unit
        found.append(cursor)
        return _RECURSE if enters and enters(cursor) else _NEXT_SIBLING

    conf.lib.clang_visitChildren(parent, cursor_visit_callback(visit), None)
    return found
