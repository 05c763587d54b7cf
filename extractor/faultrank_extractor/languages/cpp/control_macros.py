"""Give the macros that are loops and handlers the kinds of `for`, `try` and `catch`.

Such a macro stands where a statement begins, and a block or a statement follows it without a `;`.
Other macros do that too, so its name must say what it is, or else its definition in the same file.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from faultrank_extractor.languages.cpp.bodies import Bodies
from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.languages.cpp.scanner import Scan
from faultrank_extractor.model.arrays import Ints, lie_within
from faultrank_extractor.tokens.stream import NAMES, Tokens

_BEFORE_STATEMENT = ";{}):Eo"
_STATEMENT_STARTS = NAMES + "{ilowyKXzt/*+("
_LOOP, _LOOP_WITH_BLOCK, _TRY, _CATCH, _FINALLY = "loop", "loop with block", "try", "catch", "end"
# These are matched against a name's words, in lower case and with a space between.
_NAMES = {
    _CATCH: re.compile(r"(?!end )(?:.* )?(?:catch|except)\b"),
    _FINALLY: re.compile(r".*\bfinally\b"),
    _TRY: re.compile(r"(?!end )(?:.* )?try\b"),
    _LOOP: re.compile(r"(?:for|forn|rep)\b|.*\b(?:each|for ?all|forever)\b|.*foreach"),
    _LOOP_WITH_BLOCK: re.compile(r".*\b(?:for|while|loop|repeat|walk|iterate|traverse)\b"),
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_DEFINITION = re.compile(
    rb"""\#[ \t]*define[ \t]+ (?P<name>\w+) (?:\([^()]*\))? [\s\\]++
        (?: (?P<loop> (?:for|while) \b .* (?:\)|\belse) )
          | (?P<try> try ) | (?P<catch> catch \b .* )
          | (?P<statements> .* [;{}] ) )
        \s* \Z""",
    re.VERBOSE | re.DOTALL,
)


def recast_control_macros(declared: Declarations, bodies: Bodies, scan: Scan) -> Tokens:
    tokens, partner = declared.tokens, declared.partner
    names, afters = _candidates(declared, bodies)
    if not len(names):
        return tokens

    @cache
    def defined_in(file: int) -> dict[str, str | None]:
        lines = scan.directives[file]
        spans = zip(lines[::2], lines[1::2], strict=True)
        found = (_DEFINITION.match(tokens.batch.text, *span) for span in spans)
        return {one["name"].decode(): one.lastgroup for one in found if one}

    def meaning(at: int) -> str | None:
        word = tokens.word(at)
        file = int(tokens.batch.stops.searchsorted(tokens.start[at]))
        return defined_in(file).get(word) or _meaning_by_name(word)

    shape = bytearray(tokens.shape)
    for name, after in zip(names.tolist(), afters.tolist(), strict=True):
        if shape[name] == ord("y"):
            _recast_handlers(shape, name, partner, meaning)
        elif (means := meaning(name)) == _TRY and _recast_handlers(shape, name, partner, meaning):
            shape[name] = ord("y")
        elif means in (_LOOP, _LOOP_WITH_BLOCK) and _has_body(tokens, name, after, means):
            shape[name] = ord("l")
    return replace(tokens, shape=bytes(shape))


@lru_cache(maxsize=1 << 12)
def _meaning_by_name(name: str) -> str | None:
    words = " ".join(_WORD.findall(name)).lower()
    return next((meaning for meaning, pattern in _NAMES.items() if pattern.match(words)), None)


def _candidates(declared: Declarations, bodies: Bodies) -> tuple[Ints, Ints]:
    """Each `try`, and each name that may head a statement, with the token after its arguments."""
    tokens, partner = declared.tokens, declared.partner
    begins_statement = tokens.are(_BEFORE_STATEMENT)[:-2] & tokens.are(NAMES + "y")[1:-1]
    openers = np.flatnonzero(begins_statement & tokens.are("({")[2:]) + 2
    afters = np.where(tokens.at(openers, "("), partner[openers] + 1, openers)
    is_head = tokens.at(afters, _STATEMENT_STARTS)
    is_head |= tokens.at(afters, ";") & tokens.at(afters + 1, "{")
    names, afters = openers[is_head] - 1, afters[is_head]

    in_code = bodies.inside[names] | lie_within(names, *sorted_pairs(declared.values))
    in_code &= ~lie_within(names, *bodies.initialiser_lists)  # Timer(Loop *l) : loop(l) {
    return names[in_code], afters[in_code]


def _has_body(tokens: Tokens, name: int, after: int, meaning: str) -> bool:
    following = chr(tokens.shape[after])
    if after == name + 1:  # `forever {`, but not the value `Loop{1}`
        return "forever" in tokens.word(name).lower() or tokens.shape[name] == ord("M")
    if following == "{":
        return True
    if meaning == _LOOP_WITH_BLOCK or tokens.shape.startswith(b"(M)", name + 1):
        return False  # FOR_EACH_COLOUR(PRINT) repeats a macro, not the next statement
    if following == "+":
        return tokens.word(after) in ("++", "--")
    return following != ";" and not tokens.shape.startswith(b"();", after)


def _block_of(shape: bytearray, keyword: int, partner: Ints) -> int:
    """The `{` that follows a keyword or a macro call, or 0."""
    at = keyword + 1
    if shape[at] == ord("("):
        at = partner.item(at) + 1
    at += shape.startswith(b"();{", keyword + 1)  # PG_TRY(); {
    return at if shape[at] == ord("{") else 0


def _recast_handlers(
    shape: bytearray, keyword: int, partner: Ints, meaning: Callable[[int], str | None]
) -> bool:
    """Follow a `try` from block to block, and tell whether it has any handler.

    The last handler may have its block in the macro.
    """
    first = keyword
    while brace := _block_of(shape, keyword, partner):
        after = partner.item(brace) + 1
        if shape[after - 1] != ord("}"):
            break
        if shape[after] in NAMES.encode() and (means := meaning(after)) in (_CATCH, _FINALLY):
            shape[after] = ord("h" if means == _CATCH else "y")
        elif shape[after] != ord("h"):
            break
        keyword = after
    return keyword != first
