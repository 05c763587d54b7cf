"""Functions that are copies of each other. Rows are those of the table of functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from faultrank.wording import listed
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Twin, find_groups, find_twins, have_classes


@dataclass(frozen=True)
class Copies:
    """A function, and those that repeat all of it or one block of it."""

    row: int
    twins: list[Twin]  # each compared with that function, the most alike first
    is_whole: bool  # otherwise each twin's lines are those of the block
    repeated: int  # about how many lines of code merging them would save

    @property
    def rows(self) -> list[int]:
        return [self.row, *(twin.row for twin in self.twins)]


def groups_of(workspace: Workspace, revision: Revision) -> list[Copies]:
    """The groups most worth merging first. A function that shares blocks may be in several."""
    spans = revision.project.spans("function")
    sloc, length = spans.sloc.tolist(), (spans.last_line - spans.first_line + 1).tolist()

    def repeated(twin: Twin, is_whole: bool) -> float:
        first, last = twin.lines
        share = twin.similarity if is_whole else (last - first + 1) / length[twin.row]
        return float(sloc[twin.row] * share)

    found = sorted(find_groups(revision.project, workspace.reader), key=lambda g: not g.is_whole)
    groups, merged = [], set[int]()
    for row, twins, is_whole in found:
        # A copy's lines are saved only once, however many groups it is in.
        lines = sum(repeated(twin, is_whole) for twin in twins if twin.row not in merged)
        lines = lines or min(repeated(twin, is_whole) for twin in twins)
        groups.append(Copies(row, twins, is_whole, max(round(lines), 1)))
        merged.update(twin.row for twin in twins if is_whole)
    return sorted(groups, key=lambda group: (-group.repeated, group.row))


def twins_of(
    workspace: Workspace, revision: Revision, rows: Iterable[int], enough: float = inf
) -> dict[int, list[Twin]]:
    """Each row's twins, the most alike first. For a few rows, far cheaper than `groups_of`."""
    return find_twins(revision.project, workspace.reader, rows, enough)


def not_searched(revision: Revision) -> list[Notice]:
    languages = sorted({file.language for file in revision.project.files})
    others = [language for language in languages if not have_classes([language])]
    text = f"Copies are found only in C++ and Python, not in {listed(others, 3)}."
    return [Notice(text)] if others else []
