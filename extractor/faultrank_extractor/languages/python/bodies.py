"""The decisions and control blocks of Python code."""

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Ints, are_among
from faultrank_extractor.tokens.stream import NAMES, Tokens


def decisions(tokens: Tokens, layout: Layout) -> Ints:
    is_decision = tokens.are("ifwx|")
    cases, ends = layout.lines[layout.cases], layout.pattern_ends
    catches_all = tokens.at(cases + 1, NAMES) & (ends == cases + 2) & tokens.at(ends, ":")
    is_decision[cases[~catches_all]] = True
    is_decision[ends] = False  # a guard's `if`
    return np.flatnonzero(is_decision)


def control_blocks(tokens: Tokens, layout: Layout) -> tuple[Ints, Ints]:
    """The first and last token of each. A `match` and its cases are one level."""
    lines = layout.headers[~are_among(layout.headers, layout.cases)]
    firsts = layout.lines[lines]
    lines = lines[~tokens.at(firsts + tokens.at(firsts, "a"), "cd")]
    return layout.lines[lines], layout.block_lasts(lines)
