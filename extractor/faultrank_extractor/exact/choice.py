"""Choose units for the files that the project's own units leave out.

A header-only library is compiled by its tests alone, and a unity build by generated files. Parsing
every such unit could take hours, so the names in `#include` lines say which are worth it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename

from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import language_of
from faultrank_extractor.languages.clang.database import Command
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.snapshots import Snapshot


class SpareUnits:
    def __init__(self, commands: list[Command], snapshot: Snapshot, reader: Reader) -> None:
        root = snapshot.location.root
        self._untried = {
            os.path.relpath(command.file, root): command
            for command in commands
            if language_of(command.file) == "cpp" and os.path.isfile(command.file)
        }
        paths = {entry.path for entry in snapshot.entries if language_of(entry.path) == "cpp"}
        entries = dict.fromkeys(map(Entry, sorted(paths.union(self._untried))), "cpp")
        self._includers: dict[str, set[str]] = defaultdict(set)  # by the included file's name
        for entry, facts in reader.read(snapshot, entries).items():
            for written in facts.imports:
                self._includers[basename(written)].add(entry.path)

    def take_for(self, paths: Iterable[str]) -> list[Command]:
        """For each path, the first untried unit that seems to include it."""
        chosen: set[str] = set()
        for path in sorted(paths):
            units = self._reaching(path) & self._untried.keys()
            if units and units.isdisjoint(chosen):
                chosen.add(min(units))
        return [self._untried.pop(unit) for unit in sorted(chosen)]

    def _reaching(self, path: str) -> set[str]:
        reaching, waiting = {path}, [path]
        while waiting:
            new = self._includers.get(basename(waiting.pop()), set()) - reaching
            reaching |= new
            waiting += new
        return reaching
