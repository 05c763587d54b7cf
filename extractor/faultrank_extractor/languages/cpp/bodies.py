"""What C++ code holds: decisions, control blocks and statements."""

import re

import numpy as np

from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.languages.cpp.syntax import DECISIONS
from faultrank_extractor.model.arrays import Flags, Ints, are_among, covered, ints, lie_within
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.stream import NAMES, Tokens

# The patterns are written in the characters of syntax.py, where `A` is `&&`.
# An `&&` that declares a reference, though the token before it may as well end a value.
_REFERENCE = re.compile(
    rb"""A (?: (?= [>G,)] )              # static_cast<Item&&>(item)
             | (?= [;{] )                # using Moved = Item&&;
             | (?= _[^)] )               # Items&&... items     but not (ready && ...)
             | (?= n= )                  # Item&& item = take();
             | (?= \[ [n,]* \] [=:] )    # Pair&& [key, value] = take();
             | (?<= [;{}][nM]A ) (?= n\{ )  # Item&& item{take()};
        )""",
    re.VERBOSE,
)
_RANGE_REFERENCE = re.compile(
    rb"""l\( [q/nM<>G,t*s]{1,99} A       # for (const ns::Item<int>&&
         (?= n: )                        #     item : items)""",
    re.VERBOSE,
)
_LAMBDA_PARAMETERS = re.compile(
    rb"""\] (?: < [cnMs,_t]* > )? \(     # [&](    or    []<class Item>(
         (?= [^;{}]{1,200}? \)           #     Item&& item)
             [sa]* [{-] )                #     mutable {    or    -> int {""",
    re.VERBOSE,
)
_ON_ADDRESSES = symbols_of(["==", "!=", "+", "-"])


class Bodies:
    def __init__(self, declared: Declarations) -> None:
        tokens = declared.tokens
        self._partner, self._declared = declared.partner, declared
        functions = ints(declared.functions).reshape(-1, 4)
        self.names, parameters_end, braces, lasts = functions.T
        self._lasts = lasts
        colons = np.append(tokens.where(":"), len(tokens))
        # A constructor's work begins with its initialisers.
        begins = np.minimum(colons[np.searchsorted(colons, parameters_end)], braces)
        self.initialiser_lists = begins, braces
        self.inside = covered(begins, lasts, len(tokens))
        # The heads of a local class's methods are no part of the function around them.
        for local in np.flatnonzero(lie_within(self.names, braces, lasts)).tolist():
            self.inside[self.names[local] : begins[local]] = False

    @property
    def _tokens(self) -> Tokens:
        """Macros in the bodies are recast once it is known where those are."""
        return self._declared.tokens

    def _inside_where(self, kinds: str) -> Ints:
        return np.flatnonzero(self._tokens.are(kinds) & self.inside)

    def decisions(self) -> Ints:
        found = self._tokens.where(DECISIONS)
        found = found[self.inside.take(found) | self._are_top_level(found)]
        found = found[~self._tokens.at(found - 1, "O") & ~self._declares_reference(found)]
        return found[~self._takes_address(found)]

    def _takes_address(self, found: Ints) -> Flags:
        """GNU C's `&&label` has no value on its left, though it may have a cast."""
        tokens = self._tokens
        is_unary = tokens.at(found - 1, "{([,=?:K*")
        is_cast = tokens.at(found - 1, ")") & tokens.at(found - 2, "*t")
        is_cast &= ~tokens.at(self._partner[found - 1] - 1, NAMES + "d>")  # but `sizeof(int) &&`
        is_compared = are_among(tokens.symbol[found - 1], _ON_ADDRESSES)
        return tokens.at(found, "A") & (is_unary | is_cast | is_compared)

    def _are_top_level(self, found: Ints) -> Flags:
        """In a variable's value, or in a lambda or a macro's argument outside any function."""
        is_code = self._tokens.at(found, "ilkh")
        is_code |= lie_within(found, *sorted_pairs(self._declared.values))
        return (
            is_code
            & ~lie_within(found, self.names, self.initialiser_lists[1])
            & ~self._repeat(found)
        )

    def _repeat(self, found: Ints) -> Flags:
        return lie_within(found, *sorted_pairs(self._declared.repeats))

    def _declares_reference(self, found: Ints) -> Flags:
        tokens = self._tokens
        declared = np.concatenate(
            [tokens.matches(_REFERENCE)[0], tokens.matches(_RANGE_REFERENCE)[1]]
        )
        lambdas = tokens.matches(_LAMBDA_PARAMETERS)[1]
        in_parameters = lie_within(found, lambdas, self._partner[lambdas])
        return tokens.at(found, "A") & (
            tokens.at(found - 1, "tq") | in_parameters | are_among(found, declared)
        )

    def control_blocks(self) -> tuple[Ints, Ints]:
        """Each control statement's keyword and last token. An `else if` is one, as is a `do`."""
        tokens, partner = self._tokens, self._partner
        keywords = self._inside_where("ilwhEoy")
        keywords = keywords[~(tokens.at(keywords, "E") & tokens.at(keywords + 1, "i"))]
        condition = keywords + 1 + tokens.at(keywords + 1, "s")
        has_condition = tokens.at(keywords, "ilwh") & tokens.at(condition, "(")
        body = np.where(has_condition, partner.take(condition, mode="clip") + 1, keywords + 1)
        closes_do = tokens.at(keywords - 1, "}") & tokens.at(body, ";")
        closes_do &= tokens.at(partner[keywords - 1] - 1, "o")
        keywords, body = keywords[~closes_do], body[~closes_do]

        ends = np.where(tokens.at(body, "{"), partner.take(body, mode="clip"), body)
        # Without braces, `for (...) if (...) {...}` ends where its inner statement does.
        inner = np.minimum(np.searchsorted(keywords, body), len(keywords) - 1)
        inner = np.where(keywords[inner] == body, inner, np.arange(len(keywords)))
        while (inner != inner[inner]).any():
            inner = inner[inner]
        return keywords, ends[inner]

    def statements(self, control_keywords: Ints) -> Ints:
        tokens = self._tokens
        loops = tokens.where("l")
        loops = loops[tokens.at(loops + 1, "(")]
        ends = tokens.where(";")
        is_own = ~lie_within(ends, loops, self._partner[loops + 1]) & ~tokens.at(ends - 1, ";{")
        is_own &= ~self._repeat(ends)
        after_function = are_among(ends - 1, self._lasts)
        labels = self._inside_where("kD")
        parts = ends[is_own & ~after_function], control_keywords, labels, self.names
        return np.concatenate(parts)
