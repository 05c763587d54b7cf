"""The lines that a change writes and that no test runs."""

from collections.abc import Sequence
from itertools import groupby

from faultrank.features.review.model import NotRun
from faultrank.signals.coverage import Coverage
from faultrank.workspace.change import Change
from faultrank_extractor import OUTSIDE, CodeEdit


def not_run(change: Change, edits: Sequence[CodeEdit], coverage: Coverage) -> list[NotRun]:
    """The function with most of them first. `coverage` is of the project with the change."""
    found = []
    for edit in edits:
        if edit.added and (known := coverage.files.get(path := edit.added[0].path)):
            missed = set(known.missed.tolist()) & {line.number for line in edit.added}
            runs = groupby(known.executable.tolist(), missed.__contains__)
            stretches = [
                (run[0], run[-1]) for is_missed, of in runs if is_missed for run in [[*of]]
            ]
            if missed:
                name = "" if edit.new_row == OUTSIDE else change.new_name(edit.new_row)
                found.append(NotRun(name, path, min(missed), len(missed), stretches))
    return sorted(found, key=lambda one: -one.lines)
