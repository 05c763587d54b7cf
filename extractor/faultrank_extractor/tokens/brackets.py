"""Pair each bracket with its partner, and make the best of files where they do not pair."""

import numpy as np

from faultrank_extractor.model.arrays import Ints, distinct, ints, lie_within
from faultrank_extractor.model.limits import MAX_NESTING, MAX_STRAYS, LimitError
from faultrank_extractor.tokens.stream import OTHER_OPERATOR, Tokens

OPENERS, CLOSERS = "([{", ")]}"
_OPENER_OF = dict(zip(CLOSERS.encode(), OPENERS.encode(), strict=True))
_TO_CLOSERS = bytes.maketrans(OPENERS.encode(), CLOSERS.encode())
_BRACE, _CLOSING_BRACE = b"{}"
_TOO_DEEP = f"brackets nest more than {MAX_NESTING} deep"


def pair_brackets(tokens: Tokens, *, braces_are_blocks: bool) -> tuple[Tokens, Ints]:
    """The tokens, with stray brackets made plain operators, and each bracket's partner.

    A block that is never closed runs to the edge of its file.
    """
    brackets = tokens.where(OPENERS + CLOSERS)
    edges = tokens.file_edges()
    broken = _uneven_files(tokens, brackets, edges)
    pairs = _pair_by_depth(tokens, brackets[~lie_within(brackets, *edges[broken].T)])
    openers, closers = pairs.T
    due = tokens.kinds.take(openers).tobytes().translate(_TO_CLOSERS)
    crossed = openers[tokens.kinds.take(closers) != np.frombuffer(due, np.uint8)]  # as in `( ]`
    broken = distinct(np.concatenate([broken, np.searchsorted(edges[:, 1], crossed)]))

    partner = np.zeros(len(tokens), dtype=np.int64)
    partner[openers], partner[closers] = closers, openers
    for before, after in edges[broken].tolist():
        own = brackets[slice(*np.searchsorted(brackets, [before, after]))]
        strays = _Repair(tokens, partner, braces_are_blocks).pair(own, after)
        tokens = tokens.recast(ints(strays), OTHER_OPERATOR)
    return tokens, partner


def _depth_after(tokens: Tokens, brackets: Ints) -> Ints:
    return np.cumsum(2 * tokens.at(brackets, OPENERS).view(np.int8) - 1, dtype=np.int64)


def _uneven_files(tokens: Tokens, brackets: Ints, edges: Ints) -> Ints:
    depth = np.concatenate([ints([0]), _depth_after(tokens, brackets)])
    first, last = np.searchsorted(brackets, edges).T
    lowest = np.minimum.reduceat(depth, first)
    return np.flatnonzero((depth[last] != depth[first]) | (lowest < depth[first]))


def _pair_by_depth(tokens: Tokens, brackets: Ints) -> Ints:
    """Among balanced brackets of one depth, each opener is followed by its closer."""
    depth = _depth_after(tokens, brackets) + tokens.at(brackets, CLOSERS)
    if depth.max(initial=0) > MAX_NESTING:
        raise LimitError(_TOO_DEEP)
    return brackets.take(np.argsort(depth.astype(np.uint8), kind="stable")).reshape(-1, 2)


class _Repair:
    """Pairs one broken file's brackets with a stack, and reports the first that is amiss."""

    def __init__(self, tokens: Tokens, partner: Ints, braces_are_blocks: bool) -> None:
        self.tokens, self.partner, self.braces_are_blocks = tokens, partner, braces_are_blocks
        self.open: list[int] = []
        self.strays: list[int] = []

    def pair(self, brackets: Ints, edge: int) -> list[int]:
        shape = self.tokens.shape
        surplus = int(self.tokens.at(brackets, "{").sum() - self.tokens.at(brackets, "}").sum())
        for bracket in brackets.tolist():
            if shape[bracket] not in _OPENER_OF:
                self.open.append(bracket)
                if len(self.open) > MAX_NESTING:
                    raise LimitError(_TOO_DEEP)
                continue
            if surplus < 0 and self._closes_unseen_block(bracket):
                surplus += 1
                self.strays.append(bracket)
                continue
            while surplus > 0 and self._closes_outer_block(bracket):
                surplus -= shape[self.open[-1]] == _BRACE
                self.strays.append(self.open.pop())
            self._close(bracket)

        amiss = min(self.strays, default=None) or self.open[-1]
        self.tokens.batch.report(self.tokens.start[amiss], f"unbalanced '{chr(shape[amiss])}'")
        for opener in self.open:
            self.partner[opener] = edge
            if shape[opener] != _BRACE or not self.braces_are_blocks:
                self.strays.append(opener)
        return self.strays

    def _close(self, closer: int) -> None:
        shape = self.tokens.shape
        if len(self.strays) > MAX_STRAYS:
            raise LimitError(f"more than {MAX_STRAYS:,} unbalanced brackets")
        for depth in reversed(range(len(self.open))):
            opener = self.open[depth]
            if shape[opener] == _OPENER_OF[shape[closer]]:
                self.partner[opener], self.partner[closer] = closer, opener
                self.strays += self.open[depth + 1 :]
                del self.open[depth:]
                return
            if shape[opener] == _BRACE:
                break
        self.strays.append(closer)

    def _closes_outer_block(self, closer: int) -> bool:
        """A brace in the margin hardly closes a block whose statement is indented."""
        if len(self.open) < 2 or self.tokens.shape[closer] != _CLOSING_BRACE:
            return False
        return self._is_in_margin(closer) and not self._is_in_margin(self._open_statement())

    def _closes_unseen_block(self, closer: int) -> bool:
        """Nor does an indented one close a block that begins in the margin: a macro opened its."""
        if not (
            self.braces_are_blocks and self.open and self.tokens.shape[closer] == _CLOSING_BRACE
        ):
            return False
        gap = self.tokens.batch.text[self.tokens.end[closer - 1] : self.tokens.start[closer]]
        is_indented = b"\n" in gap and not self._is_in_margin(closer)
        return is_indented and self._is_in_margin(self._open_statement())

    def _open_statement(self) -> int:
        shape, statement = self.tokens.shape, self.open[-1]
        while shape[statement - 1] not in b";{}$" and self.open[-1] - statement < MAX_NESTING:
            statement -= 1
        return statement

    def _is_in_margin(self, token: int) -> bool:
        return self.tokens.batch.text[self.tokens.start.item(token) - 1] == ord("\n")
