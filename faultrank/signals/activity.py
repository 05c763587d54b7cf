"""How much recent work the files of each class, function or file have seen."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from faultrank_extractor import Commit, History, Ints
from faultrank_predictor.arrays import Floats


@dataclass(frozen=True)
class Activity:
    """The arrays have an item for each row of a level's table."""

    score: Floats
    commits_in_last_year: Ints  # to its files
    _commits: list[Commit]
    _positions: list[list[int]]

    def commits(self, row: int) -> list[Commit]:
        """The commits to a row's files, newest first."""
        return [self._commits[position] for position in reversed(self._positions[row])]


def measure_activity(history: History, level: str) -> Activity | None:
    """Commits to a row's files, halved for each year of age, times its share of those files.

    A sweeping commit says little of each file, so it is divided by the root of their number.
    Returns None if fewer than two commits touch the project: one import tells no file from another.
    """
    project, (files, commits) = history.project, history.attribution.touches
    files_touched, ages = history.files_touched, history.ages
    if np.count_nonzero(files_touched) < 2:
        return None
    bounds, every = np.searchsorted(files, range(len(project.files) + 1)).tolist(), commits.tolist()
    of_file = [every[start:stop] for start, stop in pairwise(bounds)]
    weights, is_new = (0.5**ages / np.sqrt(files_touched.clip(1))).tolist(), (ages < 1).tolist()
    file_sloc = project.spans("file").sloc.tolist()

    # Rows that lie in the same files have the same commits, so each such group is summed once.
    groups, group_of_row = _group_by_files(history, level)
    positions = [sorted(set().union(*(of_file[file] for file in files))) for files in groups]
    weight = np.array([sum(weights[at] for at in commits) for commits in positions])
    last_year = np.array([sum(is_new[at] for at in commits) for commits in positions])
    sloc = np.array([sum(file_sloc[file] for file in files) for files in groups])
    share = np.minimum(project.table(level)["sloc"] / np.maximum(sloc[group_of_row], 1), 1)
    return Activity(
        # Rounded, so that the last bits of a platform's `pow` never decide an order.
        np.round(weight[group_of_row] * share, 6),
        last_year[group_of_row],
        history.commits,
        [positions[group] for group in group_of_row],
    )


def _group_by_files(history: History, level: str) -> tuple[list[frozenset[int]], list[int]]:
    spans = history.project.spans(level)
    files_of_row: list[list[int]] = [[] for _ in range(history.project.count(level))]
    for row, file in zip(spans.row.tolist(), spans.file.tolist(), strict=True):
        files_of_row[row].append(file)
    groups: dict[frozenset[int], int] = {}
    group_of_row = [groups.setdefault(frozenset(files), len(groups)) for files in files_of_row]
    return list(groups), group_of_row
