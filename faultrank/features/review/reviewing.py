"""`review`, from a repository to what a reviewer should know."""

from dataclasses import replace

from faultrank.features.check.checking import Gate
from faultrank.features.review import definitions as functions
from faultrank.features.review.extent import Extent, find_extent
from faultrank.features.review.model import Review, Size
from faultrank.features.review.not_run import not_run
from faultrank.features.review.past import Past
from faultrank.features.review.standing import standing_of
from faultrank.features.review.twins import copies
from faultrank.signals.companions import Companions
from faultrank.signals.coverage import Coverage, load_coverage
from faultrank.signals.own_history import lacking_lines
from faultrank.signals.remote import find_remote
from faultrank.wording import listed
from faultrank.workspace.change import Change, read_change
from faultrank.workspace.notices import Notice, unread
from faultrank.workspace.workspace import WORKING_TREE, Workspace
from faultrank_extractor import CodeEdit, InputError, diff_between, row_path

_MOST_HARMLESS_LINES = 10
_MOST_HARMLESS_FUNCTIONS = 2


def review(workspace: Workspace, from_ref: str | None = None, to_ref: str | None = None) -> Review:
    """What `to_ref`, or else the working tree, did since it left `from_ref` or the main branch."""
    gate, repository, shows = Gate(workspace), workspace.repository, workspace.location.shows
    if not (from_ref or to_ref or repository.find_commit("HEAD")):
        return Review("HEAD")
    extent = find_extent(repository, from_ref, to_ref)
    result = Review(extent.against, extent.base, None if extent.is_on_disk else extent.tip)
    result.notices += extent.notices
    result.paths = sorted(filter(None, workspace.location.scopes))
    workspace.refuse_unknown_paths(extent.tip, extent.base)
    if extent.is_on_disk:
        if conflicted := [*filter(shows, repository.conflicted())]:
            raise InputError(f"{conflicted[0]} has a merge conflict: resolve and stage it first")
        diff = gate.on_disk_since(extent.base)
    else:
        diff = diff_between(repository, extent.base, extent.tip)
    result.changed_files = sum(map(shows, {row_path(p) for p, _ in diff.removed + diff.added}))
    if not result.changed_files:
        return result

    base = workspace.at(extent.base, extent.against, is_base=True)
    change = read_change(base, diff, workspace.reader)
    problems = [problem for problem in change.problems if shows(problem.path)]
    result.unread = [problem.path for problem in problems]
    result.notices += unread(problems)
    result.in_other_languages = sum(map(shows, change.in_other_languages))
    if edits := [e for e in change.edits if any(shows(x.path) for x in e.added + e.removed)]:
        _describe(workspace, extent, change, edits, result)
        result.notices += base.remarks
        if reports := workspace.settings.coverage:
            coverage = load_coverage(reports, replace(change.after, label=to_ref or WORKING_TREE))
            result.notices += coverage.notices + _unknown(edits, coverage)
            result.not_run = not_run(change, edits, coverage) if coverage.files else None
    if any((one.cognitive or 1) > (one.cognitive_before or 0) for one in result.definitions):
        on_disk = extent.is_on_disk
        verdict = (
            gate.working_tree(extent.base) if on_disk else gate.branch(extent.base, extent.tip)
        )
        result.findings = verdict.findings
    result.companions = Companions(workspace, base).of_change(change)
    result.remote, result.is_harmless = find_remote(repository), _is_harmless(result)
    return result


def _describe(
    workspace: Workspace, extent: Extent, change: Change, edits: list[CodeEdit], result: Review
) -> None:
    project, history = change.base.project, change.base.history
    added, removed = sum(len(e.added) for e in edits), sum(len(e.removed) for e in edits)
    files = {functions.first_change(edit)[0] for edit in edits}
    result.size = Size(added, removed, None, len(files))
    result.functions, result.classes = len(project.units.functions), len(project.members.classes)
    result.definitions = functions.definitions(change, edits, standing_of(workspace, change.base))
    result.deleted = functions.deleted(change, edits)
    result.other_code = functions.other_code(edits)
    result.copies = copies(workspace, change, edits)
    result.notices += lacking_lines(history)
    if history and history.has_lines:
        past = Past(change, edits, history)
        result.size = replace(result.size, percentile=past.percentile(added))
        result.undone_fixes = past.undone_fixes()
        result.reviewers = past.reviewers(extent.authors(workspace))


def _unknown(edits: list[CodeEdit], coverage: Coverage) -> list[Notice]:
    """Or silence about a file would be taken to mean that its tests run it."""
    paths = sorted({line.path for edit in edits for line in edit.added} - coverage.files.keys())
    return [Notice(f"No coverage is known for {listed(paths, 3)}.")] * bool(
        paths and coverage.files
    )


def _is_harmless(result: Review) -> bool:
    """No code changed, or a few lines in functions that give no cause for a second look."""
    warned = [one for one in result.companions if one.warn]
    if any(
        (warned, result.findings, result.undone_fixes, result.copies, result.not_run, result.unread)
    ):
        return False
    return (
        result.size.added + result.size.removed <= _MOST_HARMLESS_LINES
        and len(result.definitions + result.deleted + result.other_code) <= _MOST_HARMLESS_FUNCTIONS
        and not any(one.flagged or one.past_fixes for one in result.definitions)
    )
