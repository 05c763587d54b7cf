"""Reading and ranking two revisions of a project, to compare them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultrank.features.diff.comparison import Comparison, compare_rankings
from faultrank.features.rank.ranking import rank_however_few, rank_project
from faultrank.workspace.analysis import Analysis, analyse_snapshot, open_reader, without_database
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.blobs import MISSING
from faultrank_extractor.git.completeness import (
    REPAIR,
    explaining_missing_trees,
    refuse_partial_clone,
)
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import Location, locate
from faultrank_extractor.sources.snapshots import Snapshot, repository_of, take_snapshot

WORKING_TREE = "the working tree"


@dataclass(frozen=True)
class Difference:
    old_label: str
    new_label: str
    comparison: Comparison
    problems: list[str]  # the files that were not read in full
    notes: list[str]  # those, and all else that a user should know


def compare_revisions(
    path: Path | str, old: str, new: str | None, options: Mapping[str, Any]
) -> Difference:
    """Without `new`, the old revision is compared with the working tree."""
    location = locate(path, in_history=True)
    settings = load_settings(location, options)
    remarks = without_database(settings, options)
    old_label = old
    if new is None and ".." in old:
        old, old_label, new = _ends_of_range(repository_of(location), old)
    new_label = new or ("HEAD" if repository_of(location).is_bare else WORKING_TREE)
    old_snapshot = revision_snapshot(location, old, old_label)
    new_snapshot = revision_snapshot(location, new, new_label)
    with open_reader(settings) as reader:
        before = analyse_revision(old_snapshot, old_label, settings, reader)
        after = analyse_revision(new_snapshot, new_label, settings, reader)
    new_ranking = rank_project(after)
    old_ranking = rank_however_few(before, new_ranking.level)

    of_old = [
        f"{problem} (in {old_label})"
        for problem in before.problems
        if problem not in after.problems
    ]
    notes = [*after.notes(), *of_old, *remarks, *new_ranking.notes]
    if _lacks_objects(before) or _lacks_objects(after):
        notes.append(f"Objects are missing: {REPAIR}.")
    if reader.cache.problem:
        notes.append(reader.cache.problem)
    unread = {p.path for p in before.problems + after.problems if not p.is_partly_read}
    comparison = compare_rankings(old_ranking, new_ranking, unread)
    return Difference(old_label, new_label, comparison, [*map(str, after.problems), *of_old], notes)


def _ends_of_range(repository: Repository, span: str) -> tuple[str, str, str]:
    """The old revision, its label and the new one, read as `git diff` reads `A..B` and `A...B`."""
    dots = "..." if "..." in span else ".."
    old, new = (end or "HEAD" for end in span.split(dots, 1))
    if dots == "..":
        return old, old, new
    if base := repository.merge_base(repository.commit(old), repository.commit(new)):
        return base, f"{base[:10]} (the merge base)", new
    remedy = "; this clone is shallow: run `git fetch --unshallow`" * repository.is_shallow
    raise InputError(f"{old} and {new} share no commit{remedy}")


def revision_snapshot(location: Location, revision: str | None, label: str) -> Snapshot:
    with explaining_missing_trees(repository_of(location), label):
        return take_snapshot(location, revision)


def analyse_revision(
    snapshot: Snapshot, label: str, settings: Settings, reader: Reader
) -> Analysis:
    repository = repository_of(snapshot.location)
    try:
        analysis = analyse_snapshot(snapshot, settings, reader, for_ranking=True)
    except InputError as error:
        if MISSING.reason not in str(error):
            raise InputError(f"at {label}: {error}") from error
        refuse_partial_clone(repository, label)
        raise InputError(f"at {label}: {error}; {REPAIR}") from error
    if _lacks_objects(analysis):
        refuse_partial_clone(repository, label)
    return analysis


def _lacks_objects(analysis: Analysis) -> bool:
    return any(problem.lacks_object for problem in analysis.problems)
