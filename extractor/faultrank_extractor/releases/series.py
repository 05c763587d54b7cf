"""Measuring many releases: each blob is parsed once, and the releases are linked side by side."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from faultrank_extractor.git.completeness import explaining_missing_trees, refuse_partial_clone
from faultrank_extractor.git.tags import Release
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import library_stamp
from faultrank_extractor.model.facts import Cause
from faultrank_extractor.releases.measurement import Measurement, measure
from faultrank_extractor.running.packing import unpack
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.selection import Rules, Selection, select
from faultrank_extractor.sources.snapshots import Snapshot, take_snapshot

# Less than this is linked sooner than it is sent to a worker.
_FACT_BYTES_WORTH_SENDING = 256 << 10
# The caller prepares a release several times faster than a worker links it, but no more. Further
# releases in hand would only take memory.
_MOST_RELEASES_AHEAD = 5


class Series:
    """Only a few releases are in memory at a time, and each is cached as soon as it is done."""

    def __init__(self, location: Location, rules: Rules, level: str, reader: Reader) -> None:
        self._location, self._rules, self._level = location, rules, level
        self._repository = location.in_git()
        self._reader = replace(reader, progress=None)
        self._progress = reader.progress
        self._last_facts: dict[Entry, bytes] = {}
        self._kind = f"measurement{library_stamp(*rules.languages)}"
        self._variant = ascii((level, location.root.name, location.scopes, rules))

    def measure(self, releases: Sequence[Release]) -> Iterator[tuple[Release, Measurement]]:
        """Each release with its measurement, in the order given."""
        ahead = min(self._reader.pool.jobs, _MOST_RELEASES_AHEAD)
        unstarted = deque(releases)
        started: deque[Callable[[], Measurement]] = deque()
        for done, release in enumerate(releases):
            if self._progress:
                self._progress(done, len(releases))
            while unstarted and len(started) <= ahead:
                started.append(self._start(unstarted.popleft(), is_last=not unstarted))
            yield release, started.popleft()()

    def _start(self, release: Release, is_last: bool) -> Callable[[], Measurement]:
        key = f"{release.commit} {self._variant}"
        if cached := self._reader.cache.find(self._kind, key):
            return partial(unpack, cached, Measurement)
        with explaining_missing_trees(self._repository, release.tag):
            snapshot = take_snapshot(self._location, release.commit)
        selection = select(snapshot, self._rules)
        facts = self._read(snapshot, selection)
        task = (selection, facts, self._rules, self._location, self._level)
        if is_last or sum(map(len, facts)) < _FACT_BYTES_WORTH_SENDING:
            return partial(self._finish, release, key, partial(measure, *task))
        return partial(self._finish, release, key, self._reader.pool.begin(measure, *task))

    def _read(self, snapshot: Snapshot, selection: Selection) -> list[bytes]:
        """Most files are as in the release before, whose facts are still at hand."""
        known = self._last_facts
        changed = {e: language for e, language in selection.languages.items() if e not in known}
        known |= self._reader.read_as(bytes, snapshot, changed)
        self._last_facts = {entry: known[entry] for entry in selection.languages}
        return list(self._last_facts.values())

    def _finish(self, release: Release, key: str, wait: Callable[[], bytes]) -> Measurement:
        packed = wait()
        measurement = unpack(packed, Measurement)
        if any(problem.lacks_object for problem in measurement.problems):
            refuse_partial_clone(self._repository, release.tag)
        elif not any(problem.cause is Cause.STOPPED for problem in measurement.problems):
            # A table with gaps must not outlive a repair.
            self._reader.cache.put(self._kind, key, packed)
        return measurement
