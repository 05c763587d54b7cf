"""The clauses, conditions and jumps of C++ code."""

import re

import numpy as np

from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.model.arrays import Flags, Ints, ints, lie_within
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.expressions import Expressions
from faultrank_extractor.tokens.flow import Clause, Clauses, Flow, clauses_of
from faultrank_extractor.tokens.stream import EDGE, NAMES, STRING, Tokens

_CLAUSE_OF = {
    "i": Clause.IF,
    "E": Clause.ELSE,
    "l": Clause.LOOP,
    "o": Clause.LOOP,
    "w": Clause.SWITCH,
    "h": Clause.CATCH,
    "y": Clause.PLAIN,
}
# A clause's keywords, and then the keyword of a clause that goes on with its statement.
_GOES_ON = (b"iE", b"EiE", b"yh", b"hh", b"ol")
# What may stand between a lambda's parameters and its body: `mutable noexcept(x) -> T<U> {`.
_TO_LAMBDA_BODY = re.compile(rb"(?:[sM]|a(?:\([^;{}]{0,50}\))?){0,9}(?:[-R][^;{}=$]{1,99})?\{")
_GOTO, _OR, _BARS = symbols_of(["goto", "or", "||"])


def find_flow(declared: Declarations, decisions: Ints) -> Flow:
    """Recursion is not sought: without types, a call to an overload looks the same."""
    tokens, partner = declared.tokens, declared.partner

    def counted(kinds: str) -> Ints:
        found = tokens.where(kinds)
        return found[~lie_within(found, *sorted_pairs(declared.repeats))]

    parts = Expressions.between(tokens, ";,?:=", tokens.where(EDGE))
    whole = parts.across("?:=")
    ternaries = decisions[tokens.at(decisions, "?")]
    operators = decisions[tokens.at(decisions, "A|")]
    symbols, words = tokens.symbol[operators], counted("K")
    return Flow(
        clauses=clauses_of(
            _statements(tokens, partner, counted("".join(_CLAUSE_OF)), whole.across(",")),
            (Clause.TERNARY, ternaries, ternaries, whole.end_of(ternaries)),
            (Clause.LAMBDA, *_lambdas(tokens, partner)),
        ),
        operators=operators,
        are_or=((symbols == _OR) | (symbols == _BARS)).astype(np.int64),
        conditions=parts.conditions(operators, partner, "A|"),
        jumps=words[tokens.symbol[words] == _GOTO],
        wrappers=ints([]),
    )


def _statements(tokens: Tokens, partner: Ints, keywords: Ints, statements: Expressions) -> Clauses:
    def past(positions: Ints, is_bracket: Flags) -> Ints:
        return np.where(is_bracket, partner.take(positions, mode="clip") + 1, positions)

    first = keywords[~(tokens.at(keywords, "i") & tokens.at(keywords - 1, "E"))]
    keyword = first + (tokens.at(first, "E") & tokens.at(first + 1, "i"))
    has_head = tokens.at(keyword, "ilwh")
    head = keyword + 1 + (has_head & tokens.at(keyword + 1, "s"))  # if constexpr
    body = past(head, has_head & tokens.at(head, "("))
    body = past(body, tokens.at(body, "[") & tokens.at(body + 1, "["))  # [[likely]]

    # The body may be a macro with a block: `if (a) FOR_ALL(b) { ... }`.
    is_call = tokens.at(body, NAMES) & tokens.at(body + 1, "(")
    brace = past(body + is_call, is_call)
    last = np.where(tokens.at(brace, "{"), partner.take(brace, mode="clip"), body)
    simple = np.flatnonzero(~tokens.at(brace, "{") & ~tokens.at(body, ";"))
    end = statements.around(body[simple])[1]
    last[simple] = np.maximum(end - ~tokens.at(end, ";"), body[simple] - 1)
    _extend_over_inner_statements(tokens.shape, first, keyword, body, last)

    kinds = [tokens.at(first, kind) for kind in _CLAUSE_OF]
    kind = np.select(kinds, list(_CLAUSE_OF.values()))
    after_do = np.searchsorted(first, last[tokens.at(first, "o")] + 1).clip(max=len(first) - 1)
    kind[after_do[tokens.at(first[after_do], "l") & tokens.at(body[after_do], ";")]] = Clause.TAIL
    return Clauses(kind, first, body - 1, last)


def _extend_over_inner_statements(
    shape: bytes, first: Ints, keyword: Ints, body: Ints, last: Ints
) -> None:
    """Without braces, `for (...) if (a) b; else c;` ends with its inner statement's last clause."""
    inner = np.searchsorted(first, body).clip(max=len(first) - 1)
    for outer in np.flatnonzero(first[inner] == body)[::-1].tolist():
        clause = inner.item(outer)
        while True:
            after = last.item(clause) + 1
            keywords = shape[first[clause] : keyword[clause] + 1] + shape[after : after + 1]
            if keywords not in _GOES_ON or (clause := first.searchsorted(after)) == len(first):
                break
        last[outer] = after - 1


def _lambdas(tokens: Tokens, partner: Ints) -> tuple[Ints, Ints, Ints]:
    """The `[`, `{` and `}` of each."""
    captures = tokens.where("[")
    captures = captures[~tokens.at(captures - 1, NAMES + STRING + "]tOX")]
    captures = captures[tokens.at(partner[captures] + 1, "({<s-")]
    found = []
    for capture in captures.tolist():
        at = partner.item(capture) + 1
        if tokens.shape[at] == ord("<"):
            at = max(tokens.shape.find(b"(", at, at + 99), at)
        if tokens.shape[at] == ord("("):
            at = partner.item(at) + 1
        if head := _TO_LAMBDA_BODY.match(tokens.shape, at):
            found.append((capture, head.end() - 1))
    first, brace = ints(found).reshape(-1, 2).T
    return first, brace, partner[brace]
