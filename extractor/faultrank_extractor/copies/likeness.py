"""How much one function shares with each of several others, and whether that makes them copies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.copies.prints import GRAM, TOKEN, Hashes, Print, grams
from faultrank_extractor.model.arrays import (
    Flags,
    Floats,
    Ints,
    distinct,
    ints,
    largest_by,
    total_by,
)

NEAR_COPY = 0.7  # the similarity from which two functions are copies as wholes
_SAME_SHAPE = 0.9  # from which they may be short, and their names all differ
_SAME_WORDS = 0.3  # the share of their tokens that must otherwise agree to the letter
_BLOCK = 80  # tokens in a row that agree to the letter
_RENAMED_BLOCK = 150  # that agree in shape, not counting those that repeat earlier ones
_SLOT_BITS = 22
_SHAPES, _WORDS = range(2)  # the kinds of gram
_ALL = slice(None)

Lines = tuple[int, int]


class Twin(NamedTuple):
    row: int  # in the table of functions
    similarity: float  # the share of the two functions' tokens that match; 1 only if all do
    lines: Lines  # the first and last of its own that match: all, or those of the longest block
    their_lines: Lines  # the same, of the function that it is a twin of

    @property
    def is_whole(self) -> bool:
        """Otherwise the two share a block, and differ in the rest."""
        return self.similarity >= NEAR_COPY


class Body:
    """A print, unpacked."""

    def __init__(self, row: int, printed: Print) -> None:
        self.row, self.has_logic, self._first_line = row, printed.has_logic, printed.first_line
        self.tokens = np.frombuffer(printed.tokens, dtype=TOKEN)
        self.size, self.shape = len(self.tokens), self.tokens["shape"].tobytes()
        # Both hashes in one pass: the grams of its shapes, then those of its words.
        both = grams(np.concatenate([self.tokens["shape"], self.tokens["word"]]))
        self.grams: Hashes = both.reshape(2, -1)[:, : 1 - GRAM]

    def lines(self, block: slice = _ALL) -> Lines:
        """The first and last line under some of its grams."""
        start, stop, _ = block.indices(self.grams.shape[1])
        lines = self.tokens["line"]
        return self._first_line + lines.item(start), self._first_line + lines.item(stop + GRAM - 2)

    def lines_of(self, kind: int, block: Hashes) -> Lines:
        """Where it has another's block. A token or two that differ do not end that."""
        wanted, own = np.sort(block), self.grams[kind]
        hits = np.flatnonzero(wanted.take(wanted.searchsorted(own), mode="clip") == own)
        runs = np.split(hits, np.flatnonzero(np.diff(hits) > GRAM + 2) + 1)
        run = max(runs, key=len)
        return self.lines(slice(run[0], run[-1] + 1))


class Match(NamedTuple):
    twin: Twin
    shared: tuple[Flags, Flags]  # which grams of the function that it was compared with it has too
    kind: int  # of the grams that make it a twin
    block: slice


class Comparer:
    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, dtype=np.int32)

    def matches(self, body: Body, others: list[Body]) -> list[Match]:
        """Those of the others that are its twins."""
        sizes = ints([other.size for other in others])
        theirs = np.concatenate([other.grams for other in others], axis=1)
        by_shape = _Overlap(self._slots, body.grams[_SHAPES], theirs[_SHAPES], sizes)
        by_word = _Overlap(self._slots, body.grams[_WORDS], theirs[_WORDS], sizes)
        similarity = np.maximum(by_shape.similarity, by_word.similarity)
        has_logic = np.array([other.has_logic for other in others]) & body.has_logic
        is_near = (by_word.similarity >= _SAME_WORDS) & (by_shape.tokens >= _BLOCK)
        is_whole = np.where(
            has_logic,
            (similarity >= _SAME_SHAPE) | (similarity >= NEAR_COPY) & is_near,
            (by_word.similarity >= NEAR_COPY) & (by_word.tokens >= _BLOCK),
        )
        is_verbatim = by_word.longest >= _BLOCK
        may_be_renamed = has_logic & (by_shape.longest >= _RENAMED_BLOCK)
        # Lists have one shape whatever they hold, so only their words tell how alike they are.
        similarity = np.where(has_logic, similarity, by_word.similarity)

        found = []
        for at in np.flatnonzero(is_whole | is_verbatim | may_be_renamed).tolist():
            other, shared = others[at], (by_shape.ours[at], by_word.ours[at])
            kind = _WORDS if is_verbatim[at] else _SHAPES
            block = _ALL if is_whole[at] else _longest_run(shared[kind])
            if not (is_whole[at] or is_verbatim[at] or _is_varied(body.grams[_SHAPES, block])):
                continue
            is_same = body.shape == other.shape and similarity[at] >= NEAR_COPY
            share = 1.0 if is_same else min(int(similarity[at] * 100), 99) / 100
            if share >= NEAR_COPY:
                kind, block, lines = _SHAPES if has_logic[at] else _WORDS, _ALL, other.lines()
            else:
                lines = other.lines_of(kind, body.grams[kind, block])
            twin = Twin(other.row, share, lines, body.lines(block))
            found.append(Match(twin, shared, kind, block))
        return found


def _is_varied(shapes: Hashes) -> bool:
    return len(distinct(shapes.astype(np.int64))) + GRAM - 1 >= _RENAMED_BLOCK


class _Overlap:
    """The grams of one kind that a function has in common with each of the others."""

    def __init__(self, slots: NDArray[np.int32], ours: Hashes, theirs: Hashes, sizes: Ints) -> None:
        # A gram is known by one of its places in our function. The table is never cleared: what
        # an earlier function left there fails the comparison that follows.
        our_slots, count = ours >> 32 - _SLOT_BITS, len(ours)
        slots[our_slots] = np.arange(count)
        names = slots.take(our_slots)
        place = slots.take(theirs >> 32 - _SLOT_BITS)
        hits = np.flatnonzero(ours.take(place, mode="clip") == theirs)
        ends = (sizes - GRAM + 1).cumsum()
        owner = ends.searchsorted(hits, side="right")
        has = np.zeros((len(sizes), count), dtype=np.bool_)
        has[owner, place.take(hits)] = True
        self.ours: Flags = has.take(names, axis=1)

        our_owner, our_hits = self.ours.nonzero()
        our_tokens, our_longest = _cover(our_owner, our_hits, len(sizes))
        their_tokens, their_longest = _cover(owner, hits, len(sizes))
        self.tokens: Ints = np.minimum(our_tokens, their_tokens)
        self.longest: Ints = np.minimum(our_longest, their_longest)
        self.similarity: Floats = 2 * self.tokens / (sizes + count + GRAM - 1)


def _cover(owner: Ints, hits: Ints, owners: int) -> tuple[Ints, Ints]:
    """For each owner, the tokens under the grams that were hit: in all, and in the longest run."""
    spaced = hits + (owner << 32)
    is_first = np.ones(len(hits) + 1, dtype=np.bool_)
    np.not_equal(spaced[1:] - 1, spaced[:-1], out=is_first[1:-1])
    edges = is_first.nonzero()[0]
    firsts, sizes = edges[:-1], edges[1:] - edges[:-1] + GRAM - 1
    starts, owner = spaced.take(firsts), owner.take(firsts)
    longest = largest_by(owner, sizes, owners)
    sizes[:-1] = np.minimum(sizes[:-1], starts[1:] - starts[:-1])  # runs may overlap
    return total_by(owner, sizes, owners), longest


def _longest_run(flags: Flags) -> slice:
    text = flags.tobytes()
    run = max(text.split(b"\0"), key=len)
    start = text.find(run)
    return slice(start, start + len(run))
