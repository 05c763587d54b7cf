"""How much recent work each class, function or file has seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from math import sqrt

import numpy as np

from faultrank.workspace.history import YEAR_SECONDS, History
from faultrank_extractor import Commit, Ints, Project
from faultrank_predictor.arrays import Floats


@dataclass(frozen=True)
class Activity:
    """The arrays have an item for each row of a level's table."""

    score: Floats
    commits_this_year: Ints  # to its files, in the year before the analysed commit
    share: Floats  # of its files' lines
    _commits: list[Commit]
    _weights: list[float]  # of each commit
    _positions: list[list[int]]

    def commits(self, row: int) -> list[Commit]:
        """The commits to a row's files, newest first."""
        return [self._commits[position] for position in reversed(self._positions[row])]

    def weight_of(self, factor: Callable[[Commit], int]) -> Floats:
        """For each row, the weight of the commits to its files, each times its factor."""
        pairs = zip(self._commits, self._weights, strict=True)
        weights = [weight * factor(commit) for commit, weight in pairs]
        return np.array([sum(weights[at] for at in positions) for positions in self._positions])


def measure_activity(project: Project, level: str, history: History) -> Activity | None:
    """Commits to a row's files, halved for each year of age, times its share of those files.

    A sweeping commit says little of each file, so it is divided by the root of their number.
    Returns None if fewer than two commits touch the project: one import tells no file from another.
    """
    of_file = [history.commits_by_path.get(file.path, []) for file in project.files]
    files_touched = Counter(chain.from_iterable(of_file))
    if len(files_touched) < 2:
        return None
    ages = [max(history.time - commit.time, 0) / YEAR_SECONDS for commit in history.commits]
    weights = [0.5**age / sqrt(files_touched[at] or 1) for at, age in enumerate(ages)]
    whole_files = project.spans("file")
    file_sloc = np.bincount(whole_files.file, whole_files.sloc, len(project.files)).tolist()

    # Rows that lie in the same files have the same commits, so each such group is summed once.
    groups, group_of_row = _group_by_files(project, level)
    positions = [sorted(set().union(*(of_file[file] for file in files))) for files in groups]
    weight = np.array([sum(weights[at] for at in commits) for commits in positions])
    this_year = np.array([sum(ages[at] < 1 for at in commits) for commits in positions])
    sloc = np.array([sum(file_sloc[file] for file in files) for files in groups])

    share = np.minimum(project.table(level)["sloc"] / np.maximum(sloc[group_of_row], 1), 1)
    return Activity(
        # Rounded, so that the last bits of a platform's `pow` never decide an order.
        np.round(weight[group_of_row] * share, 6),
        this_year[group_of_row],
        share,
        history.commits,
        weights,
        [positions[group] for group in group_of_row],
    )


def _group_by_files(project: Project, level: str) -> tuple[list[frozenset[int]], list[int]]:
    spans = project.spans(level)
    files_of_row: list[list[int]] = [[] for _ in project.table(level)["name"]]
    for row, file in zip(spans.row.tolist(), spans.file.tolist(), strict=True):
        files_of_row[row].append(file)
    groups: dict[frozenset[int], int] = {}
    group_of_row = [groups.setdefault(frozenset(files), len(groups)) for files in files_of_row]
    return list(groups), group_of_row
