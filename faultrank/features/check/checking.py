"""`check`, from a repository and its settings to a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from faultrank.features.check.breaches import Breach, Inspection
from faultrank.features.check.growth import Growth, Place, without_merged
from faultrank.features.check.limits import FEWEST_FUNCTIONS, STANDARDS, learn_limits
from faultrank.features.check.proposal import (
    NothingToCompare,
    Proposal,
    range_change,
    staged_change,
)
from faultrank.features.check.trees import Trees
from faultrank.wording import counted
from faultrank.workspace.notices import Notice, unread
from faultrank.workspace.settings import Settings
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    InputError,
    Location,
    Problem,
    Snapshot,
    have_classes,
    languages_of,
    select,
    translations,
)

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
    def notices(self) -> list[Notice]:
        return unread(self.problems)

    @property
    def passed(self) -> bool:
        return self.warn_only or not self.findings


def check(workspace: Workspace, from_ref: str | None, to_ref: str | None) -> Verdict:
    """Judge what is staged or, given `from_ref`, what `to_ref` did since they parted."""
    location, settings = workspace.location, workspace.settings
    if location.repository is None:
        raise InputError(f"{location} is not kept in a git repository, so it has no changes")
    if to_ref and not from_ref:
        raise InputError("--to-ref needs --from-ref, the branch that it is compared with")
    verdict = Verdict(warn_only=settings.warn_only)
    try:
        if from_ref:
            change = range_change(location.repository, from_ref, to_ref or "HEAD")
        else:
            change = staged_change(location.repository)
    except NothingToCompare as reason:
        verdict.notes.append(str(reason))
        return verdict
    for trees in changed_trees(workspace, change):
        _judge(trees, change, settings.tolerance, verdict)
    if others := _passed_over(location, change, settings):
        verdict.notes.append(
            f"passed over {counted(others, 'other-language file')}: see --language"
        )
    if not (verdict.files or verdict.problems or verdict.notes):
        verdict.notes.append("no product source file was added or edited")
    verdict.findings.sort(key=lambda breach: (breach.path, breach.line, breach.level))
    return verdict


def changed_trees(workspace: Workspace, change: Proposal) -> Iterator[Trees]:
    """Those of each language in which the change adds or edits product code."""
    settings, added = workspace.settings, change.diff.added
    shown = [entry for entry in added if workspace.location.shows(entry.path)]
    languages = languages_of(Snapshot(workspace.location, shown), shown)
    if set(languages.values()).isdisjoint(settings.language):
        return
    # Both sides are selected at once, so that new attributes cannot make old code look new.
    base = workspace.snapshot(change.diff.commit)
    snapshot = replace(base, entries=[*base.entries, *added])
    selection = select(snapshot, settings.rules, set(languages.values()))
    for language in sorted({selection.languages[e] for e in shown if e in selection.languages}):
        yield Trees(language, change.diff, snapshot, selection, settings.rules, workspace.reader)


def _passed_over(location: Location, change: Proposal, settings: Settings) -> int:
    snapshot = Snapshot(location, [e for e in change.diff.added if location.shows(e.path)])
    languages = languages_of(snapshot, snapshot.entries)
    others = [entry for entry, language in languages.items() if language not in settings.language]
    return len(others) - len(translations(snapshot, others))


def own_growth(trees: Trees, change: Proposal) -> dict[Place, Growth]:
    growth = trees.growth(change.diff)
    for theirs, ancestor in change.merged:
        if growth:
            both = trees.growth(ancestor) if ancestor else {}
            growth = without_merged(growth, trees.growth(theirs), both)
    return growth


def _judge(trees: Trees, change: Proposal, tolerance: float, verdict: Verdict) -> None:
    limits = learn_limits(trees.before)
    if not limits:
        too_few = f"under {FEWEST_FUNCTIONS} {trees.language} functions"
        verdict.notes.append(f"the project has {too_few}, too few to learn limits from")
        return
    shows = trees.snapshot.location.shows
    growth = {place: grown for place, grown in own_growth(trees, change).items() if shows(place[0])}
    if sum(grown.written for grown in growth.values()) >= _SMALLEST_STEP:
        verdict.findings += Inspection(trees, growth).breaches(limits, tolerance)
    unjudged = {problem.path for problem in trees.problems}
    verdict.files += sum(
        shows(entry.path) and entry.path not in unjudged for entry in trees.changed
    )
    if not have_classes([trees.language]):
        del limits["class"]
    verdict.limits[trees.language] = {of.standard.metric: of.value for of in limits.values()}
    verdict.problems += sorted((p for p in trees.problems if shows(p.path)), key=str)
