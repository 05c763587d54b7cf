"""A project's prints, by way of the cache and the workers.

They are made and stored with a second set of the facts, so that a cold run parses each file once.
"""

from collections.abc import Mapping

import msgspec
import numpy as np

from faultrank_extractor.copies.prints import Print, places_on_line
from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import LANGUAGES, Language
from faultrank_extractor.model.facts import Count, FileFacts, encode
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.reader import Reader, Reading
from faultrank_extractor.sources.snapshots import Snapshot


class _PrintedFacts(FileFacts):
    prints: list[Print] = msgspec.field(default_factory=list)


class PrintingReader(Reader):
    """Its facts come with their prints."""

    def read(self, snapshot: Snapshot, languages: Mapping[Entry, str]) -> dict[Entry, FileFacts]:
        ours = {entry: name for entry, name in languages.items() if LANGUAGES[name].has_classes}
        facts = self.read_as(_facts_with_prints, snapshot, ours, _READING)
        facts |= super().read(snapshot, {e: n for e, n in languages.items() if e not in ours})
        return {entry: facts[entry] for entry in languages}


def prints_of(project: Project, reader: Reader) -> dict[int, Print]:
    """By function row. Rows are found by line, since libclang may know of other functions."""
    units = project.units.function_units
    places = project.units.file[units] << 40 | project.units.counts[Count.LINE, units] << 18
    order = np.argsort(places, kind="stable")
    places = places[order] | places_on_line(places[order])
    row_at = dict(zip(places.tolist(), order.tolist(), strict=True))
    return {
        row: one
        for file, prints in sorted(_by_file(project, reader).items())
        for one in prints
        if (row := row_at.get(file << 40 | one.line << 18 | one.ordinal)) is not None
    }


def _by_file(project: Project, reader: Reader) -> dict[int, list[Print]]:
    assert project.snapshot
    entries = {row_path(entry.path): entry for entry in project.snapshot.entries}
    prints, numbers, languages = {}, [], {}
    for number, file in enumerate(project.files):
        if isinstance(file.facts, _PrintedFacts):
            prints[number] = file.facts.prints
        elif LANGUAGES[file.language].has_classes:
            numbers.append(number)
            languages[entries[file.path]] = file.language
    read = reader.read_as(_decode_prints, project.snapshot, languages, _READING)
    return prints | {number: own for number, (_, own) in zip(numbers, read.values(), strict=True)}


def _read(language: Language, dialect: str, sources: list[bytes]) -> list[bytes]:
    from faultrank_extractor.copies.printing import read_both  # a warm run needs no front end

    return list(map(encode, read_both(language, dialect, sources)))


def _facts_with_prints(encoded: bytes) -> FileFacts:
    facts, prints = _decode_both(encoded)
    facts.prints = prints
    return facts


def _facts_alone(encoded: bytes) -> bytes:
    return bytes(msgspec.msgpack.decode(encoded, type=tuple[msgspec.Raw, msgspec.Raw])[0])


_READING = Reading("facts and prints", _read, lambda unread: encode((unread, [])), _facts_alone)
_decode_both = msgspec.msgpack.Decoder(tuple[_PrintedFacts, list[Print]]).decode
_decode_prints = msgspec.msgpack.Decoder(tuple[msgspec.Raw, list[Print]]).decode
