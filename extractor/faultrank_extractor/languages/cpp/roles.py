"""What each name in C++ code does: call, mean a class or a field, or declare a variable."""

import re

import numpy as np

from faultrank_extractor.languages.cpp.bodies import Bodies
from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.model.arrays import Bytes, Flags, Ints, covered, find_among, lie_within
from faultrank_extractor.model.vocabulary import (
    BARE,
    CALLED,
    FIELD,
    MEMBER,
    METHOD,
    SYMBOL_BITS,
    symbols_of,
)
from faultrank_extractor.tokens.stream import CAPITALS, NAMES, Tokens
from faultrank_extractor.tokens.structure import qualified_names

# The `<int>` of the call `make<int>(3)`, and of the variable `vector<int> sizes(3)`.
_TEMPLATE_ARGUMENTS = re.compile(rb"<(?<=[nM]<)[nMtqs/*&,0_<>G]{0,99}?[>G](?=\(|[nM]\()")
_STD = symbols_of(["std"])[0]


def find_roles(declared: Declarations, bodies: Bodies, unit_of: Ints) -> Bytes:
    tokens = declared.tokens
    is_name = tokens.are(NAMES)
    # Outside bodies, an arrow leads to a return type.
    selected = np.roll(tokens.are(".") | tokens.are("-") & bodies.inside, 1)
    qualified = np.roll(tokens.are("/"), 1) & np.roll(tokens.are(NAMES + ">G"), 2)
    unused = covered(*sorted_pairs(declared.non_uses), len(tokens))
    bare = is_name & ~selected & ~qualified & ~unused
    initialised = _initialised(declared, bodies, is_name)
    bare[_variables_named(tokens, bare, bodies, unit_of)] = False
    bare[initialised] = ~qualified[initialised]
    member = (bare | is_name & selected & np.roll(tokens.are("z"), 2)) & bodies.inside
    member &= ~np.roll(tokens.are("/"), -1)

    roles = bare * np.uint8(BARE) | member * np.uint8(MEMBER)
    roles[_calls(declared, bodies, is_name)] |= CALLED
    roles[initialised] &= BARE | MEMBER
    roles[bodies.names] = 0
    roles[declared.fields] = FIELD
    roles[declared.methods] = METHOD
    return roles


def find_references(declared: Declarations) -> tuple[Ints, Ints]:
    first, last = qualified_names(declared.tokens, "/")
    unused = lie_within(first, *sorted_pairs(declared.non_uses))
    kept = ~unused & (declared.tokens.symbol[first] != _STD)
    return first[kept], last[kept]


def _calls(declared: Declarations, bodies: Bodies, is_name: Flags) -> Ints:
    tokens = declared.tokens
    opening, closing = tokens.matches(_TEMPLATE_ARGUMENTS)
    called = is_name & np.roll(tokens.are("("), -1) & ~np.roll(tokens.are(NAMES + "t"), 1)
    called[closing + 1] = False  # vector<int> sizes(3)
    called[opening[tokens.at(closing + 1, "(")] - 1] = True
    calls = np.flatnonzero(called & bodies.inside)
    is_macro = tokens.at(calls, CAPITALS) & ~tokens.at(calls - 1, "./-K")
    return calls[~is_macro]


def _initialised(declared: Declarations, bodies: Bodies, is_name: Flags) -> Ints:
    """The names in a constructor's list that are in no bracket: its fields and bases."""
    listed = np.flatnonzero(covered(*bodies.initialiser_lists, len(is_name)))
    openers = listed[declared.tokens.at(listed, "({")]
    listed = listed[is_name.take(listed)]
    return listed[~lie_within(listed, openers, declared.partner[openers])]


def _variables_named(tokens: Tokens, bare: Flags, bodies: Bodies, unit_of: Ints) -> Ints:
    """The names that mean a parameter or a local, which hides a field or a class from there on."""
    names, declaring = np.flatnonzero(bare), _declaring(tokens, bare, bodies.inside)
    keys = unit_of.take(declaring) << SYMBOL_BITS | tokens.symbol.take(declaring)
    order = np.argsort(keys, kind="stable")
    wanted = unit_of.take(names) << SYMBOL_BITS | tokens.symbol.take(names)
    found, first = find_among(wanted, keys.take(order))
    names = names.take(found)
    return names[names >= declaring.take(order.take(first))]


def _declaring(tokens: Tokens, bare: Flags, inside: Flags) -> Ints:
    """The names that follow a type. In a body, `a * b` and `a > b` are more often expressions."""
    after_type, before_end = tokens.are(NAMES + "tq*&A>G")[:-2], tokens.are("=;,)[:{(")[2:]
    names = np.flatnonzero(bare[1:-1] & after_type & before_end) + 1
    in_body = inside.take(names)
    is_parameter = ~in_body & tokens.at(names + 1, "=,)[")
    follows_word = tokens.at(names - 1, NAMES + "tq")
    is_assigned = tokens.at(names + 1, "=") & tokens.at(names - 2, NAMES + "tq>G*")
    is_pointer = tokens.at(names - 1, "*&") & (
        tokens.at(names - 2, "t") | tokens.at(names - 2, NAMES) & tokens.at(names - 3, ";{}q")
    )
    return names[is_parameter | in_body & (follows_word | is_assigned | is_pointer)]
