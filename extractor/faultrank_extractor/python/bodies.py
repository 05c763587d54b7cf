"""What Python code holds: decisions, control blocks, and the roles of names."""

import numpy as np

from faultrank_extractor.arrays import Bytes, Flags, Ints, covered, distinct, find_among, ints
from faultrank_extractor.python.definitions import Definitions
from faultrank_extractor.python.layout import Layout
from faultrank_extractor.reading.structure import Units, qualified_names
from faultrank_extractor.reading.tokens import NAMES, Tokens
from faultrank_extractor.vocabulary import BARE, CALLED, FIELD, MEMBER, METHOD, SYMBOL_BITS


def decisions(tokens: Tokens, layout: Layout) -> Ints:
    is_decision = tokens.are("ifwx|").copy()
    cases = layout.lines[layout.cases]
    colons = layout.header_colons[np.searchsorted(layout.headers, layout.cases)]
    catches_all = tokens.at(cases + 1, NAMES) & (colons == cases + 2)
    is_decision[cases[~catches_all]] = True
    ifs = np.append(layout.outside_where("i"), len(tokens))
    guards = ifs[np.searchsorted(ifs, cases)]
    is_decision[guards[guards < colons]] = False
    return np.flatnonzero(is_decision)


def control_blocks(tokens: Tokens, layout: Layout) -> tuple[Ints, Ints]:
    """The first and last token of each. A `match` and its cases are one level."""
    lines = np.setdiff1d(layout.headers, layout.cases, assume_unique=True)
    firsts = layout.lines[lines]
    lines = lines[~tokens.at(firsts + tokens.at(firsts, "a"), "cd")]
    return layout.lines[lines], layout.block_lasts(lines)


def roles(
    tokens: Tokens, partner: Ints, layout: Layout, defined: Definitions, units: Units, unit_of: Ints
) -> Bytes:
    is_name, selected = tokens.are(NAMES), np.roll(tokens.are("."), 1)
    names_definition = np.roll(tokens.are("cd"), 1)
    assigned = np.roll(tokens.are("="), -1) & ~np.roll(tokens.are(":"), 1)
    bare = is_name & ~selected & ~names_definition & ~assigned
    called = is_name & np.roll(tokens.are("("), -1) & ~names_definition
    found = bare * np.uint8(BARE) | called * np.uint8(CALLED)

    attributes = np.flatnonzero(is_name & selected & np.roll(bare, 2))
    receiver = ints(defined.receivers)[unit_of[attributes]]
    members = attributes[
        (receiver >= 0) & (tokens.symbol[attributes - 2] == tokens.symbol[receiver])
    ]
    found[members] |= MEMBER

    in_class_body = np.flatnonzero(is_name & ~selected & units.is_class.take(unit_of))
    targets = _Targets(tokens, partner, layout)
    found[members[targets.are(members - 2, members)]] |= FIELD
    found[in_class_body[targets.are(in_class_body, in_class_body)]] = FIELD
    found[defined.methods] = METHOD
    return found


class _Targets:
    """Tells which expressions are assigned to, or annotated."""

    def __init__(self, tokens: Tokens, partner: Ints, layout: Layout) -> None:
        self._tokens, self._layout = tokens, layout
        openers = tokens.where("([{")
        applied = openers[tokens.at(openers - 1, NAMES + ")]") | tokens.at(openers, "{")]
        applied = applied[~np.isin(applied, layout.statements) | tokens.at(applied, "{")]
        self._in_arguments = covered(applied, partner[applied], len(tokens))
        self._signs = np.append(layout.outside_where("=%NL"), len(tokens) - 1)

    def are(self, first: Ints, last: Ints) -> Flags:
        tokens, layout = self._tokens, self._layout
        statement = layout.statement_of(first)
        start = layout.statements[statement]
        is_annotated = (first == start) & tokens.at(last + 1, ":")
        is_annotated &= last + 1 < layout.statement_lasts[statement]

        following = np.searchsorted(self._signs, last)
        sign, previous = self._signs[following], self._signs[following - 1]
        in_loop_head = tokens.at(start + tokens.at(start, "a"), "f") & (previous < start)
        is_before_sign = (sign <= layout.statement_lasts[statement]) & np.where(
            in_loop_head, tokens.at(sign, "N"), tokens.at(sign, "=%")
        )
        is_before_sign &= (previous < start) | ~tokens.at(previous, "L")
        stands_alone = (first == start) | tokens.at(first - 1, ",=([*f\\")
        stands_alone &= tokens.at(last + 1, ",=%)]N") & ~self._in_arguments[first]
        is_named_by_as = tokens.at(first - 1, "A") & tokens.at(last + 1, ",:)")
        is_named_by_as &= tokens.at(start, "ab")
        targets: Flags = is_annotated | is_before_sign & stands_alone | is_named_by_as
        return targets


def references(tokens: Tokens, bound: Ints) -> tuple[Ints, Ints]:
    """The dotted names that begin with a name which their own file imports or defines."""
    first, last = qualified_names(tokens, ".")

    def keys(positions: Ints) -> Ints:
        file = np.searchsorted(tokens.batch.stops, tokens.start[positions])
        return file << SYMBOL_BITS | tokens.symbol[positions]

    kept = find_among(keys(first), distinct(keys(bound)))[0]
    kept = kept[~tokens.at(first[kept] - 1, ".IF")]
    return first[kept], last[kept]
