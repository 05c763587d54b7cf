"""Tell what a declaration declares from the shape of its head.

A head is the tokens up to the first `;` or `{`, less whatever stands in parentheses, spelt in the
characters of syntax.py: `virtual int size(Unit unit) const;` is `stn()q;`. A large project has
few distinct heads, so each is parsed once.
"""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from faultrank_extractor.cpp.plain_head import Offsets, PlainHead
from faultrank_extractor.limits import MAX_NESTING


class Form(IntEnum):
    NOTHING = auto()  # that matters here; a block after it is skipped
    LABEL = auto()
    NAMESPACE = auto()
    LINKAGE = auto()  # extern "C" {
    CLASS = auto()
    ENUM = auto()
    ALIAS = auto()
    USING_NAMESPACE = auto()
    FUNCTION = auto()
    OLD_STYLE_FUNCTION = auto()  # C's f(a) int a; {
    PARENTHESISED = auto()  # void (*callback)(int); or T (max)();
    VARIABLES = auto()
    MENTION = auto()  # a friend or a forward declaration, which is not a use


@dataclass(slots=True)
class Head:
    """Positions are offsets into the head."""

    form: Form
    names: Offsets = ()  # what it declares, or the candidates for that
    qualifier: Offsets = ()
    targets: tuple[Offsets, ...] = ()  # a class's bases, or what an alias stands for
    aliases: Offsets = ()  # the `Point` of `using Point = struct {`
    parameters: int = 0  # a function's `(`
    value: int = 0  # a variable's `=` or `{`
    macros: Offsets = ()  # the macro calls before it, which lack a semicolon
    first: int = 0  # where it begins, after those
    template_parameters: Offsets = ()
    has_type: bool = True  # a function without is a constructor or a macro call
    is_plain_name: bool = True  # not an operator or a destructor
    is_friend: bool = False
    is_removed: bool = False  # = default or = delete
    is_specialisation: bool = False
    is_typedef: bool = False
    is_public: bool = False  # a label's access, or a class's default one
    is_inline: bool = False
    may_go_on: bool = False  # its `{` may be within template arguments


MAX_HEAD = 5000  # longer ones are data or macro tables
_MAX_CANDIDATES = 32  # for a function's name: what stands before those is a table of macro calls

_MACRO_CALL = r"M(?:\(\))?"
_LEADING_MACROS = re.compile(rf"(?:{_MACRO_CALL}(?![(*&A/<:])|n\(\)(?=[MTcuNUYse]))*")
_LABEL = re.compile(rf"[^:]*?[Pp][nM]?:|(?:{_MACRO_CALL})*[nM]:(?!0|[nM];)")
_QUALIFIER = r"(?P<qualifier>/?(?:[nM]/T?)*)"
_PATH = r"/?(?:[nM]/T?)*[nM]"

_NAMESPACE = re.compile(rf"N(?P<names>(?:[nM](?:/s?[nM])*)?)(?:\(\))?(?:{_MACRO_CALL})*\{{")
_USING_NAMESPACE = re.compile(rf"UN(?P<target>{_PATH});")
_ALIASES = (
    re.compile(rf"[UN](?P<name>[nM])M?=[squc]*(?P<target>{_PATH}(?=[q*&]*;))?"),
    re.compile(r"Us?(?P<target>/?(?:[nM]/)+(?P<name>[nM]));"),
)
_ALIAS_OF_NEW_CLASS = re.compile(r"U(?P<name>[nM])=[cu]")
_TYPEDEF_TARGET = re.compile(rf"Y[sqcu]*(?P<target>{_PATH})[q*&]*[nM][,;]")
_CLASS = re.compile(
    rf"(?<!e)[cu](?P<names>(?:n|{_MACRO_CALL}|n\(\)(?=[nM])|/)*?)f?(?::(?P<bases>[^=]*))?\{{"
)
_ENUM = re.compile(r"e[cu]?(?:M(?=[nM]))?(?P<name>[nM])?(?::[tnM/]*)?[{;]")
_MENTION = re.compile(r"F[^()]*;|^T*[cu]M?[nM];")

_DECLARATOR = re.compile(r"(?P<name>~?[nM]|o)\(\)")
_AFTER_DECLARATOR = re.compile(r"=|(?<=[)yM]):(?=/?[nM].*\{)")  # a value, or a list of initialisers
_OWNER = re.compile(rf"{_QUALIFIER}\Z")
_ENDING = r"(?:[-R:].*|y(?::.*)?|=[0DXM])?[;{]"
_TAIL = re.compile(rf"(?:[q&Af]|{_MACRO_CALL})*{_ENDING}")
_TAIL_WITH_UNKNOWN_WORDS = re.compile(rf"(?:[q&Af]|[nM](?:\(\))?)*{_ENDING}")
_HAS_TYPE = re.compile(r"[tn*&Ad)](?<!M\(\))(?<!n\(\))[qsM]*\Z")
_ANNOTATED_FIELD = re.compile(r"[tnM*&A]q?n(?:M\(\))*\Z")
_OLD_STYLE = re.compile(r"(?P<name>[nM])\(\)(?:[sque]*[tnM])+[q*]*[n(][n,*()]*;")
_PARENTHESISED = re.compile(r"[tnM*&A)]q?(?P<name>\()\)\(\)|[tn*]\(\)[;=]")
_VARIABLE = re.compile(r"(?:[tnM*&A),][qs]*|\A[t,])(?P<name>n|M(?![(n]))(?:M(?:\(\))?)*[=:,;{]")


@lru_cache(maxsize=1 << 16)
def parse_head(shape: str) -> Head:
    if len(shape) > MAX_HEAD:
        return Head(Form.NOTHING)
    if label := _LABEL.match(shape):
        return Head(Form.LABEL, first=label.end(), is_public="p" not in label[0])
    plain = PlainHead(shape)
    head = _classify(plain)
    head.may_go_on = not plain.is_complete
    declarator = min(head.qualifier + head.names, default=len(shape))
    leading = _LEADING_MACROS.match(shape, 0, declarator + (declarator == len(shape)))
    head.first = leading.end() if leading else 0
    head.macros = tuple(at for at in range(head.first) if shape[at] == "M")
    head.template_parameters = tuple(plain.template_parameters)
    head.is_typedef = "Y" in plain.shape
    return head


def _classify(plain: PlainHead) -> Head:
    for rule in (_namespace, _alias, _class, _enum, _typedef, _mention, _function, _variables):
        if head := rule(plain):
            return head
    return Head(Form.NOTHING)


def _namespace(plain: PlainHead) -> Head | None:
    if plain.shape.endswith('s"{'):
        return Head(Form.LINKAGE)
    if match := _NAMESPACE.search(plain.shape):
        is_inline = "sN" in plain.shape
        return Head(Form.NAMESPACE, plain.group(match, "names"), is_inline=is_inline)
    return None


def _alias(plain: PlainHead) -> Head | None:
    if match := _USING_NAMESPACE.search(plain.shape):
        return Head(Form.USING_NAMESPACE, targets=(plain.group(match, "target"),))
    if (match := _ALIAS_OF_NEW_CLASS.search(plain.shape)) and (head := _class(plain)):
        head.aliases = plain.group(match, "name")
        return head
    for pattern in _ALIASES:
        if match := pattern.search(plain.shape):
            target = plain.group(match, "target")
            return Head(Form.ALIAS, plain.group(match, "name"), targets=(target,))
    return Head(Form.NOTHING) if "U" in plain.shape else None


def _class(plain: PlainHead) -> Head | None:
    match = _CLASS.search(plain.shape)
    if not match or re.search(r"\(\)[q&]*-", plain.shape):
        return None
    start, end = match.span("names")
    qualified = re.compile(rf"{_QUALIFIER}(?<=/)[nM]").search(plain.shape, start, end)
    if qualified:
        names: Offsets = (plain.offsets[qualified.end() - 1],)
    else:
        words = re.compile(r"[nM](?!\()").finditer(plain.shape, start, end)
        names = tuple(plain.offsets[word.start()] for word in words)
        if match["names"].endswith(")") and (names or "Y" not in plain.shape):
            return None  # struct state *MAKE(void) {
    bases = re.compile(r"(?<=[:,])[Pps]*(?:(?P<base>" + _PATH + r")(?![(/]))?")
    found = bases.finditer(plain.shape, match.start("bases")) if match["bases"] else ()
    return Head(
        Form.CLASS,
        names,
        plain.group(qualified, "qualifier") if qualified else (),
        tuple(plain.group(base, "base") for base in found),
        is_public=match[0][0] == "u",
        is_specialisation=not plain.with_arguments.isdisjoint(names),
    )


def _enum(plain: PlainHead) -> Head | None:
    match = _ENUM.search(plain.shape)
    return Head(Form.ENUM, plain.group(match, "name"), targets=((),)) if match else None


def _typedef(plain: PlainHead) -> Head | None:
    if "Y" not in plain.shape:
        return None
    match = _TYPEDEF_TARGET.search(plain.shape)
    names = re.finditer(r"[nM](?=[,;])", plain.shape)
    target = plain.group(match, "target") if match else ()
    return Head(Form.ALIAS, tuple(plain.offsets[n.start()] for n in names), targets=(target,))


def _mention(plain: PlainHead) -> Head | None:
    is_friend_function = "F" in plain.shape and plain.shape.endswith(";")
    return Head(Form.MENTION) if is_friend_function or _MENTION.search(plain.shape) else None


def _function(plain: PlainHead) -> Head | None:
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
    return Head(
        Form.FUNCTION,
        tuple(plain.offsets[candidate.start()] for candidate in candidates),
        plain.group(owner, "qualifier"),
        parameters=plain.offsets[declarator.end() - 2],
        has_type=has_type or not is_plain_name,
        is_plain_name=is_plain_name,
        is_friend="F" in before,
        is_removed=tail.endswith(("=D;", "=X;")),
        is_specialisation=plain.is_explicit_specialisation,
    )


def _variables(plain: PlainHead) -> Head | None:
    names = []
    at = 0
    while match := _VARIABLE.search(plain.shape, at):
        names.append(plain.offsets[match.start("name")])
        at = plain.shape.find(",", match.end() - 1)
        if at < 0:
            break
    value = re.search(r"[={]", plain.shape)
    if not (names or value):
        return None
    return Head(Form.VARIABLES, tuple(names), value=plain.offsets[value.start()] if value else 0)
