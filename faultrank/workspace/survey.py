"""Reading a project at each of its releases."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from faultrank.wording import counted, listed, plural
from faultrank.workspace.analysis import describe_left_out, open_reader, without_database
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.completeness import REPAIR
from faultrank_extractor.git.tags import Found, Release, find_releases
from faultrank_extractor.project.assembly import Problem
from faultrank_extractor.releases.measurement import Measurement
from faultrank_extractor.releases.series import Series
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.location import Location, locate
from faultrank_extractor.sources.snapshots import repository_of


class Survey:
    """Iterate over it once for each release that has source. Its notes are then complete."""

    def __init__(
        self, location: Location, found: Found, settings: Settings, reader: Reader, level: str
    ) -> None:
        self.level = level
        self._location, self._found, self._cache = location, found, reader.cache
        self._releases = found.required()
        self._series = Series(location, settings.rules, level, reader)
        self._read: list[str] = []
        self._has_rows = False
        self._empty: list[str] = []
        self._left_out: Counter[Kind] = Counter()
        self._problems: dict[Problem, list[str]] = {}

    def __iter__(self) -> Iterator[tuple[Release, Measurement]]:
        for release, measurement in self._series.measure(self._releases):
            for problem in measurement.problems:
                self._problems.setdefault(problem, []).append(release.tag)
            if measurement.totals["files"] or not self._read:
                self._left_out = Counter(measurement.left_out)
            if measurement.totals["files"]:
                self._read.append(release.tag)
                self._has_rows |= bool(measurement.identities.name)
                yield release, measurement
            else:
                self._empty.append(release.tag)
        if not self._read:
            raise InputError(self._why_nothing_was_read())

    def problems(self) -> list[str]:
        """Each file that was not read in full, once, with the releases where that was so."""
        return [f"{problem} (in {listed(tags, 2)})" for problem, tags in self._problems.items()]

    def notes(self) -> list[str]:
        first, last = self._read[0], self._read[-1]
        summary = f"Read {counted(len(self._read), 'release')}, {first}"
        summary += f" to {last}" if first != last else ""
        if self._left_out:
            summary += f"; in {last}, left out {describe_left_out(self._left_out)}"
        notes = [summary + ".", *self._found.notes]
        if self._empty:
            notes.append(f"Skipped for want of source files: {listed(self._empty, 5)}.")
        if not self._has_rows:
            notes.append(f"The project has no {plural(self.level)}: see --level.")
        notes += self.problems()
        if self._lacks_objects():
            notes.append(f"Objects are missing: {REPAIR}.")
        return [*notes, self._cache.problem] if self._cache.problem else notes

    def _lacks_objects(self) -> bool:
        return any(problem.lacks_object for problem in self._problems)

    def _why_nothing_was_read(self) -> str:
        where = f"{self._location} at {listed(self._empty, 3)}"
        if self._problems:
            remedy = f"; {REPAIR}" if self._lacks_objects() else ""
            return f"no source file in {where} could be read: {listed(self.problems(), 3)}{remedy}"
        if self._left_out:
            return (
                f"every source file in {where} was left out, {describe_left_out(self._left_out)}: "
                "see --no-default-excludes, --language, --include, --exclude"
            )
        return f"no C++ or Python source files in {where}"


@contextmanager
def open_survey(
    path: Path | str,
    options: Mapping[str, Any],
    tags: Sequence[str] = (),
    last: int | None = None,
    pre_releases: bool = False,
    *,
    shows_progress: bool = True,
) -> Iterator[Survey]:
    """The releases of the project at `path`. `options` are settings by name."""
    if last is not None and last < 1:
        raise InputError(f"last must be at least 1, not {last}")
    location = locate(path, in_history=True)
    settings = load_settings(location, options)
    remarks = without_database(settings, options)
    found = find_releases(repository_of(location), tags, last, pre_releases)
    found.notes.extend(remarks)
    with open_reader(settings) as reader:
        reader = reader if shows_progress else replace(reader, progress=None)
        yield Survey(location, found, settings, reader, settings.chosen_level or "class")
