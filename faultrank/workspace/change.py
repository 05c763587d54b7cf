"""A change to a revision, of which only the files that differ are read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from faultrank.workspace.left_out import read_files
from faultrank.workspace.revision import Revision
from faultrank_extractor import (
    CodeEdit,
    Delta,
    Diff,
    Entry,
    Kind,
    Problem,
    Project,
    Reader,
    Selection,
    Snapshot,
    SourceFile,
    assemble,
    changed_code,
    language_of,
    languages_of,
    row_path,
    select,
)


class Versions(NamedTuple):
    """Either is None where there is no such file."""

    old: SourceFile | None
    new: SourceFile | None


@dataclass(frozen=True)
class Change:
    base: Revision
    snapshot: Snapshot  # with the change
    paths: list[str]  # of every file that differs, source or not
    come_or_gone: set[str]  # of those
    delta: Delta  # of the product files among them, unless they only moved
    tests: dict[str, Versions]
    problems: list[Problem]  # of those product files

    @cached_property
    def edits(self) -> list[CodeEdit]:
        return changed_code(self.delta)

    @cached_property
    def product(self) -> dict[str, Versions]:
        return _paired(self.delta.old.files, self.delta.new.files)

    @cached_property
    def after(self) -> Revision:
        """The whole project with the change. To link it would take as long as the base did."""
        changed = set(self.paths)
        kept = [file for file in self.base.project.files if file.path not in changed]
        project = self._project([*kept, *self.delta.new.files])
        return replace(self.base, project=project, snapshot=self.snapshot, journal=None)

    @property
    def in_other_languages(self) -> list[str]:
        languages = (None, *self.base.settings.language)
        translations = self.base.omitted.get(Kind.TRANSLATION, ())
        return [p for p in self.paths if language_of(p) not in languages and p not in translations]

    def new_name(self, row: int) -> str:
        """The full name of a function of the delta's new project."""
        return self._named.function_name(same_function(self.delta.new, row, self._named))

    @cached_property
    def _named(self) -> Project:
        """The changed files, with the headers on which their namespaces may depend."""
        unseen: dict[str, list[SourceFile]] = {}
        for file in self.base.project.files:
            if file.path not in self.product:
                unseen.setdefault(file.path.rpartition("/")[2], []).append(file)
        files = list(self.delta.new.files)
        for file in files:
            for included in file.facts.imports if file.language == "cpp" else ():
                files += unseen.pop(included.rpartition("/")[2], ())
        return self._project(files)

    def _project(self, files: list[SourceFile]) -> Project:
        return Project(files, self.base.snapshot.location.root.name, self.snapshot)


def same_function(project: Project, row: int, other: Project) -> int:
    """Its row in another project that has the same version of its file."""
    file = other.file_numbers[project.function_file(row).path]
    unit = other.units.tops[file] + project.units.functions[row].unit
    return int(other.units.function_units.searchsorted(unit))


def read_change(base: Revision, diff: Diff, reader: Reader) -> Change:
    before, rules = base.snapshot, base.settings.rules
    removed = set(diff.removed)
    entries = [*(entry for entry in before.entries if entry not in removed), *diff.added]
    after = Snapshot(before.location, entries, before.commit)
    languages = {file.path: file.language for file in base.project.files}
    tests = set(base.omitted.get(Kind.TEST, ()))
    old_paths = {entry.path for entry in removed}
    earlier, later = ({row_path(path) for path, _ in side} for side in (diff.removed, diff.added))
    unsure = {problem.path for problem in base.problems}
    strangers = [e for e in diff.added if e.path not in old_paths or row_path(e.path) in unsure]
    needed = {*languages_of(after, strangers).values()} & {*rules.languages}
    if needed:  # a file that was there before is what it was
        selection = select(after, rules, needed)
        languages |= {
            row_path(e.path): its for e in strangers if (its := selection.languages.get(e))
        }
        tests |= {row_path(p) for p, why in selection.left_out.items() if why.kind is Kind.TEST}

    old, new = (
        [e for e in side if row_path(e.path) in languages] for side in (diff.removed, diff.added)
    )
    old, new = _unless_moved(old, new), _unless_moved(new, old)
    wanted = Selection({e: languages[row_path(e.path)] for e in new}, not_generated=old_paths)
    root = before.location.root.name
    read = assemble(wanted, reader.read(after, wanted.languages).values(), rules, root)
    # What cannot be read on one side would seem to be all new, or all gone.
    problems = [p for p in base.problems if p.path in earlier] + read.problems
    unread = {problem.path for problem in problems if not problem.is_partly_read}
    was = {row_path(entry.path) for entry in old} - unread
    delta = Delta(
        Project([file for file in base.project.files if file.path in was], root, before),
        Project([file for file in read.project.files if file.path not in unread], root, after),
    )
    old_tests, new_tests = (
        read_files(
            snapshot, [e for e in side if row_path(e.path) in tests], rules.languages, reader
        )
        for snapshot, side in ((before, diff.removed), (after, diff.added))
    )
    problems = list({problem.path: problem for problem in problems}.values())
    return Change(
        base,
        after,
        sorted(earlier | later),
        earlier ^ later,
        delta,
        _paired(old_tests, new_tests),
        problems,
    )


def _unless_moved(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    left, kept = Counter(entry.blob_id for entry in others), []
    for entry in entries:
        left[entry.blob_id] -= 1
        kept += [entry] * (left[entry.blob_id] < 0 or not entry.blob_id)
    return kept


def _paired(old: Iterable[SourceFile], new: Iterable[SourceFile]) -> dict[str, Versions]:
    before, after = ({file.path: file for file in side} for side in (old, new))
    return {path: Versions(before.get(path), after.get(path)) for path in sorted(before | after)}
