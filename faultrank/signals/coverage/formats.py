"""Cobertura XML, LCOV and coverage.py's JSON, read as streams: a report may outgrow the memory."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO
from xml.parsers import expat

from faultrank_extractor import InputError

_CHUNK = 1 << 20
_LONGEST_PIECE = 64 << 20  # a line, a tag, or one source file's JSON
_MOST_LINES = 2_000_000  # in a source file
_DEEPEST = 100
_BAD_BYTES = (EOFError, zlib.error, expat.ExpatError)
_UNKNOWN = "it is not Cobertura XML, LCOV or coverage.py's JSON"


@dataclass
class ReportedFile:
    """What a report says of one source file. It may say more of it later."""

    path: str
    roots: tuple[str, ...] = ()  # the folders, one of which the path starts from
    ran: dict[int, bool] = field(default_factory=dict)  # by executable line

    def add(self, line: int, has_run: bool) -> None:
        if line > _MOST_LINES:
            raise ValueError
        if line > 0:  # tools give line 0 to an empty file
            self.ran[line] = has_run or self.ran.get(line, False)


class _Refused(Exception):
    pass


def read_report(file: Path) -> Iterator[ReportedFile]:
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(file.open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            yield from _entries(stream)
    except (_Refused, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read coverage from {file}: {cause}") from error
    except (
        *_BAD_BYTES,
        ValueError,
        LookupError,
        TypeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(f"cannot read coverage from {file}: it is damaged or cut short") from error


def _entries(stream: io.BufferedReader) -> Iterator[ReportedFile]:
    opening = stream.peek(_CHUNK)
    if opening.startswith(b"SQLite format"):
        raise _Refused("it is coverage.py's own database: run `coverage xml`, and give that file")
    is_wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # PowerShell's `>`
    encoding = "utf-16" if is_wide else "utf-8-sig"
    start = opening.decode(encoding, "replace").lstrip()
    text = io.TextIOWrapper(stream, encoding, "replace")
    if start.startswith("<"):
        return _Cobertura().entries(text)
    if start.startswith("{"):
        return _coverage_py(_Json(text))
    if re.search(r"^(TN|SF):", start, re.MULTILINE):
        return _lcov(text)
    raise _Refused(_UNKNOWN if opening else "it is empty")


def _lcov(text: TextIO) -> Iterator[ReportedFile]:
    entry = None
    while line := text.readline(_LONGEST_PIECE):
        if line.startswith("DA:") and entry:
            number, hits = line[3:].split(",")[:2]
            entry.add(int(number), float(hits) != 0)  # a counter that overflowed is negative
        elif line.startswith("SF:"):
            entry = ReportedFile(line[3:].strip())
        elif line.startswith("end_of_record") and entry:
            yield entry
            entry = None
    if entry:
        raise ValueError


class _Cobertura:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._roots: tuple[str, ...] = ()
        self._source = ""
        self._entry = ReportedFile("")
        self._finished: list[ReportedFile] = []

    def entries(self, text: TextIO) -> Iterator[ReportedFile]:
        parser = expat.ParserCreate()  # it fetches no DTD unless it is given a handler to do so
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._refuse_entity
        chunk, fed = text.read(_CHUNK).lstrip(), 0
        while chunk:
            parser.Parse(chunk)
            fed += len(chunk)
            if max(fed - parser.CurrentByteIndex, len(self._source)) > _LONGEST_PIECE:
                raise ValueError
            yield from self._finished
            self._finished.clear()
            chunk = text.read(_CHUNK)
        parser.Parse("", True)
        yield from self._finished

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "line" and self._open[-2:] == ["class", "lines"]:  # a method's are repeats
            self._entry.add(int(attributes["number"]), float(attributes["hits"]) != 0)
        elif (not self._open and tag != "coverage") or tag == "project":  # the latter is Clover's
            raise _Refused(_UNKNOWN)
        elif tag == "class":
            self._entry = ReportedFile(attributes["filename"], self._roots)
        elif len(self._open) > _DEEPEST:
            raise ValueError
        self._open.append(tag)

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "class":
            self._finished.append(self._entry)
        elif tag == "source":
            self._roots, self._source = (*self._roots, self._source.strip()), ""

    def _text(self, text: str) -> None:
        if self._open[-1] == "source":
            self._source += text

    def _refuse_entity(self, *declaration: object) -> None:
        raise _Refused("it declares XML entities, which no coverage tool does")


class _Json:
    """Walks the outer objects, so that only one inner value at a time is in memory."""

    _SPACE = re.compile(r"\s*")

    def __init__(self, text: TextIO) -> None:
        self._text, self._buffer, self._at = text, "", 0

    def members(self) -> Iterator[str]:
        """The keys of the object that comes next. The caller reads each one's value."""
        self._take("{")
        while self._next() != "}":
            key = self.value()
            self._take(":")
            yield str(key)
            if self._next() != "}":
                self._take(",")
        self._take("}")

    def value(self) -> Any:
        self._next()
        while True:
            try:
                value, self._at = json.JSONDecoder().raw_decode(self._buffer, self._at)
                return value
            except json.JSONDecodeError:
                self._read_more()

    def _take(self, mark: str) -> None:
        if self._next() != mark:
            raise _Refused(_UNKNOWN)
        self._at += 1

    def _next(self) -> str:
        while True:
            space = self._SPACE.match(self._buffer, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._buffer):
                return self._buffer[self._at]
            self._read_more()

    def _read_more(self) -> None:
        rest = self._buffer[self._at :]
        if len(rest) > _LONGEST_PIECE or not (more := self._text.read(max(_CHUNK, len(rest)))):
            raise ValueError
        self._buffer, self._at = rest + more, 0


def _coverage_py(document: _Json) -> Iterator[ReportedFile]:
    keys = set()
    for key in document.members():
        keys.add(key)
        if key != "files":
            document.value()
            continue
        for path in document.members():
            lines, entry = document.value(), ReportedFile(path)
            # Unlike its other formats, this one lists an excluded line that ran.
            for line in set(lines["executed_lines"]).difference(lines.get("excluded_lines", ())):
                entry.add(int(line), True)
            for line in lines["missing_lines"]:
                entry.add(int(line), False)
            yield entry
    if "files" not in keys:
        raise _Refused(_UNKNOWN)
