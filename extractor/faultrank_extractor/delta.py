"""Two states of a project side by side: which row became which, and which lines changed."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from faultrank_extractor.git.blobs import blob_id
from faultrank_extractor.git.patches import blob_hunks
from faultrank_extractor.matching.identity import identify
from faultrank_extractor.matching.pairing import match_identities
from faultrank_extractor.model.arrays import Flags, Ints
from faultrank_extractor.project.rows import Project


class Pairs(NamedTuple):
    """Parallel to the new project's table."""

    old_row: Ints  # -1 for a row that is new
    is_edited: Flags  # layout and comments aside
    is_moved: Flags  # or renamed


class Hunk(NamedTuple):
    """Line numbers, from 1."""

    removed: range
    added: range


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

    def hunks(self, pairs: Sequence[tuple[str, str]]) -> list[list[Hunk]]:
        """Between files of the old project and of the new. An empty path stands for no file."""
        assert self.new.snapshot
        old, new = (
            project.texts([pair[side] for pair in pairs if pair[side]])
            for side, project in enumerate((self.old, self.new))
        )
        ids = {text: blob_id(text.encode()) for text in (*old.values(), *new.values())}
        blobs = [(was and ids[old[was]], now and ids[new[now]]) for was, now in pairs]
        texts = {blob: text.encode() for text, blob in ids.items()}
        repository = self.new.snapshot.location.in_git()
        found = dict(blob_hunks(repository, blobs, texts, ignores_space=False))
        return [
            [Hunk(_lines(*raw[:2]), _lines(*raw[2:4])) for raw in found.get(at, ())]
            for at in range(len(pairs))
        ]


def _lines(start: bytes, count: bytes) -> range:
    first = int(start) + (count == b"0")  # git names the line before an empty range
    return range(first, first + int(count or 1))
