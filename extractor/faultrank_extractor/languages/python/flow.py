"""The clauses, conditions and recursion of Python code."""

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.model.arrays import Bytes, Ints, distinct
from faultrank_extractor.model.vocabulary import CALLED, MEMBER, symbols_of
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
    fences = np.append(0, np.flatnonzero(layout.starts_statement))
    parts = Expressions.between(tokens, ",:=ifb", fences)
    operators = tokens.where("|")
    return Flow(
        clauses=clauses_of(_statements(tokens, layout, *blocks), *_inline(tokens, layout, parts)),
        operators=operators,
        are_or=(tokens.symbol[operators] == _OR).astype(np.int64),
        conditions=parts.conditions(operators, partner, "|w"),
        jumps=units.name[_recursive(tokens, units, unit_of, roles)],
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
    elses = elses[~layout.starts_statement[elses] & ~tokens.at(elses - 1, "a")]
    ifs = parts.around(elses)[0]
    before = parts.around(ifs)[0]
    lambdas = tokens.where("L")
    colons = parts.across(",=ifb").around(lambdas)[1]
    whole = parts.across("ib")
    return [
        (Clause.TERNARY, elses, elses, whole.end_of(elses)),
        (Clause.OUTCOME, before + 1, before, ifs),
        (Clause.LAMBDA, lambdas, colons, whole.end_of(colons)),
    ]


def _recursive(tokens: Tokens, units: Units, unit_of: Ints, roles: Bytes) -> Ints:
    """The functions that call their own name, and the methods that call it on their receiver."""
    calls = np.flatnonzero(roles & CALLED > 0)
    calls = calls[tokens.symbol[calls] == tokens.symbol[units.name][unit_of[calls]]]
    unit = unit_of[calls]
    is_method = units.is_class[units.parent[unit]]
    is_own = np.where(is_method, roles[calls] & MEMBER > 0, ~tokens.at(calls - 1, "."))
    return distinct(unit[is_own & units.are_functions()[unit]])


def _wrappers(tokens: Tokens, layout: Layout, units: Units, unit_of: Ints) -> Ints:
    first = layout.statements
    work = first[(tokens.symbol[first] != _RETURN) & ~tokens.at(first, "@" + STRING)]
    is_idle = np.bincount(unit_of[work], minlength=len(units)) == 0
    has_one_inside = np.bincount(units.parent, minlength=len(units)) == 1
    return np.flatnonzero(is_idle & has_one_inside & units.are_functions())
