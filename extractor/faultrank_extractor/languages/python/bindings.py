"""Record the names that imports and plain assignments bind."""

import re

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import CIMPORT, Alias, FileFacts
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.stream import NAMES, Tokens
from faultrank_extractor.tokens.structure import Units

_CIMPORT = symbols_of(["cimport"]).item()
_IMPORT = re.compile(rb"n?(?:F([._nM]+))?I")
_IMPORTED = re.compile(rb"([nM](?:\.[nM])*|\*)(?:A([nM]))?")
# `Base = models.Model`, perhaps with an annotation or a subscript.
_RENAMING = re.compile(rb"[nM](?::[nM.,\[\]]+)?=([nM](?:\.[nM])*)(?:\[[^=]*\])?;?")


def record_bindings(tokens: Tokens, layout: Layout, units: Units, unit_of: Ints) -> list[int]:
    """Fill in the batch's aliases and imports, and return the tokens of the names bound."""
    firsts, lasts = layout.statements, layout.statement_lasts
    # A function's other names for a class matter only to the classes that it defines.
    may_rename = units.is_class | (units.top == np.arange(len(units)))
    may_rename[units.parent[units.is_class]] = True
    renames = tokens.at(firsts, NAMES) & tokens.at(firsts + 1, "=:") & tokens.at(firsts + 2, NAMES)
    renames &= tokens.at(lasts, NAMES + "];") & may_rename[unit_of[firsts]]
    is_lazy = tokens.at(firsts + 1, "IF") & (firsts < lasts)
    chosen = tokens.at(firsts, "IF") | is_lazy | renames
    firsts, lasts = firsts[chosen], lasts[chosen]
    unit = unit_of[firsts]
    above = np.searchsorted(units.first, firsts) - 1 - units.top[unit]

    bound: list[int] = []
    statements = zip(
        units.places(tokens, firsts, unit), (lasts + 1).tolist(), above.tolist(), strict=True
    )
    for (first, facts, own_unit), stop, unit_above in statements:
        if opening := _IMPORT.match(tokens.shape, first, stop):
            bound += _record_import(tokens, facts, own_unit, opening, stop)
        elif renaming := _RENAMING.fullmatch(tokens.shape, first, stop):
            target = _dotted(tokens, *renaming.span(1))
            facts.aliases.append(Alias(own_unit, unit_above, tokens.word(first), target))
            bound.append(first)
    return bound


def _dotted(tokens: Tokens, first: int, stop: int) -> str:
    written = tokens.batch.text[tokens.start.item(first) : tokens.end.item(stop - 1)]
    return written.translate(None, b" \t\n\\").decode()


def _record_import(
    tokens: Tokens, facts: FileFacts, unit: int, opening: re.Match[bytes], stop: int
) -> list[int]:
    module = _dotted(tokens, *opening.span(1)) if opening[1] else ""
    prefix = module if not module or module.endswith(".") else module + "."
    manner = CIMPORT if tokens.symbol.item(opening.end() - 1) == _CIMPORT else ""
    bound = []
    for imported in _IMPORTED.finditer(tokens.shape, opening.end(), stop):
        first, after = imported.span(1)
        name = tokens.word(first) if after == first + 1 else _dotted(tokens, first, after)
        target = prefix + name
        facts.imports.append(manner + target)
        is_renamed = imported.lastindex == 2
        name_token = after + 1 if is_renamed else first
        name = tokens.word(name_token) if is_renamed else name.partition(".")[0]
        if name == "*":
            target = module
        elif not (module or is_renamed):
            target = name  # `import a.b` binds `a`
        facts.aliases.append(Alias(unit, 0, name, target, True))
        bound.append(name_token)
    return bound
