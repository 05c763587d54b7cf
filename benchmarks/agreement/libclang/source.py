"""Where a translation unit's cursors stand in the project's files, and what is written there."""

import os
import re
from collections.abc import Callable
from ctypes import POINTER, Structure, byref, c_char_p, c_uint, c_void_p
from typing import Any, NamedTuple

from clang.cindex import Cursor, SourceLocation, SourceRange, TranslationUnit

from benchmarks.agreement.oracle import Subject
from faultrank_extractor.languages.clang import library
from faultrank_extractor.languages.clang.native import spelling_of

_TEMPLATE_ARGUMENTS = re.compile(rb"<[^<>;]*>")
_AND_OR = (20, 21)
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)


class Place(NamedTuple):
    path: str
    line: int
    offset: int


class _Ranges(Structure):
    _fields_ = [("count", c_uint), ("ranges", POINTER(SourceRange))]


def _native(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function that the Python bindings lack, or wrap too slowly."""
    function = library.load()[name]
    function.restype, function.argtypes = result, arguments
    return function


_LOCATION = (None, SourceLocation, POINTER(c_void_p), POINTER(c_uint), c_void_p, POINTER(c_uint))
_file_location = _native("clang_getFileLocation", *_LOCATION)
_expansion_location = _native("clang_getExpansionLocation", *_LOCATION)
_operator_kind = _native("clang_getCursorBinaryOperatorKind", c_uint, Cursor)
_get_file = _native("clang_getFile", c_void_p, TranslationUnit, c_char_p)
_skipped_ranges = _native("clang_getSkippedRanges", POINTER(_Ranges), TranslationUnit, c_void_p)
_dispose_ranges = _native("clang_disposeSourceRangeList", None, POINTER(_Ranges))


class Source:
    """The project's files that one translation unit reads."""

    def __init__(self, unit: TranslationUnit, subject: Subject) -> None:
        self._unit = unit
        self._paths: dict[int | None, str] = {}
        self.texts: dict[str, bytes] = {}
        for name in {unit.spelling, *(found.include.name for found in unit.get_includes())}:
            path = os.path.relpath(os.path.realpath(name), subject.root)
            if path in subject.languages:
                self._paths[_get_file(unit, os.fsencode(name))] = path
                self.texts[path] = (subject.root / path).read_bytes()

    def inactive_lines(self) -> dict[str, set[int]]:
        lines = {}
        for file, path in self._paths.items():
            skipped = _skipped_ranges(self._unit, file)
            ranges = skipped.contents.ranges[: skipped.contents.count]
            lines[path] = {n for r in ranges for n in range(r.start.line, r.end.line + 1)}
            _dispose_ranges(skipped)
        return lines

    def _place(self, locate: Callable[..., None], location: SourceLocation) -> Place | None:
        file, line, offset = c_void_p(), c_uint(), c_uint()
        locate(location, byref(file), byref(line), None, byref(offset))
        path = self._paths.get(file.value)
        return Place(path, line.value, offset.value) if path else None

    def place(self, location: SourceLocation) -> Place | None:
        """What a macro generates stands where the macro is called."""
        return self._place(_file_location, location) or self._place(_expansion_location, location)

    def written(self, cursor: Cursor) -> Place | None:
        """None for what comes from a macro's body. A macro's arguments are written."""
        place = self.place(cursor.location)
        spelt = self._place(_file_location, spelling_of(self._unit, cursor.location))
        return place if place == spelt else None

    def outside_macros(self, cursor: Cursor) -> bool:
        place = self.written(cursor)
        return bool(place) and place == self._place(_expansion_location, cursor.location)

    def after(self, place: Place) -> bytes:
        return self.texts[place.path][place.offset : place.offset + 600]

    def between(self, start: Place | None, end: Place | None) -> bytes:
        is_stretch = start and end and start.path == end.path
        return self.texts[start.path][start.offset : end.offset] if is_stretch else b""

    def ends_with_brace(self, cursor: Cursor) -> bool:
        end = self.place(cursor.extent.end)
        return bool(end and self.texts[end.path][end.offset - 1] == ord("}"))


def is_pasted(cursor: Cursor) -> bool:
    """Whether its name is spelt in no file."""
    return spelling_of(cursor.translation_unit, cursor.location).file is None


def is_logical(operator: Cursor) -> bool:
    return _operator_kind(operator) in _AND_OR


def plain(text: bytes) -> bytes:
    """Without comments or template arguments."""
    text, replaced = _COMMENT.sub(b" ", text), 1
    while replaced:
        text, replaced = _TEMPLATE_ARGUMENTS.subn(b"", text)
    return text
