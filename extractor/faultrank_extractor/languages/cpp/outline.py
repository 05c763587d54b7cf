"""The tokens outside parentheses and square brackets, which are all that declarations need."""

import re

import numpy as np

from faultrank_extractor.model.arrays import Ints, covered
from faultrank_extractor.tokens.stream import Tokens

HEAD = re.compile(r"[^;{}$]*+.")
_AFTER_VALUE = re.compile(r"\}[,_>GA|+?.(]")
_AFTER_INITIALISER = ",{_>GA|"  # these follow braces that cannot be a body


class Outline:
    """A *position* counts the outline's tokens, and a *token* counts all of the batch's.

    The arrays are memory views, which give single items three times as fast as numpy does.
    """

    def __init__(self, tokens: Tokens, partner: Ints, first: int, last: int) -> None:
        kinds = tokens.kinds[first : last + 1]
        openers = np.flatnonzero((kinds == ord("(")) | (kinds == ord("[")))
        hidden = covered(openers + 1, partner.take(openers + first) - first, len(kinds))
        shown = np.flatnonzero(~hidden)
        shape = kinds.take(shown)
        shown += first
        braces = np.flatnonzero(shape == ord("{"))
        closer = np.zeros(len(shown), dtype=np.int64)
        closer[braces] = np.searchsorted(shown, partner.take(shown.take(braces)))

        self.shape = shape.tobytes().decode() + "$"
        self.token = shown.data
        self.closer = np.minimum(closer, len(shown) - 1).data
        self._text, self._start, self._end = tokens.batch.text, tokens.start.data, tokens.end.data

    def after(self, end: int) -> int:
        """The position after a head's last token, or after the block which that opens."""
        return (self.closer[end] if self.shape[end] == "{" else end) + 1

    def body_from(self, brace: int) -> int:
        """Step over the braces of initialisers and requirements, to a body's `{` or to a `;`."""
        shape = self.shape
        while shape[brace] == "{":
            closer = self.closer[brace]
            is_requirement = shape.endswith(("R", "RR()"), 0, brace)
            if shape[closer] != "}" or not (
                is_requirement or shape[closer + 1] in _AFTER_INITIALISER
            ):
                break
            following = HEAD.match(shape, closer + 1)
            if not following or following[0][-1] not in ("{;" if is_requirement else "{"):
                break
            brace = following.end() - 1
        return brace

    def head_after_value(self, brace: int) -> re.Match[str] | None:
        """What follows a pair of braces, if they hold a value and so cannot be a body."""
        closer = self.closer[brace]
        return (
            HEAD.match(self.shape, closer + 1) if _AFTER_VALUE.match(self.shape, closer) else None
        )

    def after_handlers(self, body: int) -> int:
        """In `void f() try {} catch (...) {}` the handlers belong to the body."""
        after = self.after(body)
        while self.shape.startswith("}h(){", after - 1):
            after = self.after(after + 3)
        return after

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
