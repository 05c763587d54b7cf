"""`rank --by`: a ranking summed up for each folder or owner."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from faultrank.features.rank.listing import rank
from faultrank.features.rank.ranking import Ranking
from faultrank.signals.owners import PLACES, Owners, owners_of
from faultrank.wording import plural
from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import InputError, Location, Table

GROUPINGS = ("folder", "owner")
NO_OWNER = "(no owner)"

_MOST_NAMES = 3
_LARGEST_SHARE = 0.5  # of the rows, in a folder that is listed whole


@dataclass(frozen=True)
class Group:
    name: str
    rows: list[int]  # riskiest first
    flagged: int
    expected_fixes: float | None  # within a year; None where history cannot tell
    riskiest: list[str]
    coverage: float | None
    is_remainder: bool  # a folder's own files, while its subfolders are groups of their own


@dataclass(frozen=True)
class Grouping:
    ranking: Ranking
    by: str
    groups: list[Group]  # most at stake first
    out_of: int
    notices: list[Notice]

    def columns(self) -> Table:
        groups = self.groups
        table = {
            self.by: np.array([group.name for group in groups], dtype=object),
            plural(self.ranking.level): np.array([len(group.rows) for group in groups]),
            "flagged": np.array([group.flagged for group in groups]),
            "expected_fixes": np.array([g.expected_fixes for g in groups], dtype=float).round(2),
            "riskiest": np.array(["; ".join(group.riskiest) for group in groups], dtype=object),
        }
        if self.ranking.coverage:
            table["coverage"] = np.array([g.coverage for g in groups], dtype=float).round(4)
        return table


def rank_by(
    workspace: Workspace, by: str, top: int | None = None, budget: int | None = None
) -> Grouping:
    if by not in GROUPINGS:
        raise InputError(f"cannot rank by {by!r}: choose from {', '.join(GROUPINGS)}")
    if budget is not None:
        raise InputError("--budget picks rows to read, and --by sums up all: give one of them")
    listing = rank(workspace)
    ranking, notices = listing.ranking, listing.notices
    files = _files_shown(ranking, workspace.location)
    if by == "folder":
        members = _by_folder({row: posixpath.dirname(paths[0]) for row, paths in files.items()})
    elif owners := owners_of(listing.revision):
        read = Notice(f"Read owners from {owners.place}, by {owners.host}'s rules.")
        members, notices = _by_owner(files, owners), [*notices, read, *owners.notices]
    else:
        raise InputError(f"{workspace.location.root} names no owners: add {' or '.join(PLACES)}")
    groups = sorted(
        _summed_up(ranking, members, by),
        key=lambda g: (-(g.expected_fixes or 0), -g.flagged, ranking.rank[g.rows[0]]),
    )
    return Grouping(ranking, by, groups[: top or None], len(groups), notices)


def _files_shown(ranking: Ranking, location: Location) -> dict[int, list[str]]:
    """The rows, riskiest first, with their files under PATH, starting at `path`."""
    project, spans = ranking.project, ranking.project.spans(ranking.level)
    files = {row: [ranking.table["path"][row]] for row in ranking.shown_in_order()}
    for row, file in zip(spans.row.tolist(), spans.file.tolist(), strict=True):
        if row in files:
            files[row].append(project.files[file].path)
    return {row: [*filter(location.shows, dict.fromkeys(paths))] for row, paths in files.items()}


def _by_folder(folders: dict[int, str]) -> dict[str, list[int]]:
    """A folder that holds most of the rows says little, so its subfolders take its place."""
    groups: dict[str, list[int]] = {}
    name, rows = "", list(folders)
    while True:
        shared = posixpath.commonpath([folders[row] for row in rows])
        depth = shared.count("/") + 2 if shared else 1
        parts = defaultdict(list)
        for row in rows:
            parts["/".join(folders[row].split("/")[:depth]) or "."].append(row)
        if len(parts) == 1 and name:
            return groups | {name: rows}
        groups |= parts
        name = max(parts, key=lambda part: len(parts[part]))
        if len(parts[name]) <= _LARGEST_SHARE * len(folders):
            return groups
        rows = groups.pop(name)


def _by_owner(files: dict[int, list[str]], owners: Owners) -> dict[str, list[int]]:
    of_file = {path: owners.of(path) for path in set[str]().union(*files.values())}
    groups = defaultdict(list)
    for row, paths in files.items():
        for owner in dict.fromkeys(one for path in paths for one in of_file[path]) or [NO_OWNER]:
            groups[owner].append(row)
    return groups


def _summed_up(ranking: Ranking, members: dict[str, list[int]], by: str) -> list[Group]:
    expected = ranking.outlook.expected if ranking.outlook else None
    nothing = np.zeros(len(ranking.risk), np.int64)
    lines, ran = ranking.coverage.counts(ranking.level) if ranking.coverage else (nothing, nothing)
    return [
        Group(
            name,
            rows,
            int(ranking.flagged[rows].sum()),
            None if expected is None else float(expected[rows].sum()),
            ranking.table["name"][rows[:_MOST_NAMES]].tolist(),
            float(ran[rows].sum() / lines[rows].sum()) if lines[rows].any() else None,
            by == "folder" and any(_is_below(other, name) for other in members),
        )
        for name, rows in members.items()
    ]


def _is_below(folder: str, other: str) -> bool:
    return folder != other and (other == "." or folder.startswith(other + "/"))
