"""What a front end finds among a batch's tokens. Everything is counted from this."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from faultrank_extractor.model.arrays import Bytes, Flags, Ints
from faultrank_extractor.model.facts import FileFacts
from faultrank_extractor.model.limits import MAX_GROUPS, LimitError
from faultrank_extractor.tokens.flow import Flow
from faultrank_extractor.tokens.stream import NAMES, Tokens

_COLUMNS = 6  # that `UnitList.add` writes for a unit


class UnitList:
    """Collects a batch's units in source order. Units are numbered within their file."""

    def __init__(self) -> None:
        self._rows: list[int] = []
        self._count = 0

    def begin_file(self, edge_before: int, edge_after: int) -> None:
        self._count = 0
        self.add(edge_before, edge_after, edge_before, 0, False)

    def drop_file(self) -> None:
        del self._rows[-_COLUMNS * self._count :]

    def add(self, first: int, last: int, name: int, parent: int, is_class: bool) -> int:
        unit = self._count
        self._rows += (first, last, name, parent, is_class, unit)
        self._count = unit + 1
        return unit

    def finish(self) -> "Units":
        rows = np.fromiter(self._rows, np.int64, len(self._rows))
        first, last, name, parent, is_class, number = rows.reshape(-1, _COLUMNS).T.copy()
        if len(first) > MAX_GROUPS:
            raise LimitError(f"more than {MAX_GROUPS:,} definitions")
        top = np.arange(len(first)) - number
        return Units(first, last, name, parent + top, is_class > 0, top)


class Units(Struct, frozen=True):
    """A batch's units, numbered through all of its files."""

    first: Ints  # tokens
    last: Ints
    name: Ints
    parent: Ints
    is_class: Flags
    top: Ints  # unit 0 of the same file

    def __len__(self) -> int:
        return len(self.first)

    def are_functions(self) -> Flags:
        is_inner: Flags = self.top != np.arange(len(self))
        return is_inner & ~self.is_class

    def places(
        self, tokens: Tokens, positions: Ints, units: Ints
    ) -> Iterator[tuple[int, FileFacts, int]]:
        """Each token with its file's facts, and with its unit as that file numbers it."""
        files = np.searchsorted(tokens.batch.stops, tokens.start[positions]).tolist()
        facts = map(tokens.batch.facts.__getitem__, files)
        return zip(positions.tolist(), facts, (units - self.top[units]).tolist(), strict=True)

    def innermost(self) -> Ints:
        """The unit that each token belongs to."""
        # Where several changes meet, the last one holds: inner ends, outer ends, then a start.
        changes = np.concatenate([self.last[::-1] + 1, self.first])
        units = np.concatenate([self.parent[::-1], np.arange(len(self))])
        order = np.argsort(changes, kind="stable")
        return np.repeat(units[order][:-1], np.diff(changes[order]))


class Structure(Struct, frozen=True):
    tokens: Tokens
    units: Units
    unit_of: Ints  # of each token
    roles: Bytes  # of each token, as in vocabulary.py
    code_lines: Flags  # of each line
    statements: Ints  # a token of each
    decisions: Ints
    block_starts: Ints  # the tokens that open control blocks, in order
    block_ends: Ints
    flow: Flow
    references: tuple[Ints, Ints]  # the first and last tokens of qualified names
    comments: Ints  # tokens that count for nothing, as comments do


def qualified_names(tokens: Tokens, separator: str) -> tuple[Ints, Ints]:
    """The first and last token of each run of names such as `a.b.c`."""
    joints = tokens.where(separator)
    joints = joints[tokens.at(joints - 1, NAMES) & tokens.at(joints + 1, NAMES)]
    first = joints[np.diff(joints, prepend=-2) != 2] - 1
    last = joints[np.diff(joints, append=-2) != 2] + 1
    return first, last
