"""`check`, from a repository and its settings to a verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from faultrank.features.check.breaches import Breach, Inspection
from faultrank.features.check.change import Change, NothingToCompare, range_change, staged_change
from faultrank.features.check.growth import Growth, Place, without_merged
from faultrank.features.check.limits import FEWEST_FUNCTIONS, STANDARDS, learn_limits
from faultrank.features.check.trees import Trees
from faultrank.wording import counted
from faultrank.workspace.analysis import open_reader
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.repository import find_repository
from faultrank_extractor.languages.catalogue import have_classes, language_of
from faultrank_extractor.project.assembly import Problem
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import Location, locate
from faultrank_extractor.sources.selection import select
from faultrank_extractor.sources.snapshots import take_snapshot

_SMALLEST_STEP = min(standard.step for standard in STANDARDS.values())


@dataclass
class Verdict:
    findings: list[Breach] = field(default_factory=list)
    files: int = 0  # changed source files that were held to limits
    limits: dict[str, dict[str, int]] = field(default_factory=dict)  # by language, then metric
    problems: list[Problem] = field(default_factory=list)  # changed files not read whole
    notes: list[str] = field(default_factory=list)  # why nothing, or not all, was compared
    warn_only: bool = False

    @property
    def passed(self) -> bool:
        return self.warn_only or not self.findings


def check_change(
    path: Path | str | None, from_ref: str | None, to_ref: str | None, options: Mapping[str, Any]
) -> Verdict:
    """Check the folder `path` or, without one, the whole repository that we are in."""
    location = whole_repository() if path is None else locate(path, in_history=bool(from_ref))
    if location.repository is None:
        raise InputError(f"{location} is not kept in a git repository, so it has no changes")
    if to_ref and not from_ref:
        raise InputError("--to-ref needs --from-ref, the branch that it is compared with")
    target = to_ref or "HEAD"
    settings = load_settings(location, options, target if location.repository.is_bare else None)
    verdict = Verdict(warn_only=settings.warn_only)
    try:
        if from_ref:
            change = range_change(location.repository, from_ref, target)
        else:
            change = staged_change(location.repository)
    except NothingToCompare as reason:
        verdict.notes.append(str(reason))
        return verdict
    with open_reader(settings) as reader:
        for trees in changed_trees(location, change, settings, reader):
            _judge(trees, change, settings.tolerance, verdict)
    if others := _passed_over(location, change, settings):
        verdict.notes.append(
            f"passed over {counted(others, 'other-language file')}: see --language"
        )
    if not (verdict.files or verdict.problems or verdict.notes):
        verdict.notes.append("no product source file was added or edited")
    if reader.cache.problem:
        verdict.notes.append(reader.cache.problem)
    verdict.findings.sort(key=lambda breach: (breach.path, breach.line, breach.level))
    return verdict


def whole_repository() -> Location:
    repository = find_repository(Path.cwd())
    return Location(repository.root if repository else Path.cwd(), "", repository)


def changed_trees(
    location: Location, change: Change, settings: Settings, reader: Reader
) -> Iterator[Trees]:
    """Those of each language in which the change adds or edits product code."""
    scope = Path(location.scope)
    added = [entry for entry in change.diff.added if Path(entry.path).is_relative_to(scope)]
    if not any(language_of(entry.path) in settings.language for entry in added):
        return
    # Both sides are selected at once, so that new attributes cannot make old code look new.
    base = take_snapshot(location, change.diff.commit)
    snapshot = replace(base, entries=[*base.entries, *added])
    selection = select(snapshot, settings.rules)
    for language in sorted({selection.languages[e] for e in added if e in selection.languages}):
        yield Trees(language, change.diff, snapshot, selection, settings.rules, reader)


def _passed_over(location: Location, change: Change, settings: Settings) -> int:
    return sum(
        language_of(path) not in (None, *settings.language)
        and Path(path).is_relative_to(location.scope)
        for path, _ in change.diff.added
    )


def own_growth(trees: Trees, change: Change) -> dict[Place, Growth]:
    growth = trees.growth(change.diff)
    for theirs, ancestor in change.merged:
        if growth:
            both = trees.growth(ancestor) if ancestor else {}
            growth = without_merged(growth, trees.growth(theirs), both)
    return growth


def _judge(trees: Trees, change: Change, tolerance: float, verdict: Verdict) -> None:
    limits = learn_limits(trees.before)
    if not limits:
        too_few = f"under {FEWEST_FUNCTIONS} {trees.language} functions"
        verdict.notes.append(f"the project has {too_few}, too few to learn limits from")
        return
    growth = own_growth(trees, change)
    if sum(grown.written for grown in growth.values()) >= _SMALLEST_STEP:
        verdict.findings += Inspection(trees, growth).breaches(limits, tolerance)
    unjudged = {problem.path for problem in trees.problems}
    verdict.files += sum(entry.path not in unjudged for entry in trees.changed)
    if not have_classes([trees.language]):
        del limits["class"]
    verdict.limits[trees.language] = {of.standard.metric: of.value for of in limits.values()}
    verdict.problems += sorted(trees.problems, key=str)
