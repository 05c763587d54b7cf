"""Exact facts for a working tree's C++ files.

Units have a fixed order, and a file belongs to the first unit without errors that includes it. So
the result does not depend on which worker finishes first, or on what the cache holds.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from faultrank_extractor.errors import InputError
from faultrank_extractor.exact.choice import SpareUnits
from faultrank_extractor.exact.store import Store
from faultrank_extractor.languages.clang.database import Command, load_database
from faultrank_extractor.languages.clang.facts import ExactFacts
from faultrank_extractor.languages.clang.records import Request
from faultrank_extractor.languages.clang.task import read_unit
from faultrank_extractor.running.pool import Task
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.snapshots import Snapshot

SECONDS_PER_UNIT = 300.0
_TRIES_WITH_SPARE_UNITS = 3


class ExactReading(NamedTuple):
    facts: dict[str, ExactFacts]  # by path
    failures: dict[str, str]  # why, by the unit's path


def read_exactly(
    database: Path, snapshot: Snapshot, paths: Collection[str], reader: Reader
) -> ExactReading:
    """Facts for those of `paths` that a unit in the database covers."""
    commands, root = load_database(database), snapshot.location.root
    files = {os.path.normpath(root / path) for path in paths}
    job = _Job(str(root), set(paths), reader)
    job.read([command for command in commands if command.file in files])
    others = [command for command in commands if command.file not in files]
    if others and job.uncovered():
        spare = SpareUnits(others, snapshot, reader)
        for _ in range(_TRIES_WITH_SPARE_UNITS):
            job.read(spare.take_for(job.uncovered()))
    if not (job.units or any(command.file.startswith(f"{root}{os.sep}") for command in commands)):
        example = f"its first is {commands[0].file}" if commands else "it is empty"
        raise InputError(f"no unit in {database} is in {root}: {example}")
    return job.finish()


class _Job:
    """Units go by their number in `units`."""

    def __init__(self, root: str, paths: set[str], reader: Reader) -> None:
        self.units: list[Command] = []
        self._root, self._paths, self._reader = root, paths, reader
        self._store = Store(reader.cache, root)
        self._owners: dict[str, int] = {}
        self._stamps: dict[int, str] = {}  # of the units that the cache knew
        self._errors: dict[int, str] = {}
        self._encoded: dict[tuple[int, str], bytes] = {}

    def uncovered(self) -> set[str]:
        return self._paths - self._owners.keys()

    def read(self, commands: list[Command]) -> None:
        unknown = []
        for number, command in enumerate(commands, len(self.units)):
            if manifest := self._store.manifest(command):
                self._stamps[number] = manifest.stamp
                self._settle(number, manifest.error, manifest.inputs.project_files)
            else:
                unknown.append(number)
        self.units += commands
        self._parse(unknown)

    def finish(self) -> ExactReading:
        owned = defaultdict(list)
        for path, number in self._owners.items():
            owned[number].append(path)
        for number, stamp in self._stamps.items():
            for path, encoded in self._store.facts(stamp, owned[number]).items():
                self._encoded[number, path] = encoded
        # An unchanged unit inherits the headers that an earlier one no longer includes.
        self._parse(
            sorted({n for path, n in self._owners.items() if (n, path) not in self._encoded})
        )

        decode = msgspec.msgpack.Decoder(ExactFacts).decode
        facts = {
            path: decode(self._encoded[number, path])
            for path, number in self._owners.items()
            if (number, path) in self._encoded
        }
        failures = {
            self.units[number].file.removeprefix(self._root + os.sep): error
            for number, error in sorted(self._errors.items())
        }
        failures |= {path: facts[path].problem for path in sorted(facts) if not facts[path].counts}
        return ExactReading({path: f for path, f in facts.items() if f.counts}, failures)

    def _parse(self, numbers: list[int]) -> None:
        outcomes = self._reader.pool.run(read_unit, self._tasks(numbers))
        for done, (number, outcome) in enumerate(outcomes, 1):
            self._store.keep(self.units[number], outcome)
            included = outcome.inputs.project_files if outcome.inputs else []
            self._settle(number, outcome.error, included)
            self._encoded.update({(number, path): facts for path, facts in outcome.facts.items()})
            if self._reader.progress:
                self._reader.progress(done, len(numbers))

    def _tasks(self, numbers: list[int]) -> Iterator[Task[int]]:
        """Each is made as late as can be, to spare it the headers that others have since taken."""
        for number in numbers:
            unit = self.units[number]
            wanted = [path for path in self._paths if self._owners.get(path, number) >= number]
            request = Request(unit.file, unit.flags.arguments, self._root, wanted, SECONDS_PER_UNIT)
            yield number, (request,)

    def _settle(self, number: int, error: str, included: Iterable[str]) -> None:
        if error:
            self._errors[number] = error
            return
        for path in self._paths.intersection(included):
            self._owners[path] = min(number, self._owners.get(path, number))
