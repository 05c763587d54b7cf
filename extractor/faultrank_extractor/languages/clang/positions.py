"""From libclang's offsets, which count bytes on disk, to the tokens of the decoded text."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from faultrank_extractor.languages.clang.records import FileReport
from faultrank_extractor.languages.cpp.front_end import decode
from faultrank_extractor.model.arrays import Flags, Ints, covered, ints
from faultrank_extractor.tokens.stream import Tokens


class Positions:
    """For a batch of one file. A lookup gives 0, the edge token, where there is no such token."""

    def __init__(self, report: FileReport, tokens: Tokens) -> None:
        self._tokens, self._source = tokens, report.source
        self._is_unchanged = decode(report.source).encode() == report.source
        self._offsets = ints(sorted({0, *_all_offsets(report)}))
        self._moved = self._decoded_offsets() + tokens.batch.starts[0]
        self.is_inactive = self._inactive_tokens(report)

    def starting(self, offsets: Sequence[int]) -> Ints:
        return self._exactly(self._tokens.start, offsets)

    def ending(self, offsets: Sequence[int]) -> Ints:
        return self._exactly(self._tokens.end, offsets)

    def _exactly(self, edges: Ints, offsets: Sequence[int]) -> Ints:
        wanted = self._move(offsets)
        found = np.searchsorted(edges, wanted)
        return np.where(edges.take(found, mode="clip") == wanted, found, 0)

    def _move(self, offsets: Sequence[int]) -> Ints:
        moved: Ints = self._moved[np.searchsorted(self._offsets, ints(offsets))]
        return moved

    def _decoded_offsets(self) -> Ints:
        if self._is_unchanged:
            return self._offsets
        source = self._source
        cuts = [at - (source[at - 1 : at + 1] == b"\r\n") for at in self._offsets.tolist()]
        sizes = (len(decode(source[start:end]).encode()) for start, end in pairwise(cuts))
        return ints([0, *accumulate(sizes)])

    def _inactive_tokens(self, report: FileReport) -> Flags:
        """A file included twice may skip at first what it defines later. That is not inactive."""
        starts, ends = self._move(report.inactive).reshape(-1, 2).T
        names = np.sort(self._move([definition.name_at for definition in report.definitions]))
        is_empty = np.searchsorted(names, starts) == np.searchsorted(names, ends)
        order = np.argsort(starts[is_empty])
        first, stop = np.searchsorted(self._tokens.start, [starts[is_empty], ends[is_empty]])
        return covered(first[order], stop[order], len(self._tokens))


def _all_offsets(report: FileReport) -> list[int]:
    edges = [at for d in report.definitions for at in (d.start, d.name_at, d.body_at, d.end)]
    marks = report.fields + report.methods + report.own_field_uses + report.type_names
    return edges + marks + report.value_ends + report.inactive
