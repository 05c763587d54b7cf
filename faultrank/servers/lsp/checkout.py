"""What there is to say about the buffers of one checkout.

Ranks are those of HEAD, so that neither a keystroke nor a save costs a new ranking. What has been
done since is the gate's to judge.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from lsprotocol.types import Position, Range

from faultrank.features.check.checking import Gate
from faultrank.features.explain import Explainer, explainer_of
from faultrank.render.check import findings
from faultrank.render.ci.finding import Finding
from faultrank.servers.lsp import words
from faultrank.servers.lsp.buffers import Buffer
from faultrank.servers.lsp.placing import lines_in_buffer
from faultrank.signals.companions import Companions
from faultrank.workspace.fresh import KeptWorkspace
from faultrank.workspace.revision import Revision
from faultrank_extractor import InputError, name_parts, row_path
from faultrank_predictor.errors import TableError


class Flagged(NamedTuple):
    explainer: Explainer
    row: int

    @property
    def word(self) -> str:
        return name_parts(self.explainer.ranking.table["name"][self.row])[-1]


class Mark(NamedTuple):
    name: Range
    line: Range
    lens: str


class Checkout:
    """It lasts as long as its workspace. `log` is told why there are no ranks."""

    def __init__(self, workspace: KeptWorkspace, log: Callable[[str], None]) -> None:
        self._workspace, self._log = workspace, log
        self._gate = Gate(workspace)
        self._companions_of = cache(lambda path: self._companions.of_file(path))
        self._placed: dict[str, tuple[str, list[tuple[Mark, Flagged]]]] = {}  # with their text

    def findings(self, buffers: Sequence[Buffer], looks_again: bool) -> dict[str, list[Finding]]:
        """By URI. Each buffer stands in for its file, since a class may lie in several."""
        paths = {buffer.uri: self._path(buffer) for buffer in buffers}
        edits = {
            path: buffer.content
            for buffer in buffers
            if not self._workspace.once(_ignores, path := paths[buffer.uri])
        }
        found = (
            findings(self._gate.working_tree("HEAD", edits, edits, looks_again)) if edits else []
        )
        self._placed = {uri: kept for uri, kept in self._placed.items() if uri in paths}
        return {uri: [f for f in found if f.path == row_path(path)] for uri, path in paths.items()}

    def marks(self, buffer: Buffer) -> list[Mark]:
        return [mark for mark, _ in self._place(buffer)]

    def story(self, buffer: Buffer, position: Position) -> tuple[Range, list[str]] | None:
        """Of the flagged definition that begins in that line."""
        here = [one for one in self._place(buffer) if one[0].name.start.line == position.line]
        if not here:
            return None
        mark, (explainer, row) = min(here, key=lambda one: _distance(one[0].name, position))
        companions = self._companions_of(row_path(self._path(buffer)))
        return mark.name, words.story(explainer.explain(row), companions)

    def _path(self, buffer: Buffer) -> str:
        return buffer.file.relative_to(self._workspace.location.root).as_posix()

    def _place(self, buffer: Buffer) -> list[tuple[Mark, Flagged]]:
        if buffer.uri not in self._placed or self._placed[buffer.uri][0] != buffer.text:
            self._placed[buffer.uri] = buffer.text, self._find(buffer)
        return self._placed[buffer.uri][1]

    def _find(self, buffer: Buffer) -> list[tuple[Mark, Flagged]]:
        head, found = self._head, self._flagged.get(row_path(self._path(buffer)))
        if not (head and found):
            return []
        file = head.project.units.file.item(next(iter(found)))
        lines = lines_in_buffer(head.project, file, found, buffer.content, self._workspace.reader)
        placed = []
        for unit, line in sorted(lines.items(), key=lambda item: item[1]):
            one = found[unit]
            lens = words.lens(one.explainer.ranking, one.row)
            placed.append((Mark(buffer.range_of(line, one.word), buffer.range_of(line), lens), one))
        return placed

    @cached_property
    def _head(self) -> Revision | None:
        try:
            revision = self._workspace.at("HEAD")
        except InputError as error:
            self._log(str(error))
            return None
        for notice in revision.notices:
            self._log(str(notice))
        return revision

    @cached_property
    def _flagged(self) -> dict[str, dict[int, Flagged]]:
        """By path, and then by unit."""
        found = defaultdict[str, dict[int, Flagged]](dict)
        if not self._head:
            return found
        for level in ("class", "function"):
            try:
                explainer = explainer_of(self._head, level)
            except (InputError, TableError) as error:
                self._log(str(error))
                continue
            units, paths = self._head.project.unit_of_row(level), explainer.ranking.table["path"]
            for row in np.flatnonzero(explainer.ranking.flagged).tolist():
                found[paths[row]][units.item(row)] = Flagged(explainer, row)
        return found

    @cached_property
    def _companions(self) -> Companions:
        assert self._head
        return Companions(self._workspace, self._head)


def _ignores(workspace: KeptWorkspace, path: str) -> bool:
    return workspace.repository.ignores(path)


def _distance(name: Range, position: Position) -> int:
    column = position.character
    return max(name.start.character - column, column - name.end.character, 0)
