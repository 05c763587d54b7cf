"""The code that a change really edits, function by function.

Comments, docstrings, layout and the place of a function do not count. The order of statements and
the blocks that they are in do, though a fingerprint is blind to both.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from faultrank_extractor.delta import Delta
from faultrank_extractor.history.fragments import run_together, without_comments
from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.model.facts import Line
from faultrank_extractor.project.rows import Project
from faultrank_extractor.tokens.batch import Batch

OUTSIDE = -1  # in place of a function's row
_LAYOUT = re.compile(rb'("(?:\\.|[^"\\])*")|[\s\0]+|\\$')


class CodeLine(NamedTuple):
    path: str
    number: int
    code: bytes  # without comments and layout
    other_path: str  # of its file on the other side of the change; empty if there is none
    across: int  # the line there at which its hunk begins

    @property
    def successor(self) -> tuple[str, int] | None:
        """Where a removed line was, in the new project."""
        return (self.other_path, self.across) if self.other_path else None


@dataclass
class CodeEdit:
    """Of one function, or of one file's code outside functions."""

    old_row: int  # OUTSIDE also where one side lacks the function
    new_row: int
    removed: list[CodeLine] = field(default_factory=list)
    added: list[CodeLine] = field(default_factory=list)


class Code:
    """Some files of a project, line by line."""

    def __init__(self, project: Project, paths: Sequence[str]) -> None:
        files = {file.path: file for file in project.files}
        self._lines, self._is_indented = {}, {}
        for path, text in project.texts(paths).items():
            language, batch = LANGUAGES[files[path].language], Batch([text.encode() + b"\n"])
            bare = without_comments(language, batch)[batch.starts[0] : batch.stops[0]]
            lines = [b"", *bare.replace(b"'", b'"').split(b"\n")]
            for number in re.finditer(
                b"%c" % Line.DOCSTRING, files[path].facts.lines[: len(lines) - 1]
            ):
                lines[number.end()] = b""
            self._lines[path], self._is_indented[path] = lines, language.is_indented

    def at(self, path: str, number: int) -> bytes:
        lines = self._lines[path]
        return _LAYOUT.sub(rb"\1", lines[number]) if number < len(lines) else b""

    def shape(self, path: str, numbers: Iterable[int]) -> list[tuple[int, bytes]]:
        """What stays the same however these lines are laid out: each statement, and its depth."""
        statements: list[tuple[int, list[bytes]]] = []
        brackets, goes_on = 0, False
        for number in numbers:
            if code := self.at(path, number):
                line = self._lines[path][number]
                if not statements or (self._is_indented[path] and brackets <= 0 and not goes_on):
                    statements.append((len(line) - len(line.lstrip()), []))
                    brackets = 0
                statements[-1][1].append(code)
                brackets += sum(map(code.count, b"([{")) - sum(map(code.count, b")]}"))
                goes_on = line.endswith(b"\\")
        indents = sorted({indent for indent, _ in statements})
        return [(indents.index(indent), run_together(parts)) for indent, parts in statements]


def changed_code(delta: Delta) -> list[CodeEdit]:
    """The delta's projects hold only the files that differ."""
    old, new = _Side(delta.old), _Side(delta.new)
    pairs = _file_pairs(delta)
    old_row = delta.pairs("function").old_row.tolist()
    new_row = {was: now for now, was in enumerate(old_row)}
    edits: dict[tuple[int, int, int], CodeEdit] = {}
    relaid: set[CodeLine] = set()

    def edit_of(was: int, now: int, file: int) -> CodeEdit:
        key = was, now, file if was == now == OUTSIDE else 0
        return edits.setdefault(key, CodeEdit(was, now))

    for at, ((was, now), hunks) in enumerate(zip(pairs, delta.hunks(pairs), strict=True)):
        for hunk in hunks:
            removed = old.lines(was, hunk.removed, now, max(hunk.added.start - (not hunk.added), 1))
            added = new.lines(now, hunk.added, was, hunk.removed.start)
            if run_together(line.code for line in removed) == run_together(
                line.code for line in added
            ):
                relaid.update(removed + added)
            for line in removed:
                row = old.rows[was][line.number]
                partner = OUTSIDE if row == OUTSIDE else new_row.get(row, OUTSIDE)
                edit_of(row, partner, at).removed.append(line)
            for line in added:
                row = new.rows[now][line.number]
                edit_of(OUTSIDE if row == OUTSIDE else old_row[row], row, at).added.append(line)

    return [
        _narrowed(edit, relaid)
        for (was, now, at), edit in edits.items()
        if (was == OUTSIDE) != (now == OUTSIDE)
        or old.own_shape(was, pairs[at][0]) != new.own_shape(now, pairs[at][1])
    ]


def _file_pairs(delta: Delta) -> list[tuple[str, str]]:
    old, new = ([file.path for file in side.files] for side in (delta.old, delta.new))
    sources = delta.pairs("file").old_row.tolist()
    pairs = [(old[was] if was >= 0 else "", path) for was, path in zip(sources, new, strict=True)]
    return pairs + [(old[was], "") for was in sorted({*range(len(old))} - {*sources})]


def _narrowed(edit: CodeEdit, relaid: set[CodeLine]) -> CodeEdit:
    """Without the lines that only moved or were laid out anew, unless that is all there is."""
    removed, added = ([x for x in side if x not in relaid] for side in (edit.removed, edit.added))
    fewest = _unmatched(removed, added), _unmatched(added, removed)
    sides = next(filter(any, (fewest, (removed, added), (edit.removed, edit.added))))
    return CodeEdit(edit.old_row, edit.new_row, *sides)


def _unmatched(lines: list[CodeLine], others: list[CodeLine]) -> list[CodeLine]:
    left, unmatched = Counter(line.code for line in others), []
    for line in lines:
        left[line.code] -= 1
        unmatched += [line] * (left[line.code] < 0)
    return unmatched


class _Side(Code):
    def __init__(self, project: Project) -> None:
        paths = [file.path for file in project.files]
        super().__init__(project, paths)
        rows = {path: np.full(len(self._lines[path]) + 1, OUTSIDE) for path in paths}
        spans = project.spans("function")
        self._paths = [paths[file] for file in spans.file.tolist()]
        # An inner function comes later, and so paints over the one around it.
        for row, (first, last) in enumerate(zip(spans.first_line, spans.last_line, strict=True)):
            rows[self._paths[row]][first : last + 1] = row
        self.rows = {path: of.tolist() for path, of in rows.items()}
        self._own: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for path, of in self.rows.items():
            for number, row in enumerate(of):
                self._own[path, row].append(number)

    def lines(self, path: str, numbers: range, other_path: str, across: int) -> list[CodeLine]:
        codes = ((number, self.at(path, number)) for number in numbers)
        return [CodeLine(path, number, code, other_path, across) for number, code in codes if code]

    def own_shape(self, row: int, path: str) -> list[tuple[int, bytes]]:
        """Of a function or, for OUTSIDE, of the file's other code."""
        path = path if row == OUTSIDE else self._paths[row]
        return self.shape(path, self._own[path, row])
