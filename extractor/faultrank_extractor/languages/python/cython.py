"""Make Cython's tokens read as Python's, by joining each C type into one token.

`cdef inline int wrap(self, Ring other) except -1:` gets the shape of `def wrap(self, T other) K:`.
"""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.scanner import Scan
from faultrank_extractor.languages.python.syntax import DOTTED_NAME, next_outside
from faultrank_extractor.model.arrays import Bytes, Ints, are_among, covered, ints, lie_within
from faultrank_extractor.model.facts import INCLUDE
from faultrank_extractor.model.vocabulary import FIELD, SYMBOL_MASK, symbols_of
from faultrank_extractor.tokens.stream import NAMES, STRING, Tokens
from faultrank_extractor.tokens.structure import Units

_OPENINGS = "cdef", "cpdef", "ctypedef"
_CDEF = symbols_of(_OPENINGS)
_CIMPORT, _INCLUDE, _PROPERTY, _SIZEOF = symbols_of(["cimport", "include", "property", "sizeof"])
_MODIFIERS = {*_OPENINGS, "public", "readonly", "api", "inline", "static", "const", "nogil"}
_ONLY_DECLARES = {"extern", "struct", "union", "enum", "packed", "fused"}
# `f(` and `f "c_name" (`, but not the `int (` of `int (*pointer)()`.
_FUNCTION = re.compile(rb'[nM]"?\((?!\*)')
_POINTER = re.compile(rb"\(\*+([nM])")
# Over a declarator's outermost tokens: `char *name[8]`, then perhaps a C name or `not None`.
_DECLARATOR = re.compile(rb"[nM.*+\[(]*([nM])\[*(?:[\"K|]|$)")


class Declarations:
    """Goes through a batch's C declarations. `tokens` are those that Python's rules can read."""

    def __init__(self, tokens: Tokens, partner: Ints, scan: Scan) -> None:
        self._written, self._shape, self._partner = tokens, tokens.shape, partner.data
        self._next = partial(next_outside, self._shape, self._partner)
        self._joins: list[tuple[int, int, int]] = []  # first token, last token, kind
        self._inert: list[tuple[int, int]] = []  # the first token and the one after the last
        self._variables: list[int] = []
        self._layout = layout = Layout(tokens, partner, scan)
        self._read_lines(layout)

        statements = layout.statements
        imports = statements[tokens.at(statements, "F") | (tokens.symbol[statements] == _CIMPORT)]
        cimports = np.flatnonzero(tokens.symbol == _CIMPORT)
        cimports = cimports[are_among(statements[layout.statement_of(cimports)], imports)]
        starts, stops = ints(self._inert).reshape(-1, 2).T
        inert = covered(starts, stops, len(tokens))
        keywords = inert & tokens.are("cdxifwb|FI") | (tokens.symbol == _SIZEOF)
        self._join(tokens.recast(cimports, "I").recast(np.flatnonzero(keywords), "K"))

    def record(self, units: Units, unit_of: Ints, roles: Bytes) -> None:
        """Add what Python's rules cannot see: types, fields, includes and old-style properties."""
        variables = self._position[self._variables]
        roles[variables[units.is_class[unit_of[variables]]]] = FIELD
        self._record_types(units, unit_of)
        self._record_includes()
        self._name_accessors(units)

    def _read_lines(self, layout: Layout) -> None:
        tokens = self._written
        lines = layout.lines
        has_cdef = are_among(tokens.symbol[lines], _CDEF)
        is_def = tokens.at(lines + tokens.at(lines, "a"), "d")
        # The blocks around a line: indent, and whether `cdef` goes without saying.
        around, inert_until = [(-1, False)], 0
        block_lasts = np.array(layout.line_lasts)
        heads = np.flatnonzero(tokens.at(layout.line_lasts, ":"))
        block_lasts[heads] = layout.block_lasts(heads)
        columns = lines, layout.line_lasts + 1, block_lasts + 1, layout.indents, has_cdef, is_def
        for first, stop, block_stop, indent, cdef, plain in np.column_stack(columns).tolist():
            while around[-1][0] >= indent:
                around.pop()
            if first < inert_until:
                continue
            if plain:
                self._parameters(first + 2 + (self._shape[first] == ord("a")))
                around.append((indent, False))
            elif cdef or around[-1][1]:
                name = self._after_modifiers(first, stop)
                if tokens.word(name) in _ONLY_DECLARES:
                    self._inert.append((first, inert_until := block_stop))
                else:
                    around.append((indent, self._declaration(first, name, stop)))

    def _after_modifiers(self, at: int, stop: int) -> int:
        while at + 1 < stop and self._written.word(at) in _MODIFIERS:
            at += 1
        return at

    def _declaration(self, first: int, at: int, stop: int) -> bool:
        """Read a line from `at`, after its modifiers. Say whether it heads more declarations."""
        shape, word = self._shape, self._written.word(at)
        end = self._next(at, stop, b":=;")
        has_body = end < stop and shape[end] == ord(":")
        if word in ("class", "cppclass"):
            self._joins.append((first, at, ord("c" if has_body else "K")))
        elif word in (":", "IF", "ELIF", "ELSE"):
            pass
        elif function := self._function(at, end):
            self._joins.append((first, function.start() - 1, ord("d" if has_body else "T")))
            opening = function.end() - 1
            self._joins.append((function.start() + 1, opening, ord("(")))
            self._parameters(opening)
            self._joins.append((self._partner[opening] + 1, end - 1, ord("K")))
            return False
        else:
            self._variables += self._declarators(first, self._next(at, stop, b";"))
        return has_body and word != "class"

    def _function(self, at: int, stop: int) -> re.Match[bytes] | None:
        while at < stop and not (found := _FUNCTION.match(self._shape, at, stop)):
            at = self._partner[at] if self._shape[at] == ord("[") else at + 1
        return found if at < stop else None

    def _parameters(self, opening: int) -> None:
        if self._shape.startswith(b"(", opening):
            self._declarators(opening + 1, self._partner[opening])

    def _declarators(self, at: int, stop: int) -> list[int]:
        """Join the type before each name in a list, and return the names."""
        names = []
        while at < stop:
            end = self._next(at, stop, b",")
            value = self._next(at, end, b"=:")
            outermost = self._outermost(at, value)
            kinds = bytes(self._shape[token] for token in outermost)
            if b"((" in kinds and (pointer := _POINTER.search(self._shape, at, end)):
                names.append(pointer.start(1))
                opening, parameters = outermost[kinds.rindex(b"((") :][:2]
                self._joins += (at, opening - 1, ord("T")), (parameters, value - 1, ord("K"))
            elif declarator := _DECLARATOR.match(kinds):
                names.append(name := outermost[declarator.start(1)])
                if self._shape[at:name] != b"*":
                    self._joins.append((at, name - 1, ord("T")))
                if self._shape[name + 1] == ord("|"):  # `or None`
                    self._joins.append((name + 1, name + 1, ord("K")))
            at = end + 1
        return names

    def _outermost(self, at: int, stop: int) -> list[int]:
        found = []
        while at < stop:
            found.append(at)
            at = max(at, self._partner[at]) + 1
        return found

    def _join(self, tokens: Tokens) -> None:
        self._joins = sorted(join for join in self._joins if join[0] <= join[1])
        first, last, kind = ints(self._joins).reshape(-1, 3).T
        kept = ~covered(first + 1, last + 1, len(tokens))
        self._position = np.cumsum(kept) - 1  # of each written token, among the joined
        end, symbol, kinds = tokens.end.copy(), tokens.symbol.copy(), tokens.kinds.copy()
        sums = np.cumsum(symbol)
        end[first], kinds[first] = end[last], kind
        symbol[first] = sums[last] - sums[first - 1] & SYMBOL_MASK
        self.tokens = replace(tokens, end=end, symbol=symbol, shape=kinds.tobytes()).only(kept)

    def _record_types(self, units: Units, unit_of: Ints) -> None:
        joined = self._position[[first for first, _, _ in self._joins]]
        places = units.places(self.tokens, joined, unit_of[joined])
        for (first, last, _), (_, facts, unit) in zip(self._joins, places, strict=True):
            for dotted in DOTTED_NAME.finditer(self._shape, first, last + 1):
                name = self._written.spelling(*dotted.span())
                if name not in _MODIFIERS:
                    facts.references += (unit, name.partition(".")[0]), (unit, name)

    def _record_includes(self) -> None:
        tokens, firsts = self._written, self._layout.statements
        includes = firsts[(tokens.symbol[firsts] == _INCLUDE) & tokens.at(firsts + 1, STRING)]
        for path in (includes + 1).tolist():
            facts, _ = tokens.batch.locate(tokens.start[path])
            facts.imports.append(INCLUDE + tokens.word(path).strip("\"'"))

    def _name_accessors(self, units: Units) -> None:
        """The `__get__` under `property size:` is `size.__get__`."""
        tokens, layout = self._written, self._layout
        is_property = (tokens.symbol[layout.lines] == _PROPERTY) & tokens.at(
            layout.lines + 1, NAMES
        )
        lines = np.flatnonzero(is_property & tokens.at(layout.lines + 2, ":"))
        names = layout.lines[lines] + 1
        starts, stops = self._position[names], self._position[layout.block_lasts(lines)]
        functions = [function for facts in tokens.batch.facts for function in facts.functions]
        is_function = ~units.is_class & (units.top != np.arange(len(units)))
        firsts = units.first[is_function]
        for at in np.flatnonzero(lie_within(firsts, starts, stops)).tolist():
            if functions[at].is_method:
                name = names[np.searchsorted(starts, firsts[at]) - 1]
                functions[at].name = f"{tokens.word(name)}.{functions[at].name}"
