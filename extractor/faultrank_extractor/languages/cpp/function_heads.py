"""Find the function that a head declares. See heads.py for what a head is."""

import re

from faultrank_extractor.languages.cpp.forms import MACRO_CALL, QUALIFIER, Form, Head
from faultrank_extractor.languages.cpp.plain_head import PlainHead
from faultrank_extractor.model.limits import MAX_NESTING

_MAX_CANDIDATES = 32  # for a function's name: what stands before those is a table of macro calls
_DECLARATOR = re.compile(r"(?P<name>~?[nM]|o)\(\)")
_AFTER_DECLARATOR = re.compile(r"=|(?<=[)yM]):(?=/?[nM].*\{)")  # a value, or a list of initialisers
_OWNER = re.compile(rf"{QUALIFIER}\Z")
# What may end a function's head: `-> T`, `requires`, initialisers, `try`, or `= 0` and its like.
_ENDING = r"(?:[-R:].*|y(?::.*)?|=[0DXM])?[;{]"
_TAIL = re.compile(rf"(?:[q&Af]|{MACRO_CALL})*{_ENDING}")
_TAIL_WITH_UNKNOWN_WORDS = re.compile(rf"(?:[q&Af]|[nM](?:\(\))?)*{_ENDING}")
# A type ends what stands before the name. A macro call's `)` is no type.
_HAS_TYPE = re.compile(r"[tn*&Ad)](?<!M\(\))(?<!n\(\))[qsM]*\Z")
_ANNOTATED_FIELD = re.compile(r"[tnM*&A]q?n(?:M\(\))*\Z")
# The `lock(int n) const` before `__acquires(mutex)`.
_EARLIER_CALL = re.compile(rf"[nMo]\(\)(?:[q&Afn]|{MACRO_CALL}|n\(\)){{0,9}}\Z")
_OLD_STYLE = re.compile(r"(?P<name>[nM])\(\)(?:[sque]*[tnM])+[q*]*[n(][n,*()]*;")
_PARENTHESISED = re.compile(r"(?!M\(\)\(\)\(\))[tnM*&A)]q?\(\)\(\)|[tn*]\(\)[;=]")


def function(plain: PlainHead) -> Head | None:
    shape = plain.shape
    value = after.start() if (after := _AFTER_DECLARATOR.search(shape)) else len(shape)
    candidates = list(_DECLARATOR.finditer(shape, 0, value))[-_MAX_CANDIDATES:]
    named = [c for c in candidates if c["name"] != "M" or shape[c.start() - 1] == "/"]
    typed = [c for c in candidates if _HAS_TYPE.search(shape, 0, c.start())]
    ending_well = [c for c in candidates if _TAIL.fullmatch(shape, c.end())]

    for declarator in named:
        if declarator in ending_well:
            return _function_head(plain, [declarator])
    if old_style := _OLD_STYLE.search(shape):
        name, parameters = plain.offsets[old_style.start() : old_style.start() + 2]
        return Head(Form.OLD_STYLE_FUNCTION, (name,), parameters=parameters)
    for declarator in named:
        if declarator in typed and _TAIL_WITH_UNKNOWN_WORDS.fullmatch(shape, declarator.end()):
            return _function_head(plain, [declarator])
    if parenthesised := _PARENTHESISED.search(shape, 0, value + 1):
        return Head(Form.PARENTHESISED, parameters=plain.offsets[parenthesised.start() + 1])
    return _function_in_capitals(plain, ending_well, typed)


def _function_in_capitals(
    plain: PlainHead, candidates: list[re.Match[str]], typed: list[re.Match[str]]
) -> Head | None:
    """`int MAX(a, b);` is a function, `int count GUARDED_BY(lock);` a field, and `DB(Env *);` a
    constructor or a macro call."""
    for declarator in candidates:
        if _ANNOTATED_FIELD.search(plain.shape, 0, declarator.start()) and not re.search(
            r"\)q|\{", plain.shape
        ):
            return None
        if declarator in typed:
            return _function_head(plain, [declarator])
    return _function_head(plain, candidates) if candidates else None


def _function_head(plain: PlainHead, candidates: list[re.Match[str]]) -> Head:
    shape, declarator = plain.shape, candidates[0]
    owner = _OWNER.search(shape, max(declarator.start() - MAX_NESTING, 0), declarator.start())
    assert owner  # it may be empty
    before, tail = shape[: owner.start()], shape[declarator.end() :]
    is_plain_name = declarator["name"] in "nM"
    type_in_capitals = before.endswith("M") and (declarator["name"] == "n" or tail != ";")
    type_by_macro = (
        before.endswith("M()") and declarator["name"] == "n" and (tail != ";" or "s" in before)
    )
    has_type = type_in_capitals or type_by_macro or bool(_HAS_TYPE.search(before))
    earlier = declarator["name"] == "n" and _EARLIER_CALL.search(shape, 0, declarator.start())
    return Head(
        Form.FUNCTION,
        tuple(plain.offsets[candidate.start()] for candidate in candidates),
        plain.group(owner, "qualifier"),
        parameters=plain.offsets[declarator.end() - 2],
        has_type=has_type or not is_plain_name,
        is_plain_name=is_plain_name,
        is_friend="F" in before,
        is_removed=tail.endswith(("=D;", "=X;")),
        earlier_call=plain.offsets[earlier.start() + 1] if earlier else 0,
        is_specialisation=plain.is_explicit_specialisation,
    )
