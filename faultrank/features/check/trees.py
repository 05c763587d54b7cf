"""One language's files before and after a change, of which as few as possible are read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from faultrank.features.check.census import Census, Tally
from faultrank.features.check.growth import (
    Growth,
    Place,
    function_growth,
    most_added,
    without_merged,
)
from faultrank.features.check.proposal import Proposal
from faultrank.features.check.scales import scale_of
from faultrank_extractor import (
    MISSING,
    Delta,
    Diff,
    Entry,
    FileFacts,
    Problem,
    Project,
    Rules,
    Selection,
    Snapshot,
    SourceFile,
    languages_of,
    row_path,
)


@dataclass
class Groundwork:
    """What stays true from one keystroke to the next, while the same files are being edited."""

    selection: Selection
    unfetched_blobs: set[str]
    facts: dict[Entry, FileFacts] = field(default_factory=dict)  # of stored files, as are these
    projects: dict[frozenset[Entry], Project] = field(default_factory=dict)


class Trees:
    """The snapshot and the selection hold the entries of both sides."""

    def __init__(
        self,
        language: str,
        diff: Diff,
        snapshot: Snapshot,
        groundwork: Groundwork,
        rules: Rules,
        census: Census,
    ) -> None:
        self.language, self.diff, self.snapshot = language, diff, snapshot
        self.scale = scale_of(language)
        self.problems: set[Problem] = set()  # of changed files, which are therefore not judged
        self._reader = census.reader
        self._groundwork, selection = groundwork, groundwork.selection
        self._facts = groundwork.facts.copy()
        entries = [entry for entry, its in selection.languages.items() if its == language]
        # Another clone may have put the rest in the cache, but a verdict must not depend on that.
        present = [entry for entry in entries if entry.blob_id not in groundwork.unfetched_blobs]
        self.unfetched = len(entries) - len(present)
        tallies = {
            entry: tally
            for entry, tally in census.take(snapshot, present, language).items()
            if not selection.is_generated(entry.path, tally.is_generated, rules)
        }
        self._selected = selection.languages
        self.before = _without(tallies, set(diff.added) - set(diff.removed))
        self.after = _without(tallies, set(diff.removed) - set(diff.added))
        self.changed = [entry for entry in diff.added if entry in self.after]

    def own_growth(self, change: Proposal, paths: set[str], least: int) -> dict[Place, Growth]:
        """In these files, less what was taken in from others; none if it is under `least`."""
        growth, self.problems = self._growth(change.diff, least)
        growth = {place: grown for place, grown in growth.items() if place[0] in paths}
        for commit, start in change.sides:
            if sum(grown.added for grown in growth.values()) < least:
                return {}
            both = self._growth(change.since(start))[0] if start else {}
            growth = without_merged(growth, self._growth(change.since(commit))[0], both)
        return growth

    def _growth(self, diff: Diff, least: int = 1) -> tuple[dict[Place, Growth], set[Problem]]:
        """Since the diff's commit. Files that are left out take part, as code may come from one."""
        removed, added = (
            [e for e, its in languages_of(self.snapshot, entries).items() if its == self.language]
            for entries in _without_pure_moves(diff)
        )
        old_paths = {entry.path for entry in removed}
        added = [entry for entry in added if entry in self._selected or entry.path in old_paths]
        self._read([*removed, *added])
        # Code that is generated from now on has moved to the generator's input.
        handwritten = {entry.path for entry in removed if not self._facts[entry].is_generated}
        added = [
            entry
            for entry in added
            if entry in self.after
            or not (self._facts[entry].is_generated and entry.path in handwritten)
        ]
        judged, problems = self._comparable(removed, added)
        old, new = ({e.path: self._facts[e] for e in side} for side in (removed, added))
        if most_added(old, new, self.scale) < least:
            return {}, problems
        growth = function_growth(Delta(self._link(removed), self._link(added)), self.scale)
        return {place: grown for place, grown in growth.items() if place[0] in judged}, problems

    def project(self, census: Mapping[Entry, Tally]) -> Project:
        """One side's changed files, with all that bears on their classes' names and methods."""
        entries = {entry for entry in (*self.diff.removed, *self.diff.added) if entry in census}
        if self.language == "cpp":
            names = self._class_names
            entries |= {
                entry
                for entry, tally in census.items()
                if tally.has_macros
                or not (names.isdisjoint(tally.parts) and names.isdisjoint(dict(tally.classes)))
            }
            entries |= self._included_by(entries, census)
        return self._link(entries)

    @cached_property
    def _class_names(self) -> set[str]:
        tallies = [self.before[entry] for entry in self.diff.removed if entry in self.before]
        tallies += [self.after[entry] for entry in self.changed]
        return {name for tally in tallies for name in (*tally.parts, *dict(tally.classes))}

    def _included_by(self, entries: set[Entry], everything: Iterable[Entry]) -> set[Entry]:
        """Every file that they may include, at any depth."""
        unseen: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in everything:
            unseen[entry.path.rpartition("/")[2]].append(entry)
        included: set[Entry] = set()
        while entries:
            self._read(entries)
            written = {name for entry in entries for name in self._facts[entry].imports}
            names = {name.replace("\\", "/").rpartition("/")[2] for name in written}
            entries = {entry for name in names for entry in unseen.pop(name, ())}
            included |= entries
        return included

    def _comparable(
        self, removed: list[Entry], added: list[Entry]
    ) -> tuple[set[str], set[Problem]]:
        """The changed paths that were read whole on both sides, and the problems of the rest."""
        broken = {e.path: self._facts[e] for e in removed if self._facts[e].problem}
        old_paths, new_paths = ({entry.path for entry in side} for side in (removed, added))
        vanished = [facts for path, facts in broken.items() if path not in new_paths]
        paths, problems = set(), set()
        for entry in added:
            is_generated = self._facts[entry].is_generated and entry not in self.after
            if is_generated or entry not in self._selected:
                continue
            # A new path may be a broken file's new name.
            was = broken.get(entry.path) if entry.path in old_paths else next(iter(vanished), None)
            now = self._facts[entry]
            if at_fault := now if now.problem else was:
                reason = "earlier, " * (at_fault is was) + at_fault.problem
                problems.add(Problem(row_path(entry.path), reason, cause=at_fault.cause))
            elif entry in self.after:
                paths.add(row_path(entry.path))
        return paths, problems

    def _read(self, entries: Collection[Entry]) -> None:
        for entry in entries:
            if entry.blob_id in self._groundwork.unfetched_blobs:
                self._facts[entry] = FileFacts(problem=MISSING.reason, cause=MISSING.cause)
        unread = {entry: self.language for entry in entries if entry not in self._facts}
        read = self._reader.read(self.snapshot, unread)
        self._facts |= read
        self._groundwork.facts |= {entry: facts for entry, facts in read.items() if entry.blob_id}

    def _link(self, entries: Collection[Entry]) -> Project:
        if (key := frozenset(entries)) in self._groundwork.projects:
            return self._groundwork.projects[key]
        self._read(entries)
        files = [SourceFile(row_path(e.path), self.language, self._facts[e]) for e in entries]
        snapshot = replace(self.snapshot, entries=list(entries))
        project = Project(files, snapshot.location.root.name, snapshot)
        if all(entry.blob_id for entry in entries):
            self._groundwork.projects[key] = project
        return project


def _without(census: dict[Entry, Tally], entries: set[Entry]) -> dict[Entry, Tally]:
    rest = census.copy()
    for entry in entries:
        rest.pop(entry, None)
    return rest


def _without_pure_moves(diff: Diff) -> tuple[list[Entry], list[Entry]]:
    """Moving a folder of a thousand files needs none of them read."""
    sources: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in diff.removed:
        sources[entry.blob_id].append(entry)
    changed = []
    for entry in diff.added:
        if sources[entry.blob_id]:
            sources[entry.blob_id].pop()
        else:
            changed.append(entry)
    return [entry for entries in sources.values() for entry in entries], changed
