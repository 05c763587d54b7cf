"""A few figures for each file of a project: enough to learn limits without linking it.

A file's tally depends on its bytes alone. Those of a whole checkout are cached as one value, so a
run decodes the facts of only the files that changed since the last one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from posixpath import commonprefix

import msgspec

from faultrank_extractor import (
    Count,
    Entry,
    Reader,
    Record,
    Snapshot,
    decode,
    library_stamp,
    row_path,
)

_KIND = "tallies 1"


class Tally(Record):
    complexities: list[int]  # of its functions
    # By a class's unqualified name, the summed `cc` of the methods in its body...
    classes: list[tuple[str, int]]
    parts: dict[str, int]  # ...and of those in its specialisations and out of line
    has_macros: bool
    is_generated: bool


_decode_census = msgspec.msgpack.Decoder(dict[str, Tally]).decode


def take_census(
    snapshot: Snapshot, entries: Iterable[Entry], language: str, reader: Reader
) -> dict[Entry, Tally]:
    """The tally of each entry that can be read."""
    key = f"{language}{library_stamp(language)} {row_path(str(snapshot.location.root))}"
    saved = reader.cache.get(_KIND, [key]).get(key)
    known = _decode_census(saved) if saved else {}
    entries = list(entries)
    unknown = {entry: language for entry in entries if entry.blob_id not in known}
    fresh = {
        entry.blob_id: tally
        for entry, tally in reader.read_as(_tally, snapshot, unknown).items()
        if tally is not None
    }
    known |= fresh
    census = {entry: known[entry.blob_id] for entry in entries if entry.blob_id in known}
    if fresh:
        current = {entry.blob_id: tally for entry, tally in census.items()}
        reader.cache.put(_KIND, key, msgspec.msgpack.encode(current))
    return census


def class_weights(census: Mapping[Entry, Tally]) -> list[int]:
    """Each class's `wmc`, with out-of-line methods given to the nearest class of their name."""
    weights: list[int] = []
    namesakes: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (path, _), tally in census.items():
        for name, weight in tally.classes:
            namesakes[name].setdefault(path, len(weights))
            weights.append(weight)
    for (path, _), tally in census.items():
        for name, weight in tally.parts.items():
            if places := namesakes.get(name):
                weights[places[_nearest(path, list(places))]] += weight
    return weights


def _nearest(path: str, others: list[str]) -> str:
    if len(others) == 1:
        return others[0]
    return max(others, key=lambda other: len(commonprefix([path, other])))


def _tally(encoded: bytes) -> Tally | None:
    facts = decode(encoded)
    if not facts.counts:
        return None
    counts = memoryview(facts.counts).cast("i")
    decisions, parents = (counts[count :: len(Count)] for count in (Count.DECISIONS, Count.PARENT))
    complexities = [1 + decisions[function.unit] for function in facts.functions]
    in_body: defaultdict[int, int] = defaultdict(int)
    parts: defaultdict[str, int] = defaultdict(int)
    for function, cc in zip(facts.functions, complexities, strict=True):
        if function.is_method:
            in_body[parents[function.unit]] += cc
        elif function.qualifier:
            parts[_unqualified(function.qualifier)] += cc
    classes = []
    for written in facts.classes:
        if written.is_specialisation:
            parts[_unqualified(written.name)] += in_body[written.unit]
        else:
            classes.append((_unqualified(written.name), in_body[written.unit]))
    return Tally(complexities, classes, parts, bool(facts.macros), facts.is_generated)


def _unqualified(name: str) -> str:
    return name.rpartition(":")[2]
