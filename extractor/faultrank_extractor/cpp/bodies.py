"""What C++ function bodies hold: decisions, control blocks, statements, and the roles of names."""

import re

import numpy as np

from faultrank_extractor.arrays import Bytes, Flags, Ints, covered, ints, lie_within
from faultrank_extractor.cpp.context import Declarations
from faultrank_extractor.reading.structure import qualified_names
from faultrank_extractor.reading.tokens import NAMES, Tokens
from faultrank_extractor.vocabulary import BARE, CALLED, FIELD, MEMBER, METHOD, symbols_of

# `&&` that declares a reference, where the token before it does not already show that.
_REFERENCE = re.compile(rb"A(?:(?=[>G,)_;{]|n=|\[[n,]*\][=:]))")
_RANGE_REFERENCE = re.compile(rb"l\([q/nM<>G,t*s]{1,99}A(?=n:)")
_LAMBDA_PARAMETERS = re.compile(rb"\](?:<[cnMs,_t]*>)?\((?=[^;{}]{1,200}?\)[sa]*[{-])")
_TEMPLATE_ARGUMENTS = re.compile(rb"<(?<=[nM]<)[nMtq/*&,0<>G]{0,99}?[>G](?=\(|[nM]\()")
_STD = symbols_of(["std"])[0]


class Bodies:
    def __init__(self, tokens: Tokens, partner: Ints, declared: Declarations) -> None:
        self._tokens, self._partner, self._declared = tokens, partner, declared
        functions = ints(declared.functions).reshape(-1, 4)
        self._names, parameters_end, braces, lasts = functions.T
        colons = np.append(tokens.where(":"), len(tokens))
        # A constructor's work begins with its initialisers.
        begins = np.minimum(colons[np.searchsorted(colons, parameters_end)], braces)
        self._initialisers = begins, braces
        self._inside = covered(begins, lasts, len(tokens))

    def _inside_where(self, kinds: str) -> Ints:
        return np.flatnonzero(self._tokens.are(kinds) & self._inside)

    def decisions(self) -> Ints:
        found = self._inside_where("ilkh?|A")
        return found[~self._tokens.at(found - 1, "O") & ~self._declares_reference(found)]

    def _declares_reference(self, found: Ints) -> Flags:
        tokens = self._tokens
        declared = np.concatenate(
            [tokens.matches(_REFERENCE)[0], tokens.matches(_RANGE_REFERENCE)[1]]
        )
        lambdas = tokens.matches(_LAMBDA_PARAMETERS)[1]
        in_parameters = lie_within(found, lambdas, self._partner[lambdas])
        return tokens.at(found, "A") & (
            tokens.at(found - 1, "tq") | in_parameters | np.isin(found, declared)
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
        after_function = np.isin(ends - 1, self._declared.functions[3::4])
        labels = self._inside_where("kD")
        parts = ends[is_own & ~after_function], control_keywords, labels, self._names
        return np.concatenate(parts)

    def roles(self) -> Bytes:
        tokens, declared = self._tokens, self._declared
        is_name = tokens.are(NAMES)
        selected = np.roll(tokens.are(".-"), 1)
        qualified = np.roll(tokens.are("/"), 1) & np.roll(tokens.are(NAMES + ">G"), 2)
        unused = covered(*_sorted_pairs(declared.non_uses), len(tokens))
        bare = is_name & ~selected & ~qualified & ~unused
        member = (bare | is_name & selected & np.roll(tokens.are("z"), 2)) & self._inside

        roles = bare * np.uint8(BARE) | member * np.uint8(MEMBER)
        roles[self._calls(is_name)] |= CALLED
        roles[self._names] = 0
        roles[declared.fields] = FIELD
        roles[declared.methods] = METHOD
        return roles

    def _calls(self, is_name: Flags) -> Ints:
        tokens = self._tokens
        opening, closing = tokens.matches(_TEMPLATE_ARGUMENTS)
        called = is_name & np.roll(tokens.are("("), -1) & ~np.roll(tokens.are(NAMES + "t"), 1)
        called[closing + 1] = False  # vector<int> sizes(3)
        called[opening[tokens.at(closing + 1, "(")] - 1] = True
        calls = np.flatnonzero(called & self._inside)

        initialising = calls[lie_within(calls, *self._initialisers)]
        after = self._partner[initialising + 1] + 1
        initialised = tokens.at(initialising - 1, ":,") & tokens.at(after, ",{")
        return np.setdiff1d(calls, initialising[initialised], assume_unique=True)

    def references(self) -> tuple[Ints, Ints]:
        first, last = qualified_names(self._tokens, "/")
        unused = lie_within(first, *_sorted_pairs(self._declared.non_uses))
        kept = ~unused & (self._tokens.symbol[first] != _STD)
        return first[kept], last[kept]


def _sorted_pairs(flat: list[int]) -> tuple[Ints, Ints]:
    pairs = ints(flat).reshape(-1, 2)
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    return pairs[:, 0], pairs[:, 1]
