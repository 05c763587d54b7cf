"""The clauses, conditions and recursion of Python code."""

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Bytes, Ints, distinct, find_among, ints
from faultrank_extractor.model.cycles import on_cycles
from faultrank_extractor.model.vocabulary import CALLED, MEMBER, SYMBOL_BITS, symbols_of
from faultrank_extractor.tokens.expressions import Expressions
from faultrank_extractor.tokens.flow import Clause, Clauses, Flow, clauses_of
from faultrank_extractor.tokens.stream import STRING, Tokens
from faultrank_extractor.tokens.structure import Units

_CLAUSE_OF = {
    "if": Clause.IF,
    "elif": Clause.ELSE,
    "else": Clause.ELSE,
    "for": Clause.LOOP,
    "while": Clause.LOOP,
    "match": Clause.MATCH,
    "except": Clause.CATCH,
    "finally": Clause.TAIL,
}
_KEYWORDS = symbols_of(_CLAUSE_OF)
_OR, _RETURN = symbols_of(["or", "return"])


def find_flow(
    tokens: Tokens,
    partner: Ints,
    layout: Layout,
    blocks: tuple[Ints, Ints],
    units: Units,
    unit_of: Ints,
    roles: Bytes,
) -> Flow:
    asking = distinct(layout.statement_of(tokens.where("|bL")))
    bounds = layout.statements[asking], layout.statement_lasts[asking] + 1
    parts = Expressions.between(tokens, ",:=ifb", *bounds)
    operators = tokens.where("|")
    return Flow(
        clauses=clauses_of(_statements(tokens, layout, *blocks), *_inline(tokens, layout, parts)),
        operators=operators,
        are_or=(tokens.symbol[operators] == _OR).astype(np.int64),
        conditions=parts.conditions(operators, partner, "|w"),
        jumps=units.name[on_cycles(*_calls(tokens, units, unit_of, roles), len(units))],
        wrappers=_wrappers(tokens, layout, units, unit_of),
    )


def _statements(tokens: Tokens, layout: Layout, first: Ints, last: Ints) -> Clauses:
    keyword = tokens.symbol[first + tokens.at(first, "a")]
    kind = np.select(list(keyword == _KEYWORDS[:, None]), list(_CLAUSE_OF.values()), Clause.PLAIN)
    colon = layout.statement_lasts[layout.statement_of(first)]
    return Clauses(kind, first, np.minimum(colon, last), last)


def _inline(
    tokens: Tokens, layout: Layout, parts: Expressions
) -> list[tuple[Clause, Ints, Ints, Ints]]:
    """A ternary is known by its `else`, since a comprehension or a guard has an `if` too."""
    elses = tokens.where("b")
    elses = elses[~layout.starts_statement[elses]]
    ifs = parts.around(elses)[0]
    is_ternary = tokens.at(ifs, "i") & ~layout.starts_statement[ifs + 1]
    ifs, elses = ifs[is_ternary], elses[is_ternary]
    before = parts.around(ifs)[0]
    lambdas = tokens.where("L")
    colons = parts.across(",=ifb").around(lambdas)[1]
    has_body = ~layout.starts_statement[colons]
    lambdas, colons = lambdas[has_body], colons[has_body]
    whole = parts.across("ib")
    return [
        (Clause.TERNARY, elses, elses, whole.end_of(elses)),
        (Clause.OUTCOME, before + 1, before, ifs),
        (Clause.LAMBDA, lambdas, colons, whole.end_of(colons)),
    ]


def _calls(tokens: Tokens, units: Units, unit_of: Ints, roles: Bytes) -> tuple[Ints, Ints]:
    """The calling and the called unit of each `f()` and `self.f()` that stays in its file."""
    functions = np.flatnonzero(units.are_functions())
    names = tokens.symbol[units.name[functions]]
    keys = units.parent[functions] << SYMBOL_BITS | names
    order = np.argsort(keys, kind="stable")
    keys, functions = keys[order], functions[order]

    calls = np.flatnonzero(roles & CALLED > 0)
    calls = calls[(roles.take(calls) & MEMBER > 0) | ~tokens.at(calls - 1, ".")]
    calls = calls[find_among(tokens.symbol.take(calls), np.sort(names))[0]]
    callers, callees, scopes = [ints([])], [ints([])], unit_of.take(calls)
    while len(calls):
        is_sought = units.is_class.take(scopes) == (roles.take(calls) & MEMBER > 0)
        wanted = np.where(is_sought, scopes << SYMBOL_BITS | tokens.symbol[calls], -1)
        found, slots = find_among(wanted, keys)
        callers.append(unit_of[calls[found]])
        callees.append(functions[slots])
        climbs = (units.parent[scopes] != scopes) & ~(is_sought & units.is_class[scopes])
        climbs[found] = False
        calls, scopes = calls[climbs], units.parent[scopes[climbs]]
    return np.concatenate(callers), np.concatenate(callees)


def _wrappers(tokens: Tokens, layout: Layout, units: Units, unit_of: Ints) -> Ints:
    has_one_inside = (np.bincount(units.parent, minlength=len(units)) == 1) & units.are_functions()
    own = np.flatnonzero(has_one_inside.take(unit_of.take(layout.statements)))
    first, last = layout.statements[own], layout.statement_lasts[own]
    returns_name = (tokens.symbol[first] == _RETURN) & (last == first + 1)
    work = first[~returns_name & ~tokens.at(first, "@" + STRING)]
    return np.flatnonzero(np.bincount(unit_of[work]) == 1)  # only its `def`
