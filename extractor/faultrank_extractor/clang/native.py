"""The calls into libclang that its Python bindings lack, or make too slowly for every cursor."""

import ctypes
from collections.abc import Container
from ctypes import POINTER, byref, c_size_t, c_uint, c_void_p
from typing import Any

from clang.cindex import Cursor, SourceLocation, SourceRange, TranslationUnit

from clang import cindex

FileHandle = int
Place = tuple[FileHandle | None, int]  # and an offset

_CONTINUE, _RECURSE = 1, 2
_VISITOR = ctypes.CFUNCTYPE(ctypes.c_int, Cursor, Cursor, c_void_p)


class _RangeList(ctypes.Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(SourceRange)))


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"clang_{name}", cindex.conf.lib))


_LOCATION = (None, SourceLocation, c_void_p, c_void_p, c_void_p, c_void_p)
_file_location = _bind("getFileLocation", *_LOCATION)
_spelling_location = _bind("getSpellingLocation", *_LOCATION)
_file_contents = _bind("getFileContents", c_void_p, TranslationUnit, c_void_p, c_void_p)
_skipped_ranges = _bind("getSkippedRanges", POINTER(_RangeList), TranslationUnit, c_void_p)
_included_file = _bind("getIncludedFile", c_void_p, Cursor)
_visit_children = _bind("visitChildren", c_uint, Cursor, _VISITOR, c_void_p)
is_inline_namespace = _bind("Cursor_isInlineNamespace", c_uint, Cursor)
file_named = _bind("getFile", c_void_p, TranslationUnit, ctypes.c_char_p)


def kind_of(node: Cursor | cindex.Type) -> int:
    """0 for an invalid type. `node.kind` fails on kinds that the bindings have no name for."""
    return int(node._kind_id)


def identity_of(declaration: Cursor) -> int:
    return int(declaration.data[0])


def place_of(location: SourceLocation) -> Place:
    """Where something is written: in a macro's argument, or else where the macro is called."""
    file, offset = c_void_p(), c_uint()
    _file_location(location, byref(file), None, None, byref(offset))
    return file.value, offset.value


def file_spelling(location: SourceLocation) -> FileHandle | None:
    """The file that a token came from, be it in a macro's body. None for a pasted token."""
    file = c_void_p()
    _spelling_location(location, byref(file), None, None, None)
    return file.value


def name_of(file: FileHandle) -> str:
    return str(cindex.File(ctypes.cast(file, cindex.c_object_p)).name)


def contents_of(unit: TranslationUnit, file: FileHandle) -> bytes:
    size = c_size_t()
    start = _file_contents(unit, file, byref(size))
    return ctypes.string_at(start, size.value) if start else b""


def included_file(directive: Cursor) -> FileHandle | None:
    file: FileHandle | None = _included_file(directive)
    return file


def inactive_ranges(unit: TranslationUnit, file: FileHandle) -> list[int]:
    found = _skipped_ranges(unit, file).contents
    ranges = found.ranges[: found.count]
    return [place_of(edge)[1] for skipped in ranges for edge in (skipped.start, skipped.end)]


def gather(cursor: Cursor, kinds: Container[int], leaves: Container[int] | None) -> list[Cursor]:
    """The descendants of some kinds, but none below `leaves`. Without leaves, only children."""
    found: list[Cursor] = []

    def visit(child: Cursor, parent: Cursor, data: None) -> int:
        kind = child._kind_id
        if kind in kinds:
            child._tu = cursor._tu
            found.append(child)
        return _CONTINUE if leaves is None or kind in leaves else _RECURSE

    _visit_children(cursor, _VISITOR(visit), None)
    return found
