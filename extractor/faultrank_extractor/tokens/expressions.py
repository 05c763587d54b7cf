"""Find where the expression around a token begins and ends, without parsing it."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from faultrank_extractor.model.arrays import Flags, Ints, covered
from faultrank_extractor.tokens.brackets import CLOSERS, OPENERS
from faultrank_extractor.tokens.stream import Tokens

_LEVEL = 1 << 32  # above the number of any token
_SENTINELS = -1 << 62, 1 << 62


class Expressions(Struct, frozen=True):
    """An expression lies between two *marks*: its brackets, or separators directly in them."""

    _tokens: Tokens
    _fences: Ints  # where the stretches start and stop
    _marks: Ints
    _depth_before: Ints  # each mark, and the end
    _by_level: Ints  # sorted `depth * _LEVEL + mark`

    @classmethod
    def between(cls, tokens: Tokens, separators: str, starts: Ints, stops: Ints) -> "Expressions":
        """Those in the given stretches, such as statements or files. Ask about no others."""
        is_mark = tokens.are(OPENERS + CLOSERS + separators)
        marks = np.flatnonzero(is_mark & covered(starts, stops, len(tokens)))
        opens, closes = tokens.at(marks, OPENERS), tokens.at(marks, CLOSERS)
        depth = np.zeros(len(marks) + 1, dtype=np.int64)
        np.cumsum(opens.view(np.int8) - closes.view(np.int8), out=depth[1:])
        by_level = np.append((depth[:-1] + opens) * _LEVEL + marks, _SENTINELS)
        by_level.sort()
        fences = np.sort(np.concatenate([starts, stops, [0, len(tokens)]]))
        return cls(tokens, fences, marks, depth, by_level)

    def across(self, separators: str) -> "Expressions":
        """The larger expressions that these kinds of separator do not part."""
        is_crossed = self._tokens.at(self._by_level & _LEVEL - 1, separators)
        return replace(self, _by_level=self._by_level.compress(~is_crossed))

    def around(self, positions: Ints) -> tuple[Ints, Ints]:
        """The token before each one's expression, and the token after it."""
        level = self._depth_before[np.searchsorted(self._marks, positions)] * _LEVEL
        before = self._by_level[np.searchsorted(self._by_level, level + positions) - 1]
        after = self._by_level[np.searchsorted(self._by_level, level + positions, side="right")]
        fence = np.searchsorted(self._fences, positions, side="right")
        return (
            np.maximum(before - level, self._fences[fence - 1] - 1),
            np.minimum(after - level, self._fences.take(fence, mode="clip")),
        )

    def end_of(self, positions: Ints) -> Ints:
        return self.around(positions)[1] - 1

    def conditions(self, operators: Ints, partner: Ints, loose: str) -> Ints:
        """A number for each logical operator, which those of one condition share.

        `a && (b || c)` is one condition. In `!(b || c)`, `f(b || c)` and `(b || c) == d` the
        parentheses hold another, since a token beside them is not of the `loose` kinds.
        """
        tokens = self._tokens
        before, after = self.around(operators)
        climbing = np.arange(len(operators))
        while len(climbing):
            opener, closer = before[climbing], after[climbing]
            outer_before, outer_after = self.around(np.maximum(opener, 0))
            only_groups: Flags = (
                tokens.at(opener, "(")
                & (partner[opener] == closer)
                & (tokens.at(opener - 1, loose) | (opener - 1 == outer_before))
                & (tokens.at(closer + 1, loose) | (closer + 1 == outer_after))
            )
            climbing = climbing[only_groups]
            before[climbing], after[climbing] = outer_before[only_groups], outer_after[only_groups]
        return before * _LEVEL + after
