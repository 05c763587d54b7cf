"""Which row of an older project each row of a newer one is, through moves and renames.

Rules are tried from the surest to the loosest, each on the rows that are still unpaired.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from faultrank_extractor.matching.identity import Identities, scope_and_name
from faultrank_extractor.matching.similarity import Likeness, Similarity, Words
from faultrank_extractor.model.arrays import Ints, ints

# The less else two rows have in common, the more alike their words must be.
_FOR_SAME_KEY = Likeness(0, 0)
_FOR_SAME_NAME = Likeness(0.15, 2)
_FOR_SAME_LOCAL_NAME = Likeness(0.25, 3)
_FOR_RENAME_IN_PLACE = Likeness(0.4, 4)
_FOR_RENAME = Likeness(0.4, 8)
_FOR_PURE_RENAME_IN_PLACE = Likeness(1, 3)
_FOR_PURE_RENAME = Likeness(1, 5)
_LEAST_SHARE_OF_NEIGHBOURS = 1 / 3


def match_identities(old: Identities, new: Identities) -> Ints:
    pairing = _Pairing(_Side(old), _Side(new))
    key = ("path", "name", "parameters")
    pairing.pair_in_order(_by(*key, "fingerprint"))
    pairing.pair_in_order(_by(*key), only_if_unique=True)
    pairing.pair_similar(_by(*key), _FOR_SAME_KEY)
    pairing.pair_in_order(_by(*key))
    # Moved, or with other parameters. An unchanged row comes before an overload that stayed.
    pairing.pair_in_order(_by("name", "parameters", "fingerprint"), only_if_unique=True)
    pairing.pair_in_order(_by("path", "name"), only_if_unique=True)
    pairing.pair_similar(_by("path", "name"), _FOR_SAME_NAME)
    pairing.pair_in_order(_by("name", "parameters", "file_name", "fingerprint"))
    pairing.pair_in_order(_by("name", "parameters", "file_name"), only_if_unique=True)
    pairing.pair_in_order(_by("local_name", "path", "fingerprint"))
    pairing.pair_in_order(_by("local_name", "fingerprint"), only_if_unique=True)
    pairing.pair_similar(_by("name", "parameters"), _FOR_SAME_NAME)
    pairing.pair_similar(_by("local_name"), _FOR_SAME_LOCAL_NAME)
    pairing.follow_neighbours()
    # Renamed.
    pairing.pair_similar(_by("sample"), _FOR_PURE_RENAME)
    pairing.pair_similar(_by("path", "sample"), _FOR_PURE_RENAME_IN_PLACE)
    pairing.pair_similar(_by(), _FOR_RENAME)
    pairing.pair_similar(_by("path"), _FOR_RENAME_IN_PLACE)
    pairing.follow_neighbours()
    return pairing.old_rows()


_Place = tuple[str, str]


class _Side:
    def __init__(self, rows: Identities) -> None:
        self.rows = rows
        self.unpaired = dict.fromkeys(range(len(rows.name)))  # a set that keeps its order
        self.words = Words(rows)

    @cached_property
    def _fingerprints(self) -> list[int]:
        return list(self.rows.fingerprint.tolist())

    def values(self, field: str) -> Iterable[Hashable]:
        """A field of each unpaired row."""
        if field == "sample":
            return map(self.words.of, self.unpaired)
        if field == "file_name":
            return (self.rows.path[row].rpartition("/")[2] for row in self.unpaired)
        column = self._fingerprints if field == "fingerprint" else getattr(self.rows, field)
        return map(column.__getitem__, self.unpaired)

    def place(self, row: int) -> tuple[_Place, str]:
        """The file and scope that a row is in (for a file, its folder), and its name there."""
        path, name = self.rows.path[row], self.rows.name[row]
        if path == name:
            folder, _, name = path.rpartition("/")
            return (folder, ""), name
        scope, name = scope_and_name(name)
        return (path, scope), name


_Key = Callable[[_Side], Iterable[Hashable]]


def _by(*fields: str) -> _Key:
    return lambda side: zip(*map(side.values, ("language", *fields)), strict=True)


class _Pairing:
    def __init__(self, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        self._similarity = Similarity(old.words, new.words)
        self._old_row_of: dict[int, int] = {}

    def old_rows(self) -> Ints:
        return ints([self._old_row_of.get(row, -1) for row in range(len(self._new.rows.name))])

    def pair_in_order(self, key: _Key, *, only_if_unique: bool = False) -> None:
        for olds, news in self._groups(key):
            if not only_if_unique or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self._pair(old, new)

    def pair_similar(self, key: _Key, needed: Likeness) -> None:
        """Within each group, the most alike first."""
        for olds, news in self._groups(key):
            ranked = []
            for old, new in self._similarity.candidates(olds, news):
                found = self._similarity.likeness(old, new)
                if found.share >= needed.share and found.words >= needed.words:
                    ranked.append((-found.share, -self._kinship(old, new), new, old))
            for *_, new, old in sorted(ranked):
                if old in self._old.unpaired and new in self._new.unpaired:
                    self._pair(old, new)

    def follow_neighbours(self) -> None:
        """A row too small to recognise went where most of the rows around it did."""
        if not (self._old.unpaired and self._new.unpaired):
            return
        origin = self._origins()

        def key(side: _Side) -> Iterator[Hashable]:
            for place, name in map(side.place, side.unpaired):
                if side is self._new and place not in origin:
                    yield None
                    continue
                is_constructor = name.lstrip("~") == scope_and_name(place[1])[1]
                own = name.startswith("~") if is_constructor else name
                yield origin[place] if side is self._new else place, own

        self.pair_in_order(lambda side: zip(key(side), side.values("parameters"), strict=True))
        self.pair_in_order(key, only_if_unique=True)

    def _origins(self) -> dict[_Place, _Place]:
        """For the places that hold unpaired rows, where enough of their other rows came from."""
        rows, place = self._new.rows, self._new.place
        sizes = Counter(place(row)[0] for row in self._new.unpaired)
        paths = {rows.path[row] for row in self._new.unpaired}
        votes: defaultdict[_Place, Counter[_Place]] = defaultdict(Counter)
        for new, old in self._old_row_of.items():
            if rows.path[new] in paths or rows.path[new] == rows.name[new]:
                votes[place(new)[0]][self._old.place(old)[0]] += 1
        return {
            here: there
            for here, counts in votes.items()
            for there, count in counts.most_common(1)
            if count >= _LEAST_SHARE_OF_NEIGHBOURS * (sizes[here] + counts.total())
        }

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

    def _kinship(self, old: int, new: int) -> int:
        """Decides between rows that are equally alike."""
        return sum(
            getattr(self._old.rows, field)[old] == getattr(self._new.rows, field)[new]
            for field in ("path", "name", "local_name", "parameters")
        ) + (self._old.place(old)[1] == self._new.place(new)[1])
