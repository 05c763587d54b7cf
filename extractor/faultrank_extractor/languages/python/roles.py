"""The roles that names play in Python code."""

import numpy as np

from faultrank_extractor.languages.python.definitions import Definitions
from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.targets import Targets
from faultrank_extractor.model.arrays import Bytes, Flags, Ints, covered, ints
from faultrank_extractor.model.vocabulary import CALLED, FIELD, MEMBER, METHOD, symbols_of
from faultrank_extractor.tokens.stream import NAMES, Tokens
from faultrank_extractor.tokens.structure import Units

_SELF = symbols_of(["self"])[0]


def find_roles(
    tokens: Tokens,
    layout: Layout,
    targets: Targets,
    defined: Definitions,
    units: Units,
    unit_of: Ints,
) -> Bytes:
    is_name, selected = tokens.are(NAMES), _follows(tokens, ".")
    unselected = is_name & ~selected
    roles = _calls(tokens, layout, is_name) * np.uint8(CALLED)

    in_class_body = units.is_class.take(unit_of)
    attributes = np.flatnonzero(is_name & selected & np.roll(unselected, 2) & ~in_class_body)
    holder = tokens.symbol.take(attributes - 2)
    receiver = ints(defined.receivers).take(unit_of.take(attributes))
    # `self` is the object even where it is not a parameter, as in `self = object.__new__(cls)`.
    members = attributes[(holder == _SELF) | (receiver >= 0) & (holder == tokens.symbol[receiver])]
    roles[members] |= MEMBER
    roles[members[targets.are(members - 2, members)]] |= FIELD

    class_names = np.flatnonzero(unselected & in_class_body)
    roles[class_names[targets.are(class_names, class_names)]] = FIELD
    roles[defined.methods] = METHOD
    return roles


def _calls(tokens: Tokens, layout: Layout, is_name: Flags) -> Flags:
    """Not a name that ends a statement, nor the likes of `match (x):` and `case Point():`."""
    opens_arguments = tokens.are("(") & ~layout.starts_statement
    called = is_name & np.roll(opens_arguments, -1) & ~_follows(tokens, "cd")
    called[layout.lines[layout.matches]] = False
    return called & ~covered(layout.lines[layout.cases], layout.pattern_ends, len(tokens))


def _follows(tokens: Tokens, kinds: str) -> Flags:
    return np.roll(tokens.are(kinds), 1)
