"""A few figures for each file of a project: enough to learn limits without linking it.

A file's tally depends on its bytes alone. Those of a whole checkout are cached as one value, so a
run decodes the facts of only the files that changed since the last one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

import msgspec

from faultrank.features.check.scales import Scale, scale_of
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    Count,
    Entry,
    Reader,
    Record,
    Snapshot,
    decode,
    library_stamp,
    nearest_by_path,
    row_path,
)

_KIND = "tallies 2"


class Tally(Record):
    complexities: list[int]  # of its functions
    # By a class's unqualified name, the summed complexity of the methods in its body...
    classes: list[tuple[str, int]]
    parts: dict[str, int]  # ...and of those in its specialisations and out of line
    has_macros: bool
    is_generated: bool


_decode_census = msgspec.msgpack.Decoder(dict[str, Tally]).decode


class Census:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[str, dict[str, Tally]] = {}  # by the cache's key, and then by blob

    @property
    def reader(self) -> Reader:
        return self._workspace.reader

    def take(
        self, snapshot: Snapshot, entries: Iterable[Entry], language: str
    ) -> dict[Entry, Tally]:
        """The tally of each entry that can be read."""
        key, cache = f"{language}{library_stamp(language)} {snapshot.location}", self.reader.cache
        key = row_path(key)
        if key not in self._known:
            saved = cache.find(_KIND, key)
            self._known[key] = _decode_census(saved) if saved else {}
        known = self._known[key]
        tallies = {entry: known.get(entry.blob_id) for entry in entries}
        unknown = {entry: language for entry, tally in tallies.items() if tally is None}
        tallies |= self.reader.read_as(partial(_tally, scale_of(language)), snapshot, unknown)
        census = {entry: tally for entry, tally in tallies.items() if tally is not None}
        if any(entry.blob_id and entry in census for entry in unknown):
            self._known[key] = {blob: tally for (_, blob), tally in census.items() if blob}
            cache.put(_KIND, key, msgspec.msgpack.encode(self._known[key]))
        return census


def class_weights(census: Mapping[Entry, Tally]) -> list[int]:
    """Each class's complexity, with out-of-line methods given to the nearest class of its name."""
    weights: list[int] = []
    paths: list[str] = []
    namesakes: defaultdict[str, list[int]] = defaultdict(list)
    for entry in sorted(census):
        for name, weight in census[entry].classes:
            namesakes[name].append(len(weights))
            weights.append(weight)
            paths.append(entry.path)
    for (path, _), tally in census.items():
        for name, weight in tally.parts.items():
            if weight and name in namesakes:
                weights[nearest_by_path(path, namesakes[name], paths.__getitem__)] += weight
    return weights


def _tally(scale: Scale, encoded: bytes) -> Tally | None:
    facts = decode(encoded)
    if not facts.counts:
        return None
    parents = facts.column(Count.PARENT)
    complexities = scale.of_functions(facts)
    in_body: defaultdict[int, int] = defaultdict(int)
    parts: defaultdict[str, int] = defaultdict(int)
    for function, complexity in zip(facts.functions, complexities, strict=True):
        if function.is_method:
            in_body[parents[function.unit]] += complexity
        elif function.qualifier:
            parts[_unqualified(function.qualifier)] += complexity
    classes = []
    for written in facts.classes:
        if written.is_specialisation:
            parts[_unqualified(written.name)] += in_body[written.unit]
        else:
            classes.append((_unqualified(written.name), in_body[written.unit]))
    return Tally(complexities, classes, parts, bool(facts.macros), facts.is_generated)


def _unqualified(name: str) -> str:
    return name.rpartition(":")[2]
