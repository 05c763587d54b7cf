"""Which expressions are assigned to."""

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Flags, Ints, lie_within
from faultrank_extractor.tokens.stream import NAMES, Tokens


class Targets:
    def __init__(self, tokens: Tokens, partner: Ints, layout: Layout) -> None:
        self._tokens, self._layout = tokens, layout
        openers = layout.openers
        is_applied = tokens.at(openers - 1, NAMES + ")]") & ~layout.starts_statement.take(openers)
        applied = openers[is_applied | tokens.at(openers, "{")]
        self._arguments = applied, partner.take(applied)
        self._signs = np.concatenate([[0], layout.outside_where("=%NL"), [len(tokens) - 1]])

    def are(self, first: Ints, last: Ints) -> Flags:
        """Which of the expressions, each given by its ends, are assigned to or annotated."""
        tokens, layout = self._tokens, self._layout
        statement = layout.statement_of(first)
        start, end = layout.statements[statement], layout.statement_lasts[statement]
        is_annotated = (first == start) & tokens.at(last + 1, ":") & (last + 1 < end)

        following = np.searchsorted(self._signs, last)
        sign, previous = self._signs[following], self._signs[following - 1]
        keyword = start + tokens.at(start, "a")
        in_loop_head = tokens.at(keyword, "f") & (previous < start)
        is_before_sign = np.where(in_loop_head, tokens.at(sign, "N"), tokens.at(sign, "=%"))
        is_before_sign &= (sign <= end) & ((previous < start) | ~tokens.at(previous, "L"))
        stands_alone = (first == start) | tokens.at(first - 1, ",=([*fT")
        stands_alone &= tokens.at(last + 1, ",=%)]N") & ~lie_within(first, *self._arguments)
        is_named_by_as = tokens.at(first - 1, "A") & tokens.at(last + 1, ",:)")
        is_named_by_as &= tokens.at(keyword, "bx")
        targets: Flags = is_annotated | is_before_sign & stands_alone | is_named_by_as
        return targets
