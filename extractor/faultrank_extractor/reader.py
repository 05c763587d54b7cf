"""Facts for files: from the cache where it has them, and from the pool's workers otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

from faultrank_extractor.cache import Cache
from faultrank_extractor.facts import ENGINE_VERSION, FileFacts, Fleeting, decode, encode
from faultrank_extractor.languages import NATIVE_LANGUAGES, lizard_stamp, needs_lizard
from faultrank_extractor.pool import Pool, Task
from faultrank_extractor.sources.blobs import Unreadable, blob_id
from faultrank_extractor.sources.snapshots import Entry, Snapshot

# Told how many files are done, and of how many.
Progress = Callable[[int, int], None]
Facts = TypeVar("Facts")

_KIND = f"facts {ENGINE_VERSION}"
_BATCH_BYTES = 1 << 20
_FILES_PER_LOOKUP = 64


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
        self, convert: Callable[[bytes], Facts], snapshot: Snapshot, languages: Mapping[Entry, str]
    ) -> dict[Entry, Facts]:
        """As `read`, but with what `convert` makes of the encoded facts."""
        job = _Job(self, snapshot, _dialects(languages), convert)
        for keys, results in self.pool.run(_parse, job.batches()):
            for key, encoded in zip(keys, results, strict=True):
                if not isinstance(encoded, Fleeting):
                    self.cache.put(_KIND, key, encoded)
                job.finish(key, convert(encoded))
        return {entry: job.facts[entry] for entry in languages}


def _dialects(languages: Mapping[Entry, str]) -> Mapping[Entry, str]:
    """For lizard, which goes by extensions: the extension and its version, not the language."""
    if not needs_lizard(languages.values()):
        return languages
    stamp = lizard_stamp(languages.values())
    return {
        entry: its if its in NATIVE_LANGUAGES else entry.path.rpartition(".")[2].lower() + stamp
        for entry, its in languages.items()
    }


def _parse(language: str, sources: list[bytes]) -> list[bytes]:
    if language not in NATIVE_LANGUAGES:
        from faultrank_extractor.via_lizard import front_end

        return front_end.read_batch(language.split()[0], sources)
    from faultrank_extractor.engine import read_batch  # a warm run never needs the front ends

    return read_batch(language, sources)


@dataclass
class _Batch:
    keys: list[str] = field(default_factory=list)
    sources: list[bytes] = field(default_factory=list)
    size: int = 0


class _Job(Generic[Facts]):
    """The reading of one snapshot. Files with equal content are parsed once."""

    def __init__(
        self,
        reader: Reader,
        snapshot: Snapshot,
        languages: Mapping[Entry, str],
        convert: Callable[[bytes], Facts],
    ) -> None:
        self.facts: dict[Entry, Facts] = {}
        self._convert = convert
        self._reader = reader
        self._snapshot = snapshot
        self._languages = languages
        self._waiting: dict[str, list[Entry]] = {}

    def batches(self) -> Iterator[Task[list[str]]]:
        batches: defaultdict[str, _Batch] = defaultdict(_Batch)
        for language, key, source in self._sources_to_parse():
            batch = batches[language]
            batch.keys.append(key)
            batch.sources.append(source)
            batch.size += len(source)
            if batch.size >= _BATCH_BYTES:
                del batches[language]
                yield batch.keys, (language, batch.sources)
        for language, batch in batches.items():
            yield batch.keys, (language, batch.sources)

    def finish(self, key: str, facts: Facts) -> None:
        for entry in self._waiting.pop(key):
            self._record(entry, facts)

    def _record(self, entry: Entry, facts: Facts) -> None:
        self.facts[entry] = facts
        if self._reader.progress:
            self._reader.progress(len(self.facts), len(self._languages))

    def _sources_to_parse(self) -> Iterator[tuple[str, str, bytes]]:
        self._take_cached({entry: entry.blob_id for entry in self._languages if entry.blob_id})
        unread = [entry for entry in self._languages if entry not in self.facts]
        contents = zip(unread, self._snapshot.read(unread), strict=True)
        while some := dict(islice(contents, _FILES_PER_LOOKUP)):
            hashed = {
                entry: blob_id(content)
                for entry, content in some.items()
                if not entry.blob_id and isinstance(content, bytes)
            }
            self._take_cached(hashed)
            for entry, content in some.items():
                if isinstance(content, Unreadable):
                    self._record(entry, self._convert(encode(FileFacts(problem=content.reason))))
                elif entry not in self.facts:
                    key = self._key(entry, entry.blob_id or hashed[entry])
                    self._waiting.setdefault(key, []).append(entry)
                    if len(self._waiting[key]) == 1:
                        yield self._languages[entry], key, content

    def _take_cached(self, blob_ids: dict[Entry, str]) -> None:
        keys = {entry: self._key(entry, blob) for entry, blob in blob_ids.items()}
        cached = self._reader.cache.get(_KIND, list(keys.values()))
        for entry, key in keys.items():
            if key in cached:
                self._record(entry, self._convert(cached[key]))

    def _key(self, entry: Entry, blob: str) -> str:
        return f"{blob} {self._languages[entry]}"
