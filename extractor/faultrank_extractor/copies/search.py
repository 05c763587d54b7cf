"""Which functions of a project are worth comparing, and the groups that they form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from faultrank_extractor.copies.likeness import Body, Comparer, Match, Twin
from faultrank_extractor.copies.prints import Print, decode, encode, places_on_line, ranges
from faultrank_extractor.git.process import row_path
from faultrank_extractor.languages.catalogue import LANGUAGES, Language
from faultrank_extractor.model.arrays import Ints, distinct, find_among, ints, run_starts
from faultrank_extractor.model.facts import Count
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.reader import Reader, Reading

# Two functions are compared if they have this many seeds in common, or this share of the seeds
# of the one with more.
_ENOUGH_SEEDS = 10
_ENOUGH_SHARE = 0.1
_MOST_OF_A_BLOCK = 0.8
_TOKENS_AT_ONCE = 1 << 20


class Group(NamedTuple):
    """A function and its twins, which are copies of all of it or all hold one block of it."""

    row: int
    twins: list[Twin]  # the most alike first


def find_groups(project: Project, reader: Reader) -> list[Group]:
    """Every two twins meet in some group. A function is in only one group of whole copies."""
    return list(_Grouping(_Search(_read(project, reader))).groups())


def find_twins(project: Project, reader: Reader, rows: Iterable[int]) -> dict[int, list[Twin]]:
    """The twins of each function row, the most alike first."""
    twins: dict[int, list[Twin]] = {row: [] for row in rows}
    if twins:
        search = _Search(_read(project, reader), twins)
        for row in twins.keys() & search.prints.keys():
            twins[row] = [match.twin for match in search.matches(row, search.candidates(row))]
    return twins


def _read(project: Project, reader: Reader) -> dict[int, Print]:
    """By function row. Rows are found by line, since libclang may know of other functions."""
    assert project.snapshot
    entries = {row_path(entry.path): entry for entry in project.snapshot.entries}
    files = {n: f for n, f in enumerate(project.files) if LANGUAGES[f.language].has_classes}
    languages = {entries[file.path]: file.language for file in files.values()}
    reading = Reading("prints", _read_prints, lambda unread: encode([]))
    prints = reader.read_as(decode, project.snapshot, languages, reading)

    units = project.units.function_units
    places = project.units.file[units] << 40 | project.units.counts[Count.LINE, units] << 18
    order = np.argsort(places, kind="stable")
    places = places[order] | places_on_line(places[order])
    row_at = dict(zip(places.tolist(), order.tolist(), strict=True))
    return {
        row: one
        for file, of_file in zip(files, prints.values(), strict=True)
        for one in of_file
        if (row := row_at.get(file << 40 | one.line << 18 | one.ordinal)) is not None
    }


def _read_prints(language: Language, dialect: str, sources: list[bytes]) -> list[bytes]:
    from faultrank_extractor.copies.printing import read_prints  # a warm run needs no front end

    return read_prints(language, dialect, sources)


class _Search:
    """An index of the seeds that several functions have; given `only`, of those rows' seeds."""

    def __init__(self, prints: dict[int, Print], only: Iterable[int] | None = None) -> None:
        self.prints = prints
        self._body = cache(lambda row: Body(row, prints[row]))
        self._comparer = Comparer()
        self._seed_counts = np.zeros(max(prints, default=0) + 1, dtype=np.int64)
        rows, counts = ints(list(prints)), ints([len(one.seeds) // 4 for one in prints.values()])
        self._seed_counts[rows] = counts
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
        self.holders, is_first = keys[is_shared] & (1 << 31) - 1, is_first[is_shared]
        self._starts = np.flatnonzero(is_first)  # each seed's holders stand together
        self._sizes = np.diff(self._starts, append=len(self.holders))
        by_holder = np.sort(self.holders << 32 | is_first.cumsum() - 1)
        self._seeds: Ints = by_holder & (1 << 32) - 1
        self._bounds = np.searchsorted(by_holder >> 32, np.arange(len(self._seed_counts) + 1))

    def seeds(self, row: int) -> Ints:
        return self._seeds[self._bounds[row] : self._bounds[row + 1]]

    def holders_of(self, seeds: Ints) -> tuple[Ints, Ints]:
        """Those of one seed after another, and how many each has."""
        sizes = self._sizes[seeds]
        return self.holders[ranges(self._starts[seeds], sizes)], sizes

    def candidates(self, row: int) -> list[int]:
        seeds, enough = self.seeds(row), _ENOUGH_SHARE * self._seed_counts[row]
        if len(seeds) < min(enough, _ENOUGH_SEEDS):
            return []
        others, common = np.unique(self.holders_of(seeds)[0], return_counts=True)
        share = np.maximum(_ENOUGH_SHARE * self._seed_counts[others], enough)
        chosen: list[int] = others[common >= np.minimum(share, _ENOUGH_SEEDS)].tolist()
        return [other for other in chosen if other != row]

    def matches(self, row: int, others: list[int]) -> list[Match]:
        body, found = self._body(row), []
        step = max(_TOKENS_AT_ONCE // body.size, 1)
        for start in range(0, len(others), step):
            found += self._comparer.matches(body, [*map(self._body, others[start : start + step])])
        return sorted(found, key=lambda match: -match.twin.similarity)


def _seeds_of(prints: Iterable[Print]) -> Ints:
    return np.frombuffer(b"".join([one.seeds for one in prints]), "<u4").astype(np.int64)


class _Grouping:
    """The longest function gathers its twins, then the next. Those in a group are not compared."""

    def __init__(self, search: _Search) -> None:
        self._search = search
        self._wholes: dict[int, int] = {}  # the first row of each row's group of whole copies
        self._blocks: defaultdict[int, set[int]] = defaultdict(set)  # each row's other groups
        self._count = 0
        self._searched: set[int] = set()
        self._spoken_for: set[int] = set()

    def groups(self) -> Iterator[Group]:
        search = self._search
        for row in sorted(search.prints, key=lambda row: -len(search.prints[row].tokens)):
            if row not in self._spoken_for:
                self._searched.add(row)
                others = search.candidates(row)
                if any(self._may_be_news(row, other) for other in others):
                    yield from self._gather(row, search.matches(row, others))

    def _may_be_news(self, row: int, other: int) -> bool:
        if other in self._searched:
            return False
        return not (row in self._wholes or other in self._wholes) or not self._have_met(row, other)

    def _have_met(self, row: int, other: int) -> bool:
        if self._wholes.get(row, row) == self._wholes.get(other, other):
            return True
        return not self._blocks[row].isdisjoint(self._blocks[other])

    def _gather(self, row: int, matches: list[Match]) -> Iterator[Group]:
        wholes = [m.twin for m in matches if m.twin.is_whole and m.twin.row not in self._wholes]
        if wholes and row not in self._wholes:
            self._wholes |= dict.fromkeys([row, *(twin.row for twin in wholes)], row)
            yield Group(row, wholes)
        # What has its very shape has the same twins, so a thousand of those cost one search.
        self._spoken_for.update(match.twin.row for match in matches if match.twin.similarity == 1)
        shared = np.array([match.shared for match in matches])
        for match in matches:
            if not self._have_met(row, match.twin.row):
                block = shared[:, match.block][:, match.shared[match.block]]
                holds = block.sum(axis=1) >= _MOST_OF_A_BLOCK * block.shape[1]
                twins = [matches[at].twin for at in np.flatnonzero(holds).tolist()]
                self._count += 1
                for member in (row, *(twin.row for twin in twins)):
                    self._blocks[member].add(self._count)
                yield Group(row, twins)
