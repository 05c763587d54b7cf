"""The calls into libclang that its Python bindings lack, or make too slowly for every cursor."""

import ctypes
import os
from collections.abc import Container
from ctypes import POINTER, byref, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

from clang.cindex import Cursor, SourceLocation, SourceRange, TranslationUnit

from clang import cindex
from faultrank_extractor.languages.clang import library

# A real path, or nothing for text in no file. libclang has a handle for each spelling of a path.
File = str

_LIBRARY = library.load()
_resolved = cache(os.path.realpath)
_CONTINUE, _RECURSE = 1, 2
_VISITOR = ctypes.CFUNCTYPE(ctypes.c_int, Cursor, Cursor, c_void_p)


class _RangeList(ctypes.Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(SourceRange)))


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"clang_{name}", _LIBRARY))


_file_location = _bind("getFileLocation", None, SourceLocation, *[c_void_p] * 4)
_tokenize = _bind("tokenize", None, TranslationUnit, SourceRange, c_void_p, c_void_p)
_token_location = _bind("getTokenLocation", SourceLocation, TranslationUnit, cindex.Token)
_dispose_tokens = _bind("disposeTokens", None, TranslationUnit, c_void_p, c_uint)
_file_contents = _bind("getFileContents", c_void_p, TranslationUnit, c_void_p, c_void_p)
_skipped_ranges = _bind("getSkippedRanges", POINTER(_RangeList), TranslationUnit, c_void_p)
_included_file = _bind("getIncludedFile", c_void_p, Cursor)
_visit_children = _bind("visitChildren", c_uint, Cursor, _VISITOR, c_void_p)
is_inline_namespace = _bind("Cursor_isInlineNamespace", c_uint, Cursor)
is_anonymous_member = _bind("Cursor_isAnonymousRecordDecl", c_uint, Cursor)
_specialised = _bind("getSpecializedCursorTemplate", Cursor, Cursor)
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


def spelling_of(unit: TranslationUnit, location: SourceLocation) -> SourceLocation:
    """Where a token came from, be it in a macro's body. A pasted token is in no file."""
    # Before libclang 19, `clang_getSpellingLocation` gives the macro's call.
    tokens, count = POINTER(cindex.Token)(), c_uint()
    _tokenize(unit, SourceRange.from_locations(location, location), byref(tokens), byref(count))
    spelt = _token_location(unit, tokens[0]) if count.value else location
    _dispose_tokens(unit, tokens, count)
    return spelt


def file_of(location: SourceLocation) -> File:
    return _resolved(location.file.name) if location.file else ""


def template_of(declaration: Cursor) -> Cursor | None:
    """What it specialises, or was instantiated from."""
    template = _specialised(declaration)
    template._tu = declaration._tu
    return template if template.data[0] else None


def included_name(directive: Cursor) -> str:
    """The path at which an `#include` found its file."""
    return _name_of(_included_file(directive))


@cache
def _real_path(handle: int | None) -> File:
    """Only for the one unit that a process keeps: a freed unit's handles are used again."""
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
