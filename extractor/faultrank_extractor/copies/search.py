"""Which functions of a project are worth comparing, and the groups that they form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, filterfalse
from math import inf
from posixpath import dirname
from typing import NamedTuple

import numpy as np

from faultrank_extractor.copies.likeness import Body, Comparer, Match, Twin
from faultrank_extractor.copies.prints import Print, ranges
from faultrank_extractor.copies.reading import prints_of
from faultrank_extractor.model.arrays import Ints, distinct, find_among, ints, run_starts
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.reader import Reader

# Two functions are compared if they have this many seeds in common, or this share of the seeds
# of the one with more. Those with logic have seeds of shapes too, and need more.
_ENOUGH_SEEDS = 10
_ENOUGH_WITH_LOGIC = 16
_ENOUGH_SHARE = 0.15
_MOST_OF_A_BLOCK = 0.8
_MANY = 200  # functions: from here on, comparing each with each would cost too much
_CLOSEST = 5  # of so many that share a block, those that may yet be copies as wholes
_TOKENS_AT_ONCE = 1 << 20


class Group(NamedTuple):
    """A function and its twins, which are copies of all of it or all hold one block of it."""

    row: int
    twins: list[Twin]  # the most alike first
    is_whole: bool


def find_groups(project: Project, reader: Reader) -> list[Group]:
    """Twins meet in some group, so a function that is like several others may be in several."""
    return list(_Grouping(_Search(prints_of(project, reader))).groups())


def find_twins(
    project: Project, reader: Reader, rows: Iterable[int], enough: float = inf
) -> dict[int, list[Twin]]:
    """The twins of each function row, the most alike first.

    The search for a row's ends once it has `enough`, and begins in the row's own folder.
    """
    twins: dict[int, list[Twin]] = {row: [] for row in rows}
    if twins:
        search = _Search(prints_of(project, reader), twins)
        folder = cache(lambda row: dirname(project.function_file(row).path))
        for row in twins.keys() & search.prints.keys():
            others = search.candidates(row)
            if len(others) > enough:
                is_near = {other: folder(other) == folder(row) for other in others}
                others.sort(key=is_near.__getitem__, reverse=True)
            twins[row] = [match.twin for match in search.matches(row, others, enough)]
    return twins


class _Search:
    """An index of the seeds that several functions have; given `only`, of those rows' seeds."""

    def __init__(self, prints: dict[int, Print], only: Iterable[int] | None = None) -> None:
        self.prints = prints
        self.body = cache(lambda row: Body(row, prints[row]))
        self._comparer = Comparer()
        rows, counts = ints(list(prints)), ints([len(one.seeds) // 4 for one in prints.values()])
        self._enough = np.zeros((2, max(prints, default=0) + 1))
        has_logic = [one.has_logic for one in prints.values()]
        self._enough[0, rows] = np.where(has_logic, _ENOUGH_WITH_LOGIC, _ENOUGH_SEEDS)
        self._enough[1, rows] = _ENOUGH_SHARE * counts
        seeds = _seeds_of(prints.values())
        if only is None:
            holders = rows.repeat(counts)
        else:
            wanted = distinct(_seeds_of(prints[row] for row in only if row in prints))
            found = find_among(seeds, wanted)[0]
            seeds, holders = seeds[found], rows[counts.cumsum().searchsorted(found, side="right")]
        keys = np.sort(seeds << 31 | holders)
        is_first = run_starts(keys >> 31)
        is_shared = ~is_first | ~np.roll(is_first, -1)
        self._holders, is_first = keys[is_shared] & (1 << 31) - 1, is_first[is_shared]
        self._starts = np.flatnonzero(is_first)  # each seed's holders stand together
        self._sizes = np.diff(self._starts, append=len(self._holders))
        by_holder = np.sort(self._holders << 32 | is_first.cumsum() - 1)
        self._seeds: Ints = by_holder & (1 << 32) - 1
        self._bounds = np.searchsorted(by_holder >> 32, np.arange(self._enough.shape[1] + 1))

    def candidates(self, row: int) -> list[int]:
        """Those with the most seeds in common first."""
        seeds = self._seeds[self._bounds[row] : self._bounds[row + 1]]
        count, share = self._enough[:, row].tolist()
        if len(seeds) < min(share, _ENOUGH_SEEDS):
            return []
        holders = self._holders[ranges(self._starts[seeds], self._sizes[seeds])]
        holders = np.sort(holders[holders != row])
        firsts = run_starts(holders).nonzero()[0]
        others = holders[firsts]
        counts, shares = self._enough[:, others]
        enough = np.minimum(np.minimum(counts, count), np.maximum(shares, share))
        common = holders.searchsorted(others, "right") - firsts
        order = np.argsort(-common, kind="stable")
        chosen: list[int] = others[order][(common >= enough)[order]].tolist()
        return chosen

    def matches(self, row: int, others: list[int], enough: float = inf) -> list[Match]:
        body, found = self.body(row), []
        step = min(max(_TOKENS_AT_ONCE // body.size, 1), _MANY)
        for start in range(0, len(others), step):
            more = self._comparer.matches(body, [*map(self.body, others[start : start + step])])
            found += more
            if not more and start + step >= _MANY:  # what they share is only a common idiom
                break
            if len(found) >= enough:
                break
        return sorted(found, key=lambda match: (-match.twin.similarity, match.twin.row))


def _seeds_of(prints: Iterable[Print]) -> Ints:
    return np.frombuffer(b"".join([one.seeds for one in prints]), "<u4").astype(np.int64)


class _Grouping:
    """The longest function gathers its twins, then the next. Those in a group are not compared."""

    def __init__(self, search: _Search) -> None:
        self._search = search
        self._wholes: dict[int, int] = {}  # the first row of each row's group of whole copies
        self._others: defaultdict[int, set[int]] = defaultdict(set)  # each row's other groups
        self._crowds: dict[int, set[int]] = {}  # the rows of a row's group, if they are many
        self._count = 0
        self._searched: set[int] = set()
        self._spoken_for: set[int] = set()

    def groups(self) -> Iterator[Group]:
        search = self._search
        for row in sorted(search.prints, key=lambda row: -len(search.prints[row].tokens)):
            if row not in self._spoken_for:
                self._searched.add(row)
                others = search.candidates(row)
                if crowd := self._crowds.get(row):
                    others[_CLOSEST:] = filterfalse(crowd.__contains__, others[_CLOSEST:])
                if any(self._may_be_news(row, other) for other in others):
                    yield from self._gather(row, search.matches(row, others))

    def _may_be_news(self, row: int, other: int) -> bool:
        if other in self._searched:
            return False
        return not (row in self._wholes or other in self._wholes) or not self._have_met(row, other)

    def _have_met(self, row: int, other: int) -> bool:
        if self._wholes.get(row, row) == self._wholes.get(other, other):
            return True
        return not self._others[row].isdisjoint(self._others[other])

    def _gather(self, row: int, matches: list[Match]) -> Iterator[Group]:
        wholes = [m.twin for m in matches if m.twin.is_whole and m.twin.row not in self._wholes]
        if wholes and row not in self._wholes:
            self._wholes |= dict.fromkeys([row, *(twin.row for twin in wholes)], row)
            yield Group(row, wholes, True)
        # What has its very shape has the same twins, so a thousand of those cost one search.
        self._spoken_for.update(match.twin.row for match in matches if match.twin.similarity == 1)
        if len(wholes) >= _MANY:
            self._spoken_for.update(twin.row for twin in wholes)
        for match in matches:
            if not self._have_met(row, match.twin.row):
                twins = self._holding(row, match, matches)
                self._count += 1
                for member in (row, *(twin.row for twin in twins)):
                    self._others[member].add(self._count)
                if len(twins) >= _MANY:
                    crowd = {twin.row for twin in twins}
                    self._crowds |= dict.fromkeys(crowd - self._crowds.keys(), crowd)
                yield Group(row, twins, match.twin.is_whole)

    def _holding(self, row: int, match: Match, matches: list[Match]) -> list[Twin]:
        """The twins that have most of what one of them shares with the row."""
        shared = np.array([other.shared[match.kind][match.block] for other in matches])
        shared = shared[:, match.shared[match.kind][match.block]]
        holds = shared.sum(axis=1) >= _MOST_OF_A_BLOCK * shared.shape[1]
        twins = [other.twin for other in compress(matches, holds)]
        if match.twin.is_whole:
            return [twin for twin in twins if twin.is_whole]
        body = self._search.body
        block = body(row).grams[match.kind, match.block]
        ours = match.twin.their_lines
        return [
            twin._replace(lines=body(twin.row).lines_of(match.kind, block), their_lines=ours)
            for twin in twins
        ]
