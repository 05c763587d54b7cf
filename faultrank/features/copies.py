"""`copies`: the groups of functions that repeat each other."""

from dataclasses import dataclass

import numpy as np

from faultrank.signals.copies import Copies, groups_of, not_searched
from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Flags, InputError, Table, have_classes


@dataclass(frozen=True)
class CopyListing:
    functions: Table
    shown: Flags  # of the functions
    groups: list[Copies]  # all that have a member under the paths
    top: int | None
    notices: list[Notice]

    @property
    def listed(self) -> list[Copies]:
        return self.groups[: self.top or None]

    def columns(self) -> Table:
        """A group's first function is the one that the others are compared with."""
        groups = self.listed
        rows = [row for group in groups for row in group.rows]
        shares = [s for group in groups for s in (1, *(twin.similarity for twin in group.twins))]
        return {
            "group": np.repeat(np.arange(len(groups)) + 1, [len(group.rows) for group in groups]),
            **{name: self.functions[name][rows] for name in ("name", "path", "line", "sloc")},
            "similarity": np.array(shares, dtype=np.float64),
        }


def copies(workspace: Workspace, top: int | None = None) -> CopyListing:
    if top is not None and top < 0:
        raise InputError(f"top must be at least 0, not {top}")
    revision = workspace.now(history=False, copies=True)
    project, shown = revision.project, revision.shown("function")
    here = {file.language for file in project.files if workspace.location.shows(file.path)}
    if not any(have_classes([language]) for language in here):
        raise InputError(f"{workspace.location} has no C++ or Python, in which copies are found")
    groups = [group for group in groups_of(workspace, revision) if shown[group.rows].any()]
    notices = revision.notices + not_searched(revision)
    return CopyListing(project.table("function"), shown, groups, top, notices)
