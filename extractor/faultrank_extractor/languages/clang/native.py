"""The calls into libclang that its Python bindings lack, or make too slowly for every cursor."""

import ctypes
import os
from collections.abc import Container
from ctypes import POINTER, byref, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

from clang.cindex import Cursor, SourceLocation, SourceRange, TranslationUnit

from clang import cindex

# A real path, or nothing for text in no file. libclang has a handle for each spelling of a path.
File = str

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
_file_named = _bind("getFile", c_void_p, TranslationUnit, ctypes.c_char_p)


def kind_of(node: Cursor | cindex.Type) -> int:
    """0 for an invalid type. `node.kind` fails on kinds that the bindings have no name for."""
    return int(node._kind_id)


def identity_of(declaration: Cursor) -> int:
    return int(declaration.data[0])


def place_of(location: SourceLocation) -> tuple[File, int]:
    """Where something is written: in a macro's argument, or else where the macro is called."""
    file, offset = c_void_p(), c_uint()
    _file_location(location, byref(file), None, None, byref(offset))
    return _real_path(file.value), offset.value


def file_spelling(location: SourceLocation) -> File:
    """The file that a token came from, be it in a macro's body. A pasted token has none."""
    file = c_void_p()
    _spelling_location(location, byref(file), None, None, None)
    return _real_path(file.value)


def included_name(directive: Cursor) -> str:
    """The path at which an `#include` found its file."""
    return _name_of(_included_file(directive))


@cache  # a process parses one unit, so handles are never reused
def _real_path(handle: int | None) -> File:
    return os.path.realpath(_name_of(handle)) if handle else ""


def _name_of(handle: int | None) -> str:
    return str(cindex.File(ctypes.cast(handle, cindex.c_object_p)).name) if handle else ""


def contents_of(unit: TranslationUnit, file: File) -> bytes:
    size = c_size_t()
    start = _file_contents(unit, _file_named(unit, os.fsencode(file)), byref(size))
    return ctypes.string_at(start, size.value) if start else b""


def inactive_ranges(unit: TranslationUnit, file: File) -> list[int]:
    found = _skipped_ranges(unit, _file_named(unit, os.fsencode(file))).contents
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
