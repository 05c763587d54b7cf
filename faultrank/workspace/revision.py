"""A project as it is in the working tree, or as it was at a commit."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import faultrank_extractor as extractor
from faultrank.wording import counted, listed
from faultrank.workspace.memo import Memo
from faultrank.workspace.notices import OBJECTS_MISSING, Notice, describe_left_out, summary, unread
from faultrank.workspace.settings import Settings
from faultrank_extractor import (
    Extraction,
    Flags,
    InputError,
    Kind,
    Reader,
    Snapshot,
    have_classes,
    languages_of,
)

_BY_DEFAULT = (
    *(Kind.TEST, Kind.EXAMPLE, Kind.BENCHMARK, Kind.DOCUMENTATION),
    *(Kind.VENDORED, Kind.GENERATED, Kind.MIGRATION),
)
_REMEDIES = {
    **dict.fromkeys(_BY_DEFAULT, "use --no-default-excludes"),
    Kind.EXCLUDED: "see --language, --include, --exclude",
    Kind.LFS_POINTER: "run `git lfs pull`, and read the working tree",
}


@dataclass(frozen=True)
class Revision(Extraction, Memo):
    snapshot: Snapshot
    settings: Settings
    label: str  # what messages call it
    journal: "extractor.Journal | None"  # None without history
    remarks: list[Notice]  # on its history, and on the engine that read it

    @cached_property
    def history(self) -> "extractor.History | None":
        """Read on first use, which must come while the workspace is open."""
        return extractor.History(self.project, self.journal) if self.journal else None

    @property
    def notices(self) -> list[Notice]:
        return [summary(self), *unread(self.problems), *self.remarks]

    def shown(self, level: str) -> Flags:
        """The rows under the paths that were asked for."""
        return self.project.rows_under(self.snapshot.location, level)

    def made_exact(self, database: Path, reader: Reader) -> "Revision":
        """The working tree, with its C++ as libclang reads it."""
        project, problems = extractor.make_exact(self.project, database, self.snapshot, reader)
        engines = [file.facts.engine for file in project.files if file.language == "cpp"]
        read = f"{engines.count(extractor.ENGINE):,} of {counted(len(engines), 'C++ file')}"
        remarks = [Notice(f"libclang read {read}."), *self.remarks]
        return replace(self, project=project, problems=self.problems + problems, remarks=remarks)


@dataclass(frozen=True)
class Span:
    """Two revisions, and the delta from one to the other."""

    old: Revision
    new: Revision
    delta: "extractor.Delta"

    @property
    def notices(self) -> list[Notice]:
        """Those that the newer revision does not have."""
        only_old = [problem for problem in self.old.problems if problem not in self.new.problems]
        lacks_objects = self.old.lacks_objects or self.new.lacks_objects
        return unread(only_old, self.old.label) + [OBJECTS_MISSING] * lacks_objects


class NothingRead(InputError):
    """No file under the paths that were asked for was read."""

    def __init__(self, snapshot: Snapshot, extraction: Extraction, settings: Settings) -> None:
        self.lacks_objects = extraction.lacks_objects
        super().__init__(_why_nothing_was_read(snapshot, extraction, settings))


def _why_nothing_was_read(snapshot: Snapshot, extraction: Extraction, settings: Settings) -> str:
    where = snapshot.location
    left_out = +Counter({k: sum(map(where.shows, of)) for k, of in extraction.omitted.items()})
    if problems := [f"{p.path} ({p.reason})" for p in extraction.problems if where.shows(p.path)]:
        return f"no source file in {where} could be read: {listed(problems, 3)}"
    if Kind.OTHER_LANGUAGE in left_out and left_out.keys().isdisjoint(_REMEDIES):
        others = extraction.omitted[Kind.OTHER_LANGUAGE]
        entries = [e for e in snapshot.entries if e.path in others and where.shows(e.path)]
        if found := Counter(languages_of(snapshot, entries).values()):
            counts = [f"{count:,} {language}" for language, count in found.most_common()]
            return (
                f"{where} has only {counted(found.total(), 'other-language file')} "
                f"({listed(counts, 3)}): use --language {found.most_common(1)[0][0]}"
            )
    if left_out:
        remedy = next((_REMEDIES[k] for k in _REMEDIES if k in left_out), "see `faultrank files`")
        return f"every source file in {where} was left out, {describe_left_out(left_out)}: {remedy}"
    if where.repository and not snapshot.commit and not snapshot.entries:
        return f"the repository at {where.root} is empty: it has no commits and no source files"
    return f"no {'C++ or Python ' * have_classes(settings.language)}source files in {where}"
