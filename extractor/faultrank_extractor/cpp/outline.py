"""The tokens outside parentheses and square brackets, which are all that declarations need."""

import numpy as np

from faultrank_extractor.arrays import Ints, covered
from faultrank_extractor.reading.tokens import Tokens


class Outline:
    """A *position* counts the outline's tokens, and a *token* counts all of the batch's.

    The arrays are memory views, which give single items three times as fast as numpy does.
    """

    def __init__(self, tokens: Tokens, partner: Ints, first: int, last: int) -> None:
        kinds = np.frombuffer(tokens.shape, dtype=np.uint8)[first : last + 1]
        openers = np.flatnonzero((kinds == ord("(")) | (kinds == ord("[")))
        hidden = covered(openers + 1, partner.take(openers + first) - first, len(kinds))
        shown = np.flatnonzero(~hidden)
        shape = kinds.take(shown)
        shown += first
        braces = np.flatnonzero(shape == ord("{"))
        closer = np.zeros(len(shown), dtype=np.int64)
        closer[braces] = np.searchsorted(shown, partner.take(shown.take(braces)))

        self.shape = shape.tobytes().decode()
        self.token = shown.data
        self.closer = np.minimum(closer, len(shown) - 1).data
        self._text, self._start, self._end = tokens.batch.text, tokens.start.data, tokens.end.data

    def word(self, position: int) -> str:
        token = self.token[position]
        return self._text[self._start[token] : self._end[token]].decode()

    def path(self, head: int, offsets: tuple[int, ...]) -> str:
        """The qualified name whose parts stand at these offsets from a head's position."""
        if len(offsets) == 1:
            return self.word(head + offsets[0]).rstrip(":")
        return "::".join([self.word(head + offset).rstrip(":") for offset in offsets])

    def between(self, left_token: int, right_token: int) -> str:
        """The source between two tokens, as written."""
        return self._text[self._end[left_token] : self._start[right_token]].decode()
