"""How alike an old row and a new one are, going by the names and literals in them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultrank_extractor.matching.identity import SAMPLE_SIZE, Identities
from faultrank_extractor.model.arrays import Ints

# A word in more of the candidates than this says nothing about which is which.
_MOST_ROWS_PER_WORD = 12
_CANDIDATES_PER_ROW = 8
_ABOVE_ALL_WORDS = 1 << 32
_WEIGHT_OF_RAREST = 1000  # whole numbers sum alike in any order


class Likeness(NamedTuple):
    share: float  # of the two rows' words, by weight, that both have
    words: int  # that both have


class Words:
    """The sample of each row of one project."""

    def __init__(self, rows: Identities) -> None:
        self._words = rows.words
        self._bounds: list[int] = [0, *np.cumsum(rows.word_counts).tolist()]
        self._sets: dict[int, frozenset[int]] = {}

    def of(self, row: int) -> frozenset[int]:
        if row not in self._sets:
            start, stop = self._bounds[row : row + 2]
            self._sets[row] = frozenset(self._words[start:stop].tolist())
        return self._sets[row]

    def horizon(self, row: int) -> int:
        """The highest hash up to which the row's sample is complete."""
        start, stop = self._bounds[row : row + 2]
        return int(self._words[stop - 1]) if stop - start == SAMPLE_SIZE else _ABOVE_ALL_WORDS

    def frequencies(self) -> tuple[Ints, Ints]:
        """Each word, and the number of rows that have it."""
        return np.unique(self._words.astype(np.int64), return_counts=True)


class Similarity:
    def __init__(self, old: Words, new: Words) -> None:
        self._old, self._new = old, new

    def candidates(self, olds: list[int], news: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs worth comparing: among many rows, those that share the most rare words."""
        if min(len(olds), len(news)) <= _CANDIDATES_PER_ROW:
            yield from ((old, new) for new in news for old in olds)
            return
        rows_with: defaultdict[int, list[int]] = defaultdict(list)
        for old in olds:
            for word in self._old.of(old):
                rows_with[word].append(old)
        rare = {word: rows for word, rows in rows_with.items() if len(rows) <= _MOST_ROWS_PER_WORD}
        for new in news:
            shared = Counter(old for word in self._new.of(new) for old in rare.get(word, ()))
            for old in sorted(shared, key=lambda old: (-shared[old], old))[:_CANDIDATES_PER_ROW]:
                yield old, new

    def likeness(self, old: int, new: int) -> Likeness:
        before, after = self._old.of(old), self._new.of(new)
        shared = before & after
        if not shared:
            return Likeness(0, 0)
        horizon = min(self._old.horizon(old), self._new.horizon(new))
        weight = self._weights
        in_both = sum(map(weight.__getitem__, shared))
        in_one = sum(weight[word] for word in before ^ after if word <= horizon)
        return Likeness(in_both / (in_both + in_one), len(shared))

    @cached_property
    def _weights(self) -> dict[int, int]:
        """A common word counts for little, or siblings written to one pattern would look alike."""
        words, rows = np.concatenate([self._old.frequencies(), self._new.frequencies()], axis=1)
        order = np.argsort(rows)  # so that the higher of a word's two counts is the one kept
        weights = np.ceil(_WEIGHT_OF_RAREST / np.sqrt(rows[order])).astype(np.int64)
        return dict(zip(words[order].tolist(), weights.tolist(), strict=True))
