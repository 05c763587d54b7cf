"""Which classes' code a commit changed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from faultrank.features.backtest.names import ClassIndex, Name, split_name
from faultrank_extractor import (
    Count,
    Entry,
    FileFacts,
    Location,
    Reader,
    Snapshot,
    SourceFile,
    UnitTable,
    Unreadable,
    language_of,
    row_path,
)

# The engine's fingerprints are blind to order and indentation, and a fix may change only those.
# So lines are compared, less comments. Strings are matched first, since they may hold `//` or `#`.
_STRING = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_LONG_STRING = rb'""".*?"""' + rb"|'''.*?'''"
_COMMENTS = {
    "cpp": re.compile(rb"(?P<comment>//[^\n]*|/\*.*?\*/)|" + _STRING, re.DOTALL),
    "python": re.compile(
        rb"(?P<comment>#[^\n]*|^[ \t]*[ru]?(?:%s))|%s|%s" % (_LONG_STRING, _LONG_STRING, _STRING),
        re.DOTALL | re.MULTILINE,
    ),
}

Code = Counter[tuple[int, int]]  # a class's row, and a hash of its code in one file


def read_code(
    location: Location, entries: Sequence[Entry], classes: ClassIndex, reader: Reader
) -> dict[Entry, Code | Unreadable]:
    """The code of the known classes in each version of a file."""
    snapshot = Snapshot(location, list(entries))
    languages = {entry: language for entry in entries if (language := language_of(entry.path))}
    facts = reader.read(snapshot, languages)
    code: dict[Entry, Code | Unreadable] = {}
    for entry, source in zip(entries, snapshot.read(entries), strict=True):
        if isinstance(source, Unreadable):
            code[entry] = source
        elif facts[entry].problem and not facts[entry].counts:
            code[entry] = Unreadable(facts[entry].problem)
        else:
            file = SourceFile(row_path(entry.path), languages[entry], facts[entry])
            code[entry] = _code_of_classes(file, source, classes)
    return code


def changed_rows(before: Iterable[Code], after: Iterable[Code]) -> set[int]:
    """The classes that were there before and differ after. A move alone changes nothing."""
    old, new = sum(before, Code()), sum(after, Code())
    changed = {row for row, _ in (old - new) + (new - old)}
    return changed & {row for row, _ in old}


def _code_of_classes(file: SourceFile, source: bytes, classes: ClassIndex) -> Code:
    if not file.facts.counts:
        return Code()
    counts = UnitTable([file]).counts
    lines = _code_lines(source, file.language)
    row_of_line = np.full(len(lines), -1)
    # Units come outermost first, so a nested class takes its lines from its parent.
    for unit, name, is_class in _owners(file.facts, counts[Count.PARENT].tolist()):
        rows = classes.find(name, file.path)
        if rows or is_class:
            span = slice(counts[Count.FIRST_LINE, unit] - 1, counts[Count.LAST_LINE, unit])
            row_of_line[span] = min(rows, default=-1)
    code: dict[int, list[bytes]] = {}
    for row, line in zip(row_of_line.tolist(), lines, strict=True):
        if row >= 0 and line:
            code.setdefault(row, []).append(line)
    return Code((row, hash(b"".join(own))) for row, own in code.items())


def _owners(facts: FileFacts, parents: list[int]) -> Iterator[tuple[int, Name, bool]]:
    """Each class and out-of-line method: its unit, its class's name, and whether it is a class."""
    written = {found.unit: found.name for found in facts.classes}
    classes = set(written)
    qualifiers = {function.unit: function.qualifier for function in facts.functions}
    written |= {function.unit: function.name for function in facts.functions}
    names: list[Name] = [()]
    for unit, parent in enumerate(parents[1:], start=1):
        qualifier = split_name(qualifiers.get(unit, ""))
        names.append((*names[parent], *qualifier, *split_name(written.get(unit, ""))))
        if unit in classes:
            yield unit, names[unit], True
        elif qualifier:
            yield unit, qualifier, False


def _code_lines(source: bytes, language: str) -> list[bytes]:
    """Each line without comments or spaces, but for Python's indentation."""

    def keep_line_ends(match: re.Match[bytes]) -> bytes:
        return b"\n" * match[0].count(b"\n") if match["comment"] else match[0]

    lines = _COMMENTS[language].sub(keep_line_ends, source).splitlines()
    if language == "python":
        return [line.rstrip() for line in lines]
    return [b"".join(line.split()) for line in lines]
