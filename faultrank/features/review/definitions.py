"""The functions that a change edits, in the order to read them."""

from collections.abc import Sequence
from math import log2, sqrt

import numpy as np

from faultrank.features.review.model import Definition, OtherCode, Place
from faultrank.features.review.standing import Standing
from faultrank.workspace.change import Change, same_function
from faultrank_extractor import OUTSIDE, CodeEdit, Count, Project, have_classes, name_parts


def definitions(change: Change, edits: Sequence[CodeEdit], standing: Standing) -> list[Definition]:
    """By rank and by how much changed. A new function is taken to rank as its length does."""
    base, new = change.base.project, change.delta.new
    lengths, sloc = np.sort(base.spans("function").sloc), new.spans("function").sloc
    weighed = []
    for edit in edits:
        if edit.new_row != OUTSIDE:
            one = _definition(change, edit, standing)
            rank = one.rank or 1 + len(lengths) - int(lengths.searchsorted(sloc[edit.new_row]))
            growth = max((one.cognitive or 0) - (one.cognitive_before or 0), 0)
            work = one.added + one.removed / 2 + 2 * growth
            weighed.append((log2(2 + len(lengths) / rank) * sqrt(work), one))
    return [one for _, one in sorted(weighed, key=lambda pair: -pair[0])]


def deleted(change: Change, edits: Sequence[CodeEdit]) -> list[Place]:
    rows = [edit.old_row for edit in edits if edit.new_row == OUTSIDE != edit.old_row]
    return [
        place_before(change, same_function(change.delta.old, r, change.base.project)) for r in rows
    ]


def other_code(edits: Sequence[CodeEdit]) -> list[OtherCode]:
    """Beside a changed function, such lines are mostly the imports that it needs."""
    inside = [edit for edit in edits if not edit.old_row == edit.new_row == OUTSIDE]
    seen = {line.path for edit in inside for line in edit.added + edit.removed}
    return [
        OtherCode(path, line, len(edit.added), len(edit.removed))
        for edit in edits
        for path, line in [first_change(edit)]
        if edit.old_row == edit.new_row == OUTSIDE and path not in seen
    ]


def first_change(edit: CodeEdit) -> tuple[str, int | None]:
    """In the new project, unless the file is gone."""
    if edit.added:
        return edit.added[0].path, edit.added[0].number
    return edit.removed[0].successor or (edit.removed[0].path, None)


def place_before(change: Change, row: int) -> Place:
    return _place(change.base.project, row, change.base.project.function_name(row))


def place_after(change: Change, row: int) -> Place:
    return _place(change.delta.new, row, change.new_name(row))


def _place(project: Project, row: int, name: str) -> Place:
    return Place(name, project.function_file(row).path, project.function_count(row, Count.LINE))


def _definition(change: Change, edit: CodeEdit, standing: Standing) -> Definition:
    old, new, is_new = change.delta.old, change.delta.new, edit.old_row == OUTSIDE
    place = place_after(change, edit.new_row)
    row = None if is_new else same_function(old, edit.old_row, change.base.project)
    base, fixes = change.base.project, standing.past_fixes
    owner = _class_of_new(base, place) if row is None else base.owner(row)
    path, line = first_change(edit)
    return Definition(
        **vars(place),
        rank=None if row is None else standing.ranks[row],
        past_fixes=None if fixes is None else 0 if row is None else fixes[row],
        added=len(edit.added),
        removed=len(edit.removed),
        cognitive_before=None if is_new else _cognitive(old, edit.old_row),
        cognitive=_cognitive(new, edit.new_row),
        is_new=is_new,
        flagged=row is not None and standing.flagged[row],
        changed_line=line if line and path == place.path else place.line,
        class_name=None if owner is None else base.members.classes[owner].name,
        class_rank=None if owner is None else standing.class_ranks[owner],
    )


def _class_of_new(project: Project, function: Place) -> int | None:
    scope, classes = name_parts(function.name)[:-1], project.classes_in(function.path)
    return next((linked.row for linked in classes if name_parts(linked.name) == scope), None)


def _cognitive(project: Project, row: int) -> int | None:
    is_measured = have_classes([project.function_file(row).language])
    return project.function_count(row, Count.COGNITIVE) if is_measured else None
