"""How much one function shares with each of several others, and whether that makes them copies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.copies.prints import GRAM, TOKEN, Hashes, Print, grams
from faultrank_extractor.model.arrays import Flags, Floats, Ints, ints, largest_by, total_by

NEAR_COPY = 0.7  # the similarity from which two functions are copies as wholes
_SAME_SHAPE = 0.9  # from which they may be short, and their names all differ
_SAME_WORDS = 0.3  # the share of their tokens that must otherwise agree to the letter
_BLOCK = 80  # tokens in a row that agree to the letter
_RENAMED_BLOCK = 150  # that agree in shape, not counting those that repeat earlier ones
_SLOT_BITS = 22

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
        self.size = len(self.tokens)
        # Both hashes in one pass: the grams of its shapes, then those of its words.
        both = grams(np.concatenate([self.tokens["shape"], self.tokens["word"]]))
        self.grams: Hashes = both.reshape(2, -1)[:, : 1 - GRAM]

    def lines(self, first: int, last: int) -> Lines:
        lines = self.tokens["line"]
        return self._first_line + int(lines[first]), self._first_line + int(lines[last])


class Match(NamedTuple):
    twin: Twin
    shared: Flags  # which grams of the function that it was compared with it has too
    block: slice  # those that make it a twin


class Comparer:
    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, dtype=np.int32)

    def matches(self, body: Body, others: list[Body]) -> list[Match]:
        """Those of the others that are its twins."""
        sizes = ints([other.size for other in others])
        theirs = np.concatenate([other.grams for other in others], axis=1)
        by_shape = _Overlap(self._slots, body.grams[0], theirs[0], sizes)
        by_word = _Overlap(self._slots, body.grams[1], theirs[1], sizes)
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
            other, overlap = others[at], by_word if is_verbatim[at] else by_shape
            is_same = np.array_equal(body.grams[0], other.grams[0])
            share = 1.0 if is_same else min(int(similarity[at] * 100), 99) / 100
            if share >= NEAR_COPY and (is_whole[at] or is_verbatim[at]):
                block, lines = slice(None), (other.lines(0, -1), body.lines(0, -1))
            else:
                block, their_block = overlap.blocks(at)
                variety = len(set(body.grams[0, block].tolist())) + GRAM - 1
                if not is_verbatim[at] and variety < _RENAMED_BLOCK:
                    continue
                lines = _lines(other, their_block), _lines(body, block)
            found.append(Match(Twin(other.row, share, *lines), by_shape.ours[at], block))
        return found


def _lines(body: Body, block: slice) -> Lines:
    return body.lines(block.start, block.stop + GRAM - 2)


class _Overlap:
    """The grams of one kind that a function has in common with each of the others."""

    def __init__(self, slots: NDArray[np.int32], ours: Hashes, theirs: Hashes, sizes: Ints) -> None:
        # A gram is known by one of its places in our function. The table is never cleared: what
        # an earlier function left there fails the comparison that follows.
        our_slots, count = ours >> 32 - _SLOT_BITS, len(ours)
        slots[our_slots] = np.arange(count)
        self._names = slots.take(our_slots)
        self._place = slots.take(theirs >> 32 - _SLOT_BITS)
        hits = np.flatnonzero(ours.take(self._place, mode="clip") == theirs)
        self._ends = (sizes - GRAM + 1).cumsum()
        self._theirs, self._ours = theirs, ours
        owner = self._ends.searchsorted(hits, side="right")
        has = np.zeros((len(sizes), count), dtype=np.bool_)
        has[owner, self._place.take(hits)] = True
        self.ours: Flags = has.take(self._names, axis=1)

        our_owner, our_hits = self.ours.nonzero()
        our_tokens, our_longest = _cover(our_owner, our_hits, len(sizes))
        their_tokens, their_longest = _cover(owner, hits, len(sizes))
        self.tokens: Ints = np.minimum(our_tokens, their_tokens)
        self.longest: Ints = np.minimum(our_longest, their_longest)
        self.similarity: Floats = 2 * self.tokens / (sizes + count + GRAM - 1)

    def blocks(self, other: int) -> tuple[slice, slice]:
        """The longest run of our grams that another has, and where it has them."""
        block = _longest_run(self.ours[other])
        theirs = self._theirs[self._ends[other - 1] if other else 0 : self._ends[other]]
        wanted = np.sort(self._ours[block])
        return block, _longest_run(wanted.take(wanted.searchsorted(theirs), mode="clip") == theirs)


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
