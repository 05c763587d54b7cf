"""Read functions and methods. See declarations.py for what a reader is."""

import re
from functools import lru_cache

from faultrank_extractor.languages.cpp.alternatives import Definition
from faultrank_extractor.languages.cpp.context import Context
from faultrank_extractor.languages.cpp.forms import Head
from faultrank_extractor.languages.cpp.outline import Outline
from faultrank_extractor.model.facts import FunctionFacts

_OLD_STYLE_BODY = re.compile(r"(?:[^;{}$]{1,99};){1,30}?\{")
_POINTER_DECLARATOR = re.compile(rb"\((?:[Ms]|[nM]/)*[*&]+q?([nM])(\()?")
_REMOVING = re.compile(r"_(?:DEFAULT(?:ED)?|DELETED?)(?:_FUNCTION)?\Z")
_MAX_DECLARATORS = 8  # tokens between a local class and its `;`
_DEPTH_CHANGES = dict(zip(b"([{<)]}>G,", (1, 1, 1, 1, -1, -1, -1, -1, -2, 0), strict=True))
_BRACKETS_AND_COMMAS = re.compile(rb"[][(){}<>G,](?<![^nMK]<)")  # a `<` only after a name

# The token of its name, the token that opens its parameters, its name, and whether it is a method.
Declarator = tuple[int, int, str, bool]


def read_function(head: Head, at: int, end: int, context: Context) -> int:
    outline = context.outline
    if outline.shape[end] != "{" and not (context.owner or head.is_removed):
        return end + 1
    is_method = context.owner is not None and not head.is_friend
    if head.has_type or (head.qualifier and not is_method):
        name_token, opening = outline.token[at + head.names[0]], outline.token[at + head.parameters]
        if head.is_plain_name:
            name = outline.word(at + head.names[0])
        else:
            name = context.found.tokens.spelling(name_token, opening)
            name = name.partition("<")[0] if name[0] == "~" else name
        declarator = name_token, opening, name, is_method
    else:
        declarator = _constructor_or_macro(head, at, context)

    if not (head.is_removed or _is_removed_by_macro(outline, end)):
        return _declare(head, at, end, declarator, context)
    if head.qualifier:
        qualifier = outline.path(at, head.qualifier)
        context.facts.defaulted.append((context.scope, qualifier, declarator[2]))
    return end + 1


def _is_removed_by_macro(outline: Outline, end: int) -> bool:
    """Code that also builds as C++98 writes `~Queue() LIB_DEFAULT;`."""
    return outline.shape.startswith("M;", end - 1) and bool(_REMOVING.search(outline.word(end - 1)))


def _constructor_or_macro(head: Head, at: int, context: Context) -> Declarator:
    """A function without a type. A macro with a body is named by the whole call."""
    outline = context.outline
    class_name = context.owner.name.rpartition(":")[2] if context.owner else ""
    for offset in head.names:
        name_at = at + offset
        if (name := outline.word(name_at)) == class_name:
            break
    opening = outline.shape.index("(", name_at)
    if name != class_name and outline.shape[name_at] == "M":
        name = context.found.tokens.spelling(outline.token[name_at], outline.token[opening + 1] + 1)
    return outline.token[name_at], outline.token[opening], name, name == class_name


def read_old_style_function(head: Head, at: int, end: int, context: Context) -> int:
    outline = context.outline
    name_at, opening = at + head.names[0], at + head.parameters
    body = _OLD_STYLE_BODY.match(outline.shape, opening)
    if not body:  # a macro call without a semicolon, and then a declaration
        return opening + 2
    declarator = outline.token[name_at], outline.token[opening], outline.word(name_at), False
    return _declare(head, at, body.end() - 1, declarator, context)


def read_parenthesised(head: Head, at: int, end: int, context: Context) -> int:
    """`void (*run)(int);` is a field; `T (max)()` and `void (*find(int))(int)` are functions,
    as is COM's `STDMETHOD(Release)()`."""
    tokens, outline = context.found.tokens, context.outline
    position = outline.shape.index("(", at + head.parameters)
    opening, closing = outline.token[position : position + 2]
    pointer = _POINTER_DECLARATOR.match(tokens.shape, opening)
    if pointer and not pointer[2]:
        context.found.fields += [pointer.start(1)] if context.owner else []
    elif pointer or (tokens.shape[closing - 1] in b"nM" and tokens.shape[closing + 1] == ord("(")):
        name = pointer.start(1) if pointer else closing - 1
        parameters = name + 1 if pointer else closing + 1
        declarator = name, parameters, tokens.word(name), context.owner is not None
        return _declare(head, at, end, declarator, context)
    return outline.after(end)


def _declare(head: Head, at: int, end: int, declarator: Declarator, context: Context) -> int:
    outline, owner, found = context.outline, context.owner, context.found
    name_token, opening, name, is_method = declarator
    last = end
    if outline.shape[end] == "{":
        end = outline.body_from(end)
        last = outline.after_handlers(end) - 1
    has_body = outline.shape[end] == "{"
    is_qualified = head.qualifier and not owner
    name_start = outline.token[at + head.qualifier[0]] if is_qualified else name_token
    closing = found.partner.item(opening)
    if context.alternatives.exist and context.alternatives.branch_of(name_start):
        first = context.first_token(head, at)
        if first in context.alternatives.outdone:
            context.skip_repeat(first, outline.token[last])
            return last + 1
        place = context.path, context.unit, has_body and not is_method
        definition = Definition(first, outline.token[last], members=1, bodies=has_body)
        context.alternatives.add(place, name_start, closing + 1, definition)
    if is_method and owner:
        (owner.public_methods if context.is_public else owner.other_methods).append(name)
        found.methods.append(name_token)
    if not has_body:
        return last + 1

    brace, last_token = outline.token[end], outline.token[last]
    unit = found.units.add(
        context.first_token(head, at), last_token, name_token, context.unit, False
    )
    written = outline.between(opening, closing)
    is_void = closing - opening == 2 and written.strip() == "void"
    count = 0 if is_void else _count_parameters(found.tokens.shape[opening + 1 : closing])
    facts = FunctionFacts(unit, name, written, count, context.scope)
    facts.is_method, facts.is_specialisation = is_method, head.is_specialisation
    if '"' in written or "'" in written:
        facts.public_parameters = found.tokens.without_strings(opening + 1, closing)
    context.facts.functions.append(facts)
    found.functions += name_token, closing, brace, last_token
    if is_qualified:
        facts.qualifier = outline.path(at, head.qualifier)
        found.non_uses += name_start, opening
    if found.local[found.next_local] < last_token:
        _read_local_declarations(brace, last_token, context.inside(unit, None))
    return last + 1


def _read_local_declarations(first: int, last: int, context: Context) -> None:
    found = context.found
    while (keyword := found.local[found.next_local]) < last:
        found.next_local += 1
        if keyword > first:
            is_class = found.tokens.shape[keyword] != ord("U")
            end = found.tokens.shape.find(b"{" if is_class else b";", keyword, last)
            first = max(found.partner.item(end) if is_class else end, keyword)
            start = keyword - (found.tokens.shape[keyword - 1] == ord("Y"))
            stop = max(found.tokens.shape.find(b";", first, first + _MAX_DECLARATORS), first)
            context.outline = Outline(found.tokens, found.partner, start, min(stop, last))
            found.walk(0, 1, context)


@lru_cache(maxsize=1 << 14)
def _count_parameters(shape: bytes) -> int:
    depth = commas = 0
    for (kind,) in _BRACKETS_AND_COMMAS.findall(shape):
        depth = max(depth + _DEPTH_CHANGES[kind], 0)
        commas += kind == ord(",") and depth == 0
    return commas + bool(shape)
