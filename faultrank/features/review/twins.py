"""Copies that a change adds, and those that it leaves behind."""

from collections.abc import Iterator, Sequence

from faultrank.features.review.definitions import place_after, place_before
from faultrank.features.review.model import Copy, Place
from faultrank.signals.copies import twins_of
from faultrank.workspace.change import Change, same_function
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import OUTSIDE, Code, CodeEdit, Project, Twin

_FEWEST_LINES_IN_A_COPY = 6


def copies(workspace: Workspace, change: Change, edits: Sequence[CodeEdit]) -> list[Copy]:
    return [*_left_behind(workspace, change, edits), *_added(workspace, change, edits)]


def _left_behind(workspace: Workspace, change: Change, edits: Sequence[CodeEdit]) -> Iterator[Copy]:
    base, old = change.base.project, change.delta.old
    touched = {same_function(old, e.old_row, base) for e in change.edits if e.old_row != OUTSIDE}
    edited = {
        same_function(old, edit.old_row, base): edit
        for edit in edits
        if OUTSIDE not in (edit.old_row, edit.new_row)
    }
    found = {
        row: others
        for row, twins in twins_of(workspace, change.base, edited).items()
        if (others := [twin for twin in twins if twin.row not in touched])
    }
    paths = {
        base.function_file(r).path for row, of in found.items() for r in (row, *(t.row for t in of))
    }
    code = Code(base, sorted(paths))
    for row, twins in found.items():
        edit = edited[row]
        if behind := [twin for twin in twins if _shares_edited_code(code, base, row, edit, twin)]:
            places = [_where_now(change, twin.row) for twin in behind]
            yield Copy(**vars(place_after(change, edit.new_row)), is_new=False, twins=places)


def _shares_edited_code(code: Code, base: Project, row: int, edit: CodeEdit, twin: Twin) -> bool:
    """Whether the twin has the lines that were replaced, or those around an insertion."""
    if twin.similarity == 1:
        return True
    theirs = {
        code.at(base.function_file(twin.row).path, n)
        for n in range(twin.lines[0], twin.lines[1] + 1)
    }
    if edit.added and all(line.code in theirs for line in edit.added):
        return False  # it has the edit already
    first, last = twin.their_lines
    spots = [[line.number] for line in edit.removed]
    spots += [[line.across - 1, line.across] for line in edit.added if not edit.removed]
    return any(
        all(first <= n <= last and code.at(base.function_file(row).path, n) in theirs for n in spot)
        and any(code.at(base.function_file(row).path, n).strip(b"{}();") for n in spot)
        for spot in spots
    )


def _added(workspace: Workspace, change: Change, edits: Sequence[CodeEdit]) -> Iterator[Copy]:
    new = change.delta.new
    rows = {
        same_function(new, edit.new_row, change.after.project): edit.new_row
        for edit in edits
        if edit.old_row == OUTSIDE != edit.new_row and len(edit.added) >= _FEWEST_LINES_IN_A_COPY
    }
    if not rows:
        return
    named: set[int] = set()
    for row, twins in twins_of(workspace, change.after, rows).items():
        if row not in named and (wholes := [twin.row for twin in twins if twin.is_whole]):
            named.update(wholes)
            places = [_place_in_after(change, other) for other in wholes]
            yield Copy(**vars(place_after(change, rows[row])), is_new=True, twins=places)


def _place_in_after(change: Change, row: int) -> Place:
    if change.after.project.function_file(row).path in change.product:
        return place_after(change, same_function(change.after.project, row, change.delta.new))
    return place_before(change, same_function(change.after.project, row, change.base.project))


def _where_now(change: Change, row: int) -> Place:
    """A function of the base that was not edited, though its file may have been."""
    if change.base.project.function_file(row).path in change.product:
        was = same_function(change.base.project, row, change.delta.old)
        for now in (change.delta.pairs("function").old_row == was).nonzero()[0].tolist():
            return place_after(change, now)
    return place_before(change, row)
