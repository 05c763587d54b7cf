"""A batch's tokens, as parallel arrays."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultrank_extractor.model.arrays import Bytes, Flags, Ints, ints
from faultrank_extractor.model.facts import EMPTIED_STRING
from faultrank_extractor.model.spelling import join_words
from faultrank_extractor.tokens.batch import Batch

# The kinds that every language has. Each language's syntax adds its own.
NAME = "n"
CAPITALS = "M"  # a name without lower case, as macros have
NUMBER = "0"
STRING = '"'
OTHER_OPERATOR = "+"
EDGE = "$"  # one before each file, one after
NAMES = NAME + CAPITALS
OPERANDS = NAMES + NUMBER + STRING


def _are_of(found: Bytes, kinds: str) -> Flags:
    """Comparisons use vector instructions, so several are faster than one look into a table."""
    first, *others = kinds.encode()
    matches: Flags = found == first
    for kind in others:
        matches |= found == kind
    return matches


@dataclass(frozen=True)
class Tokens:
    batch: Batch
    start: Ints  # offsets into the batch's text
    end: Ints
    symbol: Ints
    # One character for each token, its kind, so that regular expressions can match syntax.
    shape: bytes

    def __len__(self) -> int:
        return len(self.shape)

    @cached_property
    def kinds(self) -> Bytes:
        return np.frombuffer(self.shape, dtype=np.uint8)

    def are(self, kinds: str) -> Flags:
        return _are_of(self.kinds, kinds)

    def where(self, kinds: str) -> Ints:
        return np.flatnonzero(self.are(kinds))

    def at(self, positions: Ints, kinds: str) -> Flags:
        return _are_of(self.kinds.take(positions, mode="clip"), kinds)

    def matches(self, pattern: re.Pattern[bytes]) -> tuple[Ints, Ints]:
        """The first and the last token of each match of a pattern over the shape."""
        spans = ints([match.span() for match in pattern.finditer(self.shape)]).reshape(-1, 2)
        return spans[:, 0], spans[:, 1] - 1

    def word(self, position: int) -> str:
        return self.batch.text[self.start.item(position) : self.end.item(position)].decode()

    def spelling(self, first: int, stop: int) -> str:
        if stop - first == 1:
            return self.word(first)
        return join_words(map(self.word, range(first, stop)))

    def without_strings(self, first: int, stop: int) -> str:
        """As `spelling`, with each string emptied."""
        text, emptied, string = self.batch.text, EMPTIED_STRING.encode(), ord(STRING)
        starts, ends = self.start[first:stop].tolist(), self.end[first:stop].tolist()
        spans = zip(starts, ends, self.shape[first:stop], strict=True)
        words = [emptied if kind == string else text[start:end] for start, end, kind in spans]
        return join_words([b" ".join(words).decode()]) or " "

    def file_edges(self) -> Ints:
        """A row for each file: the edge token before it, and the one after."""
        return self.where(EDGE).reshape(-1, 2)

    def only(self, kept: Flags) -> "Tokens":
        shape = self.kinds[kept].tobytes()
        return Tokens(self.batch, self.start[kept], self.end[kept], self.symbol[kept], shape)

    def recast(self, positions: Ints, kind: str) -> "Tokens":
        shape = self.kinds.copy()
        shape[positions] = ord(kind)
        return replace(self, shape=shape.tobytes())
