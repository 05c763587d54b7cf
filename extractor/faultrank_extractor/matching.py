"""Which row of an older project each row of a newer one is, through moves and renames.

Rules are tried from the surest to the loosest, each on the rows that are still unpaired.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from faultrank_extractor.arrays import Ints, ints
from faultrank_extractor.identity import SAMPLE_SIZE, Identities, identify, split_name
from faultrank_extractor.project import Project

# A word in more unpaired rows than this says nothing about which row is which.
_MOST_ROWS_PER_WORD = 12
_CANDIDATES_PER_ROW = 8
_ABOVE_ALL_WORDS = 1 << 32


class _Evidence(NamedTuple):
    """What two rows must have in common: a share of their words, and a number of them."""

    share: float
    words: int


_NONE = _Evidence(0, 0)
_FOR_SAME_NAME = _Evidence(0.3, 3)
_FOR_RENAME_IN_PLACE = _Evidence(0.5, 5)
_FOR_RENAME = _Evidence(0.5, 10)
_FOR_PURE_RENAME_IN_PLACE = _Evidence(1, 3)
_FOR_PURE_RENAME = _Evidence(1, 6)


def match_rows(old: Project, new: Project, level: str) -> Ints:
    """For each row of the new project's table, its row in the old one's, or -1."""
    return match_identities(identify(old, level), identify(new, level))


def match_identities(old: Identities, new: Identities) -> Ints:
    pairing = _Pairing(_Side(old), _Side(new))
    for key in (("path", "name", "parameters"), ("path", "name")):
        pairing.pair_in_order(_by(*key, "fingerprint"))
        # Before a namesake with other parameters is taken, an unchanged one may have moved away.
        if "parameters" not in key:
            pairing.pair_in_order(_by("name", "parameters", "fingerprint"), only_if_unique=True)
        pairing.pair_in_order(_by(*key), only_if_unique=True)
        pairing.pair_similar(_by(*key), _NONE if "parameters" in key else _FOR_SAME_NAME)
    pairing.pair_in_order(_by("path", "name", "parameters"))
    pairing.pair_in_order(_by("name", "parameters", "file_name", "fingerprint"))
    pairing.pair_in_order(_by("name", "parameters", "file_name"), only_if_unique=True)
    pairing.pair_in_order(_by("local_name", "path", "fingerprint"))
    pairing.pair_in_order(_by("local_name", "fingerprint"), only_if_unique=True)
    pairing.pair_similar(_by("name", "parameters"), _FOR_SAME_NAME)
    pairing.pair_similar(_by("local_name"), _FOR_SAME_NAME)
    pairing.follow_neighbours()
    pairing.pair_similar(_by("sample"), _FOR_PURE_RENAME)
    pairing.pair_similar(_by("path", "sample"), _FOR_PURE_RENAME_IN_PLACE)
    pairing.pair_similar(_by(), _FOR_RENAME)
    pairing.pair_similar(_by("path"), _FOR_RENAME_IN_PLACE)
    pairing.follow_neighbours()
    return pairing.old_rows()


class _Side:
    def __init__(self, rows: Identities) -> None:
        self.rows = rows
        self.unpaired = dict.fromkeys(range(len(rows.name)))  # a set that keeps its order
        self._bounds: list[int] = [0, *np.cumsum(rows.word_counts).tolist()]
        self._words: dict[int, frozenset[int]] = {}

    @cached_property
    def _fingerprints(self) -> list[int]:
        return list(self.rows.fingerprint.tolist())

    def values(self, field: str) -> Iterable[Hashable]:
        """A field of each unpaired row."""
        if field == "sample":
            return map(self.words, self.unpaired)
        if field == "file_name":
            return (self.rows.path[row].rpartition("/")[2] for row in self.unpaired)
        column = self._fingerprints if field == "fingerprint" else getattr(self.rows, field)
        return map(column.__getitem__, self.unpaired)

    def words(self, row: int) -> frozenset[int]:
        if row not in self._words:
            start, stop = self._bounds[row : row + 2]
            self._words[row] = frozenset(self.rows.words[start:stop].tolist())
        return self._words[row]

    def horizon(self, row: int) -> int:
        """The highest hash up to which the row's sample is complete."""
        start, stop = self._bounds[row : row + 2]
        return int(self.rows.words[stop - 1]) if stop - start == SAMPLE_SIZE else _ABOVE_ALL_WORDS

    def place(self, row: int) -> tuple[tuple[str, str], str]:
        """The file and scope that a row is in (for a file, its folder), and its name there."""
        path, name = self.rows.path[row], self.rows.name[row]
        if path == name:
            folder, _, name = path.rpartition("/")
            return (folder, ""), name
        scope, name = split_name(name)
        return (path, scope), name


_Key = Callable[[_Side], Iterable[Hashable]]


def _by(*fields: str) -> _Key:
    return lambda side: zip(*map(side.values, ("language", *fields)), strict=True)


class _Pairing:
    def __init__(self, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        self._old_row_of: dict[int, int] = {}

    def old_rows(self) -> Ints:
        return ints([self._old_row_of.get(row, -1) for row in range(len(self._new.rows.name))])

    def pair_in_order(self, key: _Key, *, only_if_unique: bool = False) -> None:
        for olds, news in self._groups(key):
            if not only_if_unique or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self._pair(old, new)

    def pair_similar(self, key: _Key, needed: _Evidence) -> None:
        """Within each group, the most alike first."""
        for olds, news in self._groups(key):
            ranked = []
            for old, new in self._candidates(olds, news):
                found = self._evidence(old, new)
                if found.share >= needed.share and found.words >= needed.words:
                    ranked.append((-found.share, -self._kinship(old, new), new, old))
            for *_, new, old in sorted(ranked):
                if old in self._old.unpaired and new in self._new.unpaired:
                    self._pair(old, new)

    def follow_neighbours(self) -> None:
        """A row too small to recognise went where most of the rows around it did."""
        if not (self._old.unpaired and self._new.unpaired):
            return
        paths = {self._new.rows.path[row] for row in self._new.unpaired}
        origins: defaultdict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        for new, old in self._old_row_of.items():
            path = self._new.rows.path[new]
            if path in paths or path == self._new.rows.name[new]:
                origins[self._new.place(new)[0]][self._old.place(old)[0]] += 1
        origin = {place: counts.most_common(1)[0][0] for place, counts in origins.items()}

        def key(side: _Side) -> Iterator[Hashable]:
            for place, name in map(side.place, side.unpaired):
                if side is self._new and place not in origin:
                    yield None
                    continue
                is_constructor = name.lstrip("~") == split_name(place[1])[1]
                own = name.startswith("~") if is_constructor else name
                yield origin[place] if side is self._new else place, own

        self.pair_in_order(lambda side: zip(key(side), side.values("parameters"), strict=True))
        self.pair_in_order(key, only_if_unique=True)

    def _pair(self, old: int, new: int) -> None:
        self._old_row_of[new] = old
        del self._old.unpaired[old], self._new.unpaired[new]

    def _groups(self, key: _Key) -> list[tuple[list[int], list[int]]]:
        """The unpaired rows of both sides that agree in the key."""
        if not (self._old.unpaired and self._new.unpaired):
            return []
        groups: dict[Hashable, tuple[list[int], list[int]]] = {}
        for row, value in zip(self._new.unpaired, key(self._new), strict=True):
            groups.setdefault(value, ([], []))[1].append(row)
        for row, value in zip(self._old.unpaired, key(self._old), strict=True):
            if value in groups:
                groups[value][0].append(row)
        return [group for group in groups.values() if group[0]]

    def _candidates(self, olds: list[int], news: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs worth comparing: in a large group, those that share the most rare words."""
        if min(len(olds), len(news)) <= _CANDIDATES_PER_ROW:
            yield from ((old, new) for new in news for old in olds)
            return
        rows_with: defaultdict[int, list[int]] = defaultdict(list)
        for old in olds:
            for word in self._old.words(old):
                rows_with[word].append(old)
        rare = {word: rows for word, rows in rows_with.items() if len(rows) <= _MOST_ROWS_PER_WORD}
        for new in news:
            shared = Counter(old for word in self._new.words(new) for old in rare.get(word, ()))
            for old in sorted(shared, key=lambda old: (-shared[old], old))[:_CANDIDATES_PER_ROW]:
                yield old, new

    def _evidence(self, old: int, new: int) -> _Evidence:
        before, after = self._old.words(old), self._new.words(new)
        shared = len(before & after)
        either = len(before) + len(after) - shared
        horizon = min(self._old.horizon(old), self._new.horizon(new))
        if shared and horizon < _ABOVE_ALL_WORDS:
            either = sum(word <= horizon for word in before | after)
        return _Evidence(shared / max(either, 1), shared)

    def _kinship(self, old: int, new: int) -> int:
        """Decides between rows that are equally alike."""
        return sum(
            getattr(self._old.rows, field)[old] == getattr(self._new.rows, field)[new]
            for field in ("path", "name", "local_name", "parameters")
        ) + (self._old.place(old)[1] == self._new.place(new)[1])
