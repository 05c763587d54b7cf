"""Facts for files: from the cache where it has them, and from the pool's workers otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from faultrank_extractor.git.blobs import Unreadable, blob_id
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import LANGUAGES, Language, library_stamp
from faultrank_extractor.model.facts import FileFacts, Fleeting, decode, encode
from faultrank_extractor.model.pieces import Piece
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.running.pool import Pool, Task
from faultrank_extractor.sources.snapshots import Snapshot

# Told how many files are done, and of how many.
Progress = Callable[[int, int], None]
Facts = TypeVar("Facts")

_BATCH_BYTES = 1 << 20
_FILES_PER_LOOKUP = 64


class Reading(NamedTuple):
    """Something that is made of each file, and cached by its content."""

    kind: str
    read: Callable[[Language, str, list[bytes]], list[bytes]]  # given a dialect and sources
    of_unread: Callable[[FileFacts], bytes]
    facts_in: Callable[[bytes], bytes] | None = None  # if it has them, they are cached too


_FACTS = Reading("facts", Language.read, encode)


@dataclass(frozen=True)
class Reader:
    """One reader can serve many snapshots, with the same workers."""

    cache: Cache
    pool: Pool
    progress: Progress | None = None

    def read(self, snapshot: Snapshot, languages: Mapping[Entry, str]) -> dict[Entry, FileFacts]:
        """The facts of each entry. A file that cannot be read gets facts with only a problem."""
        return self.read_as(decode, snapshot, languages)

    def read_as(
        self,
        convert: Callable[[bytes], Facts],
        snapshot: Snapshot,
        languages: Mapping[Entry, str],
        reading: Reading | None = None,
    ) -> dict[Entry, Facts]:
        """As `read`, but with what `convert` makes of the encoded facts, or of another reading."""
        reading = reading or _FACTS
        job = _Job(self, snapshot, languages, convert, reading)
        for keys, results in self.pool.run(reading.read, job.batches()):
            for key, encoded in zip(keys, results, strict=True):
                if not isinstance(encoded, Fleeting):
                    keep = self.cache.hold if job.is_unsaved(key) else self.cache.put
                    keep(reading.kind, key, encoded)
                    if reading.facts_in:
                        keep(_FACTS.kind, key, reading.facts_in(encoded))
                job.finish(key, convert(encoded))
        return {entry: job.facts[entry] for entry in languages}

    def pieces(self, language: Language, path: str, source: bytes, line: int) -> list[Piece]:
        """As `Language.pieces`, from the cache if it has them."""
        key = f"{blob_id(source)} {language.name} {language.dialect(path)} {line}"
        if packed := self.cache.find("pieces", key):
            return msgspec.msgpack.decode(packed, type=list[Piece])
        pieces = language.pieces(path, source, line)
        self.cache.put("pieces", key, encode(pieces))
        return pieces


class _Batch(Struct):
    keys: list[str] = []
    sources: list[bytes] = []
    size: int = 0


class _Job(Generic[Facts]):
    """The reading of one snapshot. Files with equal content are parsed once."""

    def __init__(
        self,
        reader: Reader,
        snapshot: Snapshot,
        languages: Mapping[Entry, str],
        convert: Callable[[bytes], Facts],
        reading: Reading,
    ) -> None:
        self.facts: dict[Entry, Facts] = {}
        self._convert = convert
        self._reader = reader
        self._reading = reading
        self._snapshot = snapshot
        self._languages = languages
        self._waiting: dict[str, list[Entry]] = {}

    def batches(self) -> Iterator[Task[list[str]]]:
        batches: defaultdict[tuple[Language, str], _Batch] = defaultdict(_Batch)
        for entry, key, source in self._sources_to_parse():
            language = LANGUAGES[self._languages[entry]]
            kind = language, language.dialect(entry.path)
            batch = batches[kind]
            batch.keys.append(key)
            batch.sources.append(source)
            batch.size += len(source)
            if batch.size >= _BATCH_BYTES:
                del batches[kind]
                yield batch.keys, (*kind, batch.sources)
        for kind, batch in batches.items():
            yield batch.keys, (*kind, batch.sources)

    def is_unsaved(self, key: str) -> bool:
        edits = self._snapshot.edits
        return all(not entry.blob_id and entry.path in edits for entry in self._waiting[key])

    def finish(self, key: str, facts: Facts) -> None:
        for entry in self._waiting.pop(key):
            self._record(entry, facts)

    def _record(self, entry: Entry, facts: Facts) -> None:
        self.facts[entry] = facts
        if self._reader.progress:
            self._reader.progress(len(self.facts), len(self._languages))

    def _sources_to_parse(self) -> Iterator[tuple[Entry, str, bytes]]:
        seen = self._snapshot.hashed
        self._take_cached({e: blob for e in self._languages if (blob := e.blob_id or seen.get(e))})
        wanted = [entry for entry in self._languages if entry not in self.facts]
        contents = zip(wanted, self._snapshot.read(wanted), strict=True)
        while some := dict(islice(contents, _FILES_PER_LOOKUP)):
            hashed = {
                entry: blob_id(content)
                for entry, content in some.items()
                if not entry.blob_id and isinstance(content, bytes)
            }
            self._snapshot.hashed |= hashed
            self._take_cached(hashed)
            for entry, content in some.items():
                if isinstance(content, Unreadable):
                    unread = FileFacts(problem=content.reason, cause=content.cause)
                    self._record(entry, self._convert(self._reading.of_unread(unread)))
                elif entry not in self.facts:
                    key = self._key(entry, entry.blob_id or hashed[entry])
                    self._waiting.setdefault(key, []).append(entry)
                    if len(self._waiting[key]) == 1:
                        yield entry, key, content

    def _take_cached(self, blob_ids: dict[Entry, str]) -> None:
        keys = {entry: self._key(entry, blob) for entry, blob in blob_ids.items()}
        cached = self._reader.cache.get(self._reading.kind, list(keys.values()))
        for entry, key in keys.items():
            if key in cached:
                self._record(entry, self._convert(cached[key]))

    def _key(self, entry: Entry, blob: str) -> str:
        name = self._languages[entry]
        return f"{blob} {name} {LANGUAGES[name].dialect(entry.path)}{library_stamp(name)}"
