"""`check`, from a repository and its settings to a verdict."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from faultrank.features.check import proposal
from faultrank.features.check.breaches import Breach, breaches
from faultrank.features.check.census import Census
from faultrank.features.check.limits import FEWEST_FUNCTIONS, learn_limits
from faultrank.features.check.packages import by_package
from faultrank.features.check.proposal import Proposal
from faultrank.features.check.trees import Groundwork, Trees
from faultrank.wording import counted, listed
from faultrank.workspace.notices import Notice, unread
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    Diff,
    Entry,
    InputError,
    Problem,
    Snapshot,
    WorkingTree,
    explaining_missing_trees,
    language_of,
    languages_of,
    row_path,
    select,
    translations,
    unfetched_blobs,
)

_ATTRIBUTES = ".gitattributes"
_NO_SOURCE = "no product source file that faultrank reads was added or edited"
_NO_COMMIT = "there is no commit yet to learn limits from"


@dataclass
class Verdict:
    findings: list[Breach] = field(default_factory=list)
    files: int = 0  # changed source files that were held to limits
    limits: dict[str, dict[str, int]] = field(default_factory=dict)  # by language, then level
    problems: list[Problem] = field(default_factory=list)  # changed files not read whole
    notes: list[str] = field(default_factory=list)  # why nothing, or not all, was compared

    @property
    def notices(self) -> list[Notice]:
        return unread(self.problems)

    @property
    def warn_only(self) -> bool:
        return bool(self.findings) and self.passed

    @property
    def passed(self) -> bool:
        return all(breach.is_warning for breach in self.findings)


def check(workspace: Workspace, from_ref: str | None, to_ref: str | None) -> Verdict:
    """Judge what is uncommitted or, given `from_ref`, what `to_ref` did since they parted."""
    gate = Gate(workspace)
    if to_ref and not from_ref:
        raise InputError("--to-ref needs --from-ref, the branch that it is compared with")
    if not from_ref:
        return gate.next_commit()
    workspace.refuse_unknown_paths(to_ref or "HEAD", from_ref)
    return (gate.push if proposal.is_before_push() else gate.branch)(from_ref, to_ref or "HEAD")


class Gate:
    """Kept between calls, it reads only what has changed since the last one."""

    def __init__(self, workspace: Workspace) -> None:
        if workspace.location.repository is None:
            where = workspace.location
            raise InputError(f"{where} is not kept in a git repository, so it has no changes")
        self._workspace, self._repository = workspace, workspace.repository
        self._working_tree = WorkingTree(self._repository)
        self._census = Census(workspace)
        self._snapshot = lru_cache(maxsize=3)(self._take_snapshot)
        self._last: tuple[object, Groundwork] | None = None  # after what it is true of

    def next_commit(self) -> Verdict:
        """What is staged. If nothing is, and no hook is asking, the working tree."""
        if self._repository.is_bare:
            raise InputError("a bare repository has nothing staged: use --from-ref and --to-ref")
        if not (head := self._repository.find_commit("HEAD")):
            return Verdict(notes=[_NO_COMMIT])
        change = proposal.staged(self._repository, head)
        if not change.is_empty or proposal.is_in_hook():
            return self._judge(change, "no change is staged; --from-ref checks a branch")
        change = self._on_disk(head, {})
        verdict = self._judge(
            change, "no change is staged, and no source file is edited; --from-ref checks a branch"
        )
        verdict.notes += ["nothing is staged, so this is the working tree"] * (not change.is_empty)
        return verdict

    def working_tree(
        self,
        base: str = "HEAD",
        edits: Mapping[str, bytes] | None = None,
        only: Collection[str] | None = None,
        looks_again: bool = True,
    ) -> Verdict:
        """All that was done since the commit `base`, whether or not it is committed or staged.

        `edits` stand in for files on disk. With `only`, no other file is judged, though code may
        still be found to come from one. Paths are from the repository's root. Unless it
        `looks_again`, the files on disk are taken to be as they last were.
        """
        if not self._repository.find_commit("HEAD"):
            return Verdict(notes=[_NO_COMMIT])
        change = self._on_disk(self._repository.commit(base), edits or {}, looks_again)
        return self._judge(change, f"no source file has changed since {base}", only)

    def on_disk_since(self, commit: str) -> Diff:
        """Every file that differs, source or not."""
        return self._working_tree.diff(self._snapshot(commit))

    def branch(self, from_ref: str, to_ref: str = "HEAD") -> Verdict:
        change = proposal.branch(self._repository, from_ref, to_ref)
        return self._judge(change, f"{to_ref} changes nothing since its merge base with {from_ref}")

    def push(self, from_ref: str, to_ref: str) -> Verdict:
        change = proposal.push(self._repository, from_ref, to_ref)
        return self._judge(change, "this push changes nothing that a remote does not have")

    def trial(self) -> Verdict:
        """As if every file were saved unchanged, to learn what the gate can and cannot judge."""
        if not (head := self._repository.find_commit("HEAD")):
            return Verdict(notes=[_NO_COMMIT])
        entries = self._snapshot(head).entries
        diff = Diff(head, entries, entries)
        verdict = self._judge(Proposal(diff, lambda commit: diff), _NO_SOURCE)
        if verdict.notes == [_NO_SOURCE]:
            verdict.notes = ["no committed file is product source that faultrank reads"]
        return verdict

    def _take_snapshot(self, commit: str) -> Snapshot:
        with explaining_missing_trees(self._repository, commit):
            return self._workspace.snapshot(commit)

    def _on_disk(self, base: str, edits: Mapping[str, bytes], looks_again: bool = True) -> Proposal:
        def since(commit: str) -> Diff:
            snapshot = self._snapshot(commit)
            return self._working_tree.diff(snapshot, edits, _bears_on_verdict, looks_again)

        return replace(proposal.uncommitted(self._repository, base, since), edits=edits)

    def _judge(
        self, change: Proposal, why_empty: str, only: Collection[str] | None = None
    ) -> Verdict:
        if change.is_empty:
            return Verdict(notes=[why_empty])
        verdict, shows = Verdict(), self._workspace.location.shows
        wanted = [e for e in change.diff.added if shows(e.path) and (not only or e.path in only)]
        added = Snapshot(self._workspace.location, wanted, edits=change.edits)
        sources, others = languages_of(added, wanted), list[Entry]()
        for package, entries in by_package(self._workspace, sources):
            chosen = {e: sources[e] for e in entries if sources[e] in package.settings.language}
            others += (entry for entry in entries if entry not in chosen)
            for trees in self._trees(package, change, chosen):
                _hold_to_limits(trees, chosen, change, package, verdict)
        if count := len(others) - len(translations(added, others)):
            passed_over = counted(count, "other-language file")
            verdict.notes.append(f"passed over {passed_over}: see --language")
        if not (verdict.files or verdict.problems or verdict.notes):
            verdict.notes.append(_NO_SOURCE)
        verdict.notes = list(dict.fromkeys(verdict.notes))
        verdict.findings.sort(key=lambda breach: (breach.path, breach.line, breach.level))
        return verdict

    def _trees(
        self, package: Workspace, change: Proposal, judged: Mapping[Entry, str]
    ) -> Iterator[Trees]:
        """Those of each language in which some of the `judged` files are product code."""
        if not judged:
            return
        # Both sides are selected at once, so that new attributes cannot make old code look new.
        base, rules = self._snapshot(change.diff.commit), package.settings.rules
        entries = [*base.entries, *change.diff.added]
        snapshot = Snapshot(package.location, entries, base.commit, edits=change.edits)
        needed = set(judged.values())
        task = change.diff, change.commits, package.location, rules, needed
        has_new_attributes = any(path.endswith(_ATTRIBUTES) for path, _ in change.diff.added)
        if not self._last or self._last[0] != task or has_new_attributes:
            unfetched = unfetched_blobs(self._repository, change.commits)
            self._last = task, Groundwork(select(snapshot, rules, needed), unfetched)
        groundwork = self._last[1]
        for language in sorted({judged[e] for e in judged if e in groundwork.selection.languages}):
            yield Trees(language, change.diff, snapshot, groundwork, rules, self._census)


@cache
def _bears_on_verdict(path: str) -> bool:
    may_be_script = "." not in path.rpartition("/")[2]
    return may_be_script or bool(language_of(path)) or path.endswith(_ATTRIBUTES)


def _hold_to_limits(
    trees: Trees, judged: Iterable[Entry], change: Proposal, package: Workspace, verdict: Verdict
) -> None:
    settings, language, paths = package.settings, trees.language, {row_path(p) for p, _ in judged}
    limits = learn_limits(trees.before, trees.scale, settings.tolerance)
    if trees.unfetched:
        lacking = counted(trees.unfetched, f"{language} file")
        verdict.notes.append(f"limits are learned without {lacking} that this partial clone lacks")
    elif len(limits["function"].population) < FEWEST_FUNCTIONS:
        too_few = f"under {FEWEST_FUNCTIONS} {language} functions"
        verdict.notes.append(f"the project has {too_few}, too few to learn limits from")
        return
    growth = trees.own_growth(change, paths, min(limit.step for limit in limits.values()))
    problems = sorted((problem for problem in trees.problems if problem.path in paths), key=str)
    lacking_paths = [problem.path for problem in problems if problem.lacks_object]
    # Or every job in CI would pass. A merge may well bring files that were never fetched.
    if trees.unfetched and lacking_paths and change.commit and not change.sides:
        raise InputError(
            f"this clone lacks a version of {listed(lacking_paths, 3)}: clone without --filter, or "
            f"fetch them with `git diff --stat {change.diff.commit[:12]} {change.commit[:12]}`"
        )
    verdict.findings += breaches(trees, growth, limits, settings.warn_only)
    paths -= {problem.path for problem in problems}
    verdict.files += sum(row_path(entry.path) in paths for entry in trees.changed)
    verdict.limits.setdefault(language, {level: limit.value for level, limit in limits.items()})
    verdict.problems += problems
