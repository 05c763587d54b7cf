"""Keep each unit's outcome for as long as its flags, its files and its include path stand."""

import os
import zlib
from functools import cache

import msgspec

from faultrank_extractor.git.blobs import blob_id, read_file
from faultrank_extractor.languages.clang import library
from faultrank_extractor.languages.clang.database import Command
from faultrank_extractor.languages.clang.records import Inputs, digest_of
from faultrank_extractor.languages.clang.task import Outcome
from faultrank_extractor.running.cache import Cache

_UNITS = "clang units"
_FACTS = "clang facts"
_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "INCLUDE")


class Manifest(msgspec.Struct, array_like=True):
    error: str
    inputs: Inputs
    stamp: str  # of everything that the outcome depends on


class Store:
    def __init__(self, kept: Cache, root: str) -> None:
        self._cache, self._root = kept, root
        self._setting = [root, library.identity(), *(os.getenv(v, "") for v in _VARIABLES)]
        # Units share most of their headers, so the disk is asked about each once a run.
        self._content_id, self._listing = cache(_content_id), cache(_listing)
        self._is_file = cache(os.path.isfile)

    def manifest(self, command: Command) -> Manifest | None:
        """What an earlier run found, if nothing has changed since."""
        key = self._key(command)
        if not (stored := self._cache.get(_UNITS, [key])):
            return None
        manifest = msgspec.msgpack.decode(zlib.decompress(stored[key]), type=Manifest)
        inputs = manifest.inputs
        is_same = digest_of(map(self._content_id, inputs.files)) == inputs.digest
        return manifest if is_same and self._stamp(command, inputs) == manifest.stamp else None

    def facts(self, stamp: str, paths: list[str]) -> dict[str, bytes]:
        keys = {f"{stamp} {path}": path for path in paths}
        return {keys[key]: value for key, value in self._cache.get(_FACTS, list(keys)).items()}

    def keep(self, command: Command, outcome: Outcome) -> None:
        if outcome.inputs:
            manifest = Manifest(outcome.error, outcome.inputs, self._stamp(command, outcome.inputs))
            packed = zlib.compress(msgspec.msgpack.encode(manifest))
            self._cache.put(_UNITS, self._key(command), packed)
            for path, encoded in outcome.facts.items():
                self._cache.put(_FACTS, f"{manifest.stamp} {path}", encoded)

    def _key(self, command: Command) -> str:
        return digest_of([*self._setting, command.file, *command.flags.arguments])

    def _stamp(self, command: Command, inputs: Inputs) -> str:
        """A new header can hide one that was found before, so each possible find is part of it."""
        beside = {f"{self._root}/{path.rpartition('/')[0]}" for path in inputs.project_files}
        by_first_part: dict[str, list[str]] = {}
        for name in inputs.sought:
            by_first_part.setdefault(name.partition("/")[0].lower(), []).append(name)
        first_parts = set(by_first_part)
        possible = [
            f"{folder}/{name}"
            for folder in beside.union(command.flags.search_folders)
            for part in self._listing(folder) & first_parts
            for name in by_first_part[part]
        ]
        found = sorted(filter(self._is_file, possible))
        return digest_of([self._key(command), inputs.digest, *found])


def _content_id(path: str) -> str:
    content = read_file(path) if os.path.isfile(path) else None
    return blob_id(content) if isinstance(content, bytes) else ""


def _listing(folder: str) -> set[str]:
    try:
        return {".", "..", *map(str.lower, os.listdir(folder))}
    except OSError:
        return set()
