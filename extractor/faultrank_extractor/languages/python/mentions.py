"""The names that may lead to a class, and the variables that hide them."""

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.targets import Targets
from faultrank_extractor.model.arrays import Flags, Ints, are_among
from faultrank_extractor.model.facts import Alias
from faultrank_extractor.model.vocabulary import SYMBOL_BITS
from faultrank_extractor.tokens.brackets import CLOSERS
from faultrank_extractor.tokens.stream import NAMES, Tokens
from faultrank_extractor.tokens.structure import Units, qualified_names


class Mentions:
    """Only a name that its file imports or defines can lead to a class; after `import *`, any.

    So can any in Cython, where other files bind names too.
    """

    def __init__(
        self, tokens: Tokens, units: Units, unit_of: Ints, bound: Ints, is_cython: bool
    ) -> None:
        self._tokens, self._units, self._unit_of = tokens, units, unit_of
        names = np.flatnonzero(tokens.are(NAMES) & ~np.roll(tokens.are("."), 1))
        top, bound_top = units.top.take(unit_of.take(names)), units.top[unit_of[bound]]
        imports_all = np.full(len(units), is_cython)
        imports_all[bound_top[tokens.at(bound, "*")]] = True
        is_bound = are_among(self._keys(top, names), self._keys(bound_top, bound))
        self._names = names.compress(is_bound | imports_all.take(top))

    def bare(self) -> Ints:
        """Those that are looked up: not a definition's name, nor a keyword argument's."""
        at, names = self._tokens.at, self._names
        return names[~(at(names - 1, "cd") | at(names - 1, "(,") & at(names + 1, "="))]

    def dotted(self) -> tuple[Ints, Ints]:
        """The first and last token of each `a.b.c` that begins with such a name."""
        first, last = qualified_names(self._tokens, ".")
        kept = are_among(first, self._names) & ~self._tokens.at(first - 1, "I")
        return first[kept], last[kept]

    def record_hiding(self, partner: Ints, layout: Layout, targets: Targets) -> None:
        """Give each variable, parameter and function that has such a name an empty alias."""
        tokens, units, names = self._tokens, self._units, self._names
        names = names[tokens.at(names + 1, "=W,:)]N") | tokens.at(names - 1, "dg,:-[+=T")]
        keyword = layout.statements[layout.statement_of(names)]
        keyword += tokens.at(keyword, "a")
        is_function, in_signature = tokens.at(names - 1, "d"), tokens.at(keyword, "d")
        is_parameter = in_signature & tokens.at(names - 1, "(,*T") & tokens.at(names + 1, ",:=)")
        is_parameter[is_parameter] = self._are_parameters(
            partner, layout, names[is_parameter], keyword[is_parameter]
        )
        binds = is_function | is_parameter | targets.are(names, names) | self._binds_in_place(names)

        unit = self._unit_of[names]
        unit[is_function] = units.parent[unit[is_function]]
        keys = self._keys(unit, names)
        # In `def f(date: date)`, and after `global date`, the class is still meant.
        spared = keys[in_signature & ~binds | tokens.at(keyword, "g")]
        hides = np.flatnonzero(binds & ~units.is_class[unit] & ~are_among(keys, spared))
        hides = hides[np.unique(keys[hides], return_index=True)[1]]
        for name, facts, own_unit in units.places(tokens, names[hides], unit[hides]):
            facts.aliases.append(Alias(own_unit, 0, tokens.word(name), ""))

    def _keys(self, unit: Ints, names: Ints) -> Ints:
        return unit << SYMBOL_BITS | self._tokens.symbol.take(names)

    def _are_parameters(self, partner: Ints, layout: Layout, names: Ints, defs: Ints) -> Flags:
        """Which names stand in the parentheses after a `def`, and in no further bracket."""
        tokens = self._tokens
        opening = np.where(tokens.at(defs + 2, "["), partner[defs + 2] + 1, defs + 2)
        opened, closed = (
            np.searchsorted(b, names) for b in (layout.openers, tokens.where(CLOSERS))
        )
        found: Flags = (opened - closed == 1) & (opening < names) & (names < partner[opening])
        return found

    def _binds_in_place(self, names: Ints) -> Flags:
        """The variables of `:=`, lambdas, comprehensions and C declarations."""
        at = self._tokens.at
        is_second = at(names - 1, ",") & at(names - 3, "fL") & at(names + 1, ",:N")
        return at(names + 1, "W") | at(names - 1, "fLT") | is_second
