"""The names that `__all__` and `__slots__` list as strings."""

import re

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Ints, ints
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.stream import Tokens
from faultrank_extractor.tokens.structure import Units

_ALL, _SLOTS = symbols_of(["__all__", "__slots__"])
# A name that is given nothing but strings, as in `__all__ += ["a", "b"]`.
_LISTING = re.compile(rb'n(?::[nM.,_\[\]]+)?[=%][(\[{]?([",:]*)[)\]}]?;?')
_ITEM = re.compile(rb'(?<![:"])"')  # a dictionary's values are not names


def record_exports(tokens: Tokens, layout: Layout, units: Units, unit_of: Ints) -> None:
    """A file has `exports` if it does nothing with `__all__` but list names in it."""
    mentions = np.flatnonzero(tokens.symbol == _ALL)
    computed = []
    for mention, facts, _ in units.places(tokens, mentions, unit_of[mentions]):
        strings = _listed(tokens, layout, mention)
        if strings is None:
            computed.append(facts)
        else:
            facts.exports = facts.exports or []
            facts.exports += [tokens.word(string)[1:-1] for string in strings]
    for facts in computed:
        facts.exports = None


def name_slots(tokens: Tokens, layout: Layout, units: Units, unit_of: Ints) -> Ints:
    """Give each string in a class's `__slots__` the symbol of its name, and return them."""
    firsts = layout.statements[tokens.symbol.take(layout.statements) == _SLOTS]
    firsts = firsts[units.is_class[unit_of[firsts]]].tolist()
    slots = [string for first in firsts for string in _listed(tokens, layout, first) or ()]
    if slots:
        tokens.symbol[slots] = symbols_of(tokens.word(slot)[1:-1] for slot in slots)
    return ints(slots)


def _listed(tokens: Tokens, layout: Layout, name: int) -> list[int] | None:
    """The strings that are assigned to a name, if nothing else is."""
    statement = int(layout.statements.searchsorted(name, side="right")) - 1
    if statement < 0 or layout.statements[statement] != name:
        return None
    listing = _LISTING.fullmatch(tokens.shape, name, layout.statement_lasts.item(statement) + 1)
    return listing and [item.start() for item in _ITEM.finditer(tokens.shape, *listing.span(1))]
