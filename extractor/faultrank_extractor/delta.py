"""Two states of a project side by side: which row became which, and which lines changed."""

from functools import cache
from typing import NamedTuple

import numpy as np

from faultrank_extractor.git.diffs import Hunk, hunks_between
from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.matching.identity import identify
from faultrank_extractor.matching.pairing import match_identities
from faultrank_extractor.model.arrays import Flags, Ints
from faultrank_extractor.project.rows import Project


class Pairs(NamedTuple):
    """Parallel to the new project's table."""

    old_row: Ints  # -1 for a row that is new
    is_edited: Flags  # layout and comments aside
    is_moved: Flags  # or renamed


class Delta:
    def __init__(self, old: Project, new: Project) -> None:
        self.old, self.new = old, new
        self.pairs = cache(self._pairs)

    def _pairs(self, level: str) -> Pairs:
        before, after = identify(self.old, level), identify(self.new, level)
        old_row = match_identities(before, after)
        is_edited, is_moved = np.ones(len(old_row), np.bool_), np.zeros(len(old_row), np.bool_)
        kept = np.flatnonzero(old_row >= 0)
        is_edited[kept] = before.fingerprint[old_row[kept]] != after.fingerprint[kept]
        is_moved[kept] = [
            (before.path[was], before.name[was]) != (after.path[now], after.name[now])
            for was, now in zip(old_row[kept].tolist(), kept.tolist(), strict=True)
        ]
        return Pairs(old_row, is_edited, is_moved)

    def hunks(self, old_path: str, new_path: str) -> list[Hunk]:
        """Between a file of the old project and one of the new."""
        language = next(LANGUAGES[f.language] for f in self.new.files if f.path == new_path)
        sources = *self.old.sources([old_path]), *self.new.sources([new_path])
        return hunks_between(*map(language.decode, sources))
