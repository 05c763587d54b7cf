"""Tell what a declaration declares from the shape of its head.

A head is the tokens up to the first `;` or `{`, less whatever stands in parentheses, spelt in the
characters of syntax.py: `virtual int size(Unit unit) const;` is `stn()q;`. A large project has
few distinct heads, so each is parsed once.
"""

import re
from functools import lru_cache

from faultrank_extractor.languages.cpp.forms import MACRO_CALL, QUALIFIER, Form, Head
from faultrank_extractor.languages.cpp.function_heads import function
from faultrank_extractor.languages.cpp.plain_head import Offsets, PlainHead

MAX_HEAD = 5000  # longer ones are data or macro tables

# Calls such as `Q_OBJECT` end in no semicolon, so they run into the next declaration's head.
_LEADING_MACROS = re.compile(rf"(?:{MACRO_CALL}(?![(*&A/<:])|n\(\)(?=[MTcuNUYsex]))*")
# `public:`, `public slots:` or `signals:`, but not a bit field's `flag : 1`.
_LABEL = re.compile(rf"[^:]*?[Pp][nM]?:|(?:{MACRO_CALL})*[nM]:(?!0|[nM];)")
_PATH = r"/?(?:[nM]/T?)*[nM]"

_NAMESPACE = re.compile(r"N(?P<names>(?:[nM](?:\(\))?|/s?)*)\{")
_USING_NAMESPACE = re.compile(rf"UN(?P<target>{_PATH});")
_ALIASES = (
    re.compile(rf"[UN](?P<name>[nM])M?=[squc]*(?P<target>{_PATH}(?=[q*&]*;))?"),
    re.compile(r"Us?(?P<target>/?(?:[nM]/)+(?P<name>[nM]));"),
)
_ALIAS_OF_NEW_CLASS = re.compile(r"U(?P<name>[nM])=[cu]")
_TYPEDEF_TARGET = re.compile(rf"Y[sqcu]*(?P<target>{_PATH})[q*&]*[nM][,;]")
_CLASS = re.compile(
    rf"(?<!e)[cu](?P<names>(?:n|{MACRO_CALL}|n\(\)(?=[nM])|/)*?)f?(?::(?P<bases>[^=]*))?\{{"
)
_ENUM = re.compile(r"e[cu]?(?:M(?=[nM]))?(?P<name>[nM])?(?::[tnM/]*)?[{;]")
_MENTION = re.compile(r"F[^()]*;|^T*[cu]M?[nM];")

_VARIABLE = re.compile(r"(?:[tnM*&A),][qs]*|\A[t,])(?P<name>n|M(?![(n]))(?:M(?:\(\))?)*[=:,;{]")


@lru_cache(maxsize=1 << 16)
def parse_head(shape: str) -> Head:
    if len(shape) > MAX_HEAD:
        return Head(Form.NOTHING)
    if label := _LABEL.match(shape):
        return Head(Form.LABEL, first=label.end(), is_public="p" not in label[0])
    plain = PlainHead(shape)
    head = Head(Form.LINKAGE) if shape.endswith(('s"{', "x{")) else _classify(plain)
    head.may_go_on = not plain.is_complete
    declarator = min(head.qualifier + head.names, default=len(shape))
    leading = _LEADING_MACROS.match(shape, 0, declarator + (declarator == len(shape)))
    head.first = leading.end() if leading else 0
    head.macros = tuple(at for at in range(head.first) if shape[at] == "M")
    head.template_parameters = tuple(plain.template_parameters)
    head.is_typedef = "Y" in plain.shape
    return head


def _classify(plain: PlainHead) -> Head:
    for rule in (_namespace, _alias, _class, _enum, _typedef, _mention, function, _variables):
        if head := rule(plain):
            return head
    return Head(Form.NOTHING)


def _namespace(plain: PlainHead) -> Head | None:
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
    qualified = re.compile(rf"{QUALIFIER}(?<=/)[nM]").search(plain.shape, start, end)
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
