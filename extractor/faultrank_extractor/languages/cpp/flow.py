"""The clauses, conditions and jumps of C++ code."""

import re
from dataclasses import replace

import numpy as np

from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.model.arrays import Flags, Ints, are_among, ints, lie_within
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.expressions import Expressions
from faultrank_extractor.tokens.flow import Clause, Clauses, Flow, clauses_of
from faultrank_extractor.tokens.stream import CAPITALS, NAME, NAMES, STRING, Tokens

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
# The `<A, B>` of `same<A, B>::value`, whose comma ends no expression.
_TEMPLATE_ARGUMENTS = re.compile(rb"<[nMtqs/*&0]{1,20}+,[nMtqs/*&,0_<>G]{0,99}?[>G](?=[(/{A|)])")
_LOWER_CASE_MACRO = re.compile(r"(?:\w+_)?assert|(?:un)?likely")
_GOTO, _OR, _BARS = symbols_of(["goto", "or", "||"])


def find_flow(declared: Declarations, decisions: Ints) -> Flow:
    """Recursion is not sought: without types, a call to an overload looks the same."""
    tokens, partner = declared.tokens, declared.partner

    def counted(found: Ints) -> Ints:
        return found[~lie_within(found, *sorted_pairs(declared.repeats))]

    shape = _TEMPLATE_ARGUMENTS.sub(lambda found: found[0].replace(b",", b"+"), tokens.shape)
    parts = Expressions.between(replace(tokens, shape=shape), ";,?:=", *tokens.file_edges().T)
    whole = parts.across("?:=")
    statements = whole.across(",")
    signs = decisions[tokens.at(decisions, "?A|")]
    signs = signs[~_are_given_to_macros(tokens, signs, statements)]
    ternaries, operators = signs[tokens.at(signs, "?")], signs[tokens.at(signs, "A|")]
    symbols, words = tokens.symbol[operators], tokens.where("K")
    keywords = counted(tokens.where("".join(_CLAUSE_OF)))
    return Flow(
        clauses=clauses_of(
            _statements(tokens, partner, keywords, statements),
            (Clause.TERNARY, ternaries, ternaries, whole.end_of(ternaries)),
            (Clause.LAMBDA, *_lambdas(tokens, partner)),
        ),
        operators=operators,
        are_or=((symbols == _OR) | (symbols == _BARS)).astype(np.int64),
        conditions=parts.conditions(operators, partner, "A|"),
        jumps=counted(words[tokens.symbol.take(words) == _GOTO]),
        wrappers=ints([]),
    )


def _are_given_to_macros(tokens: Tokens, signs: Ints, statements: Expressions) -> Flags:
    """Which operators stand in a macro's arguments, and not in a block there."""
    are_given = np.zeros(len(signs), dtype=np.bool_)
    climbing, inner = np.arange(len(signs)), signs
    while len(climbing):
        opener = statements.around(inner)[0]
        is_inside = tokens.at(opener, "(")
        climbing, inner = climbing[is_inside], opener[is_inside]
        is_macro = tokens.at(inner - 1, CAPITALS)
        for call in np.flatnonzero(tokens.at(inner - 1, NAME + "a")).tolist():
            is_macro[call] = bool(_LOWER_CASE_MACRO.fullmatch(tokens.word(inner[call] - 1)))
        are_given[climbing[is_macro & ~tokens.at(inner - 2, "./-")]] = True
    return are_given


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
    kind[are_among(first, last[tokens.at(first, "o")] + 1) & tokens.at(first, "l")] = Clause.TAIL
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
    captures = captures[tokens.at(partner[captures] + 1, "({<s-") & ~tokens.at(captures + 1, "[")]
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
