"""Read classes, enums and fields. See declarations.py for what a reader is."""

import re

from msgspec.structs import replace

from faultrank_extractor.languages.cpp.alternatives import Definition
from faultrank_extractor.languages.cpp.context import Context
from faultrank_extractor.languages.cpp.forms import Form, Head
from faultrank_extractor.languages.cpp.heads import parse_head
from faultrank_extractor.languages.cpp.outline import HEAD, Outline
from faultrank_extractor.model.facts import UNKNOWN_BASE, ClassFacts

_TYPEDEF_NAMES = re.compile(r"(?:a\(\)|M(?:\(\))?(?=[n*]))*([nM*,\[\]]*)")
_AFTER_CLASS_NAME = re.compile(r"(?i:sealed|abstract)|[A-Z0-9_]*(?:FINAL|SEALED)[A-Z0-9_]*")


def read_class(head: Head, at: int, end: int, context: Context) -> int:
    outline = context.outline
    if head.targets:
        end = outline.body_from(end)
    closer = outline.closer[end]
    names = [at + offset for offset in head.names or head.aliases]
    if len(names) > 1 and _is_initialiser(head, outline, end):
        return read_variables(replace(head, names=head.names[-1:]), at, end, context)
    while len(names) > 1 and _AFTER_CLASS_NAME.fullmatch(outline.word(names[-1])):
        names.pop()
    if head.is_typedef and not names:
        names = _typedef_names(closer + 1, outline)[:1]

    if names:
        name = _read_named_class(head, at, end, names[-1], context)
    else:
        name = ""
        is_anonymous = outline.shape.startswith(";", closer + 1)
        owner = context.owner if is_anonymous else None
        context.found.walk(end + 1, closer, context.inside(context.unit, owner))
    for offset in head.aliases:
        context.add_alias(at + offset, name)
    return _read_declarators(head, closer + 1, name, context)


def read_enum(head: Head, at: int, end: int, context: Context) -> int:
    outline = context.outline
    for offset in head.names:
        context.add_alias(at + offset, "")
    after = outline.after(end)
    context.found.non_uses += outline.token[at], outline.token[after - 1]
    return _read_declarators(head, after, "", context) if outline.shape[end] == "{" else after


def read_variables(head: Head, at: int, end: int, context: Context) -> int:
    outline, found = context.outline, context.found
    if context.owner:
        for offset in head.names:
            found.fields.append(outline.token[at + offset])
    after = outline.after(end)
    if head.value:
        found.values += outline.token[at + head.value], outline.token[after - 1]
    return after


def _read_named_class(head: Head, at: int, end: int, name_at: int, context: Context) -> str:
    outline, found = context.outline, context.found
    token, closer = outline.token, outline.closer[end]
    name = outline.word(name_at)
    if head.qualifier:
        name = f"{outline.path(at, head.qualifier)}::{name}"
        found.non_uses += token[at + head.qualifier[0]], token[name_at]
    name_end = token[end] if head.is_specialisation else token[name_at]
    last = max(closer, name_at)
    last += outline.shape.startswith(";", last + 1)
    first = context.first_token(head, at)
    if first in context.alternatives.outdone:
        context.skip_repeat(first, token[last])
        return name

    unit = found.units.add(first, token[last], token[name_at], context.unit, True)
    bases = [outline.path(at, base) or UNKNOWN_BASE for base in head.targets]
    facts = ClassFacts(unit, name, context.scope, bases, [], [], head.is_specialisation)
    context.facts.classes.append(facts)
    inner = context.inside(unit, facts, head.is_public)
    for offset in head.template_parameters:
        inner.add_alias(at + offset, "")
    members_before, bodies_before = found.members_and_bodies()
    found.walk(end + 1, closer, inner)
    if context.alternatives.branch_of(token[name_at]):
        members, bodies = found.members_and_bodies()
        definition = Definition(
            first, token[last], members - members_before, bodies - bodies_before
        )
        place = context.path, context.unit, name
        context.alternatives.add(place, token[name_at], name_end, definition)
    return name


def _read_declarators(head: Head, at: int, type_name: str, context: Context) -> int:
    """The `a, b;` after a type's closing brace."""
    if head.is_typedef:
        names = _typedef_names(at, context.outline)
        for name in names:
            context.add_alias(name, type_name)
        return names[-1] + 1 if names else at
    rest = HEAD.match(context.outline.shape, at)
    if rest and rest[0].endswith(";") and not _is_annotation(rest[0], at, context.outline):
        variables = parse_head("t" + rest[0])
        if variables.form is Form.VARIABLES:
            return read_variables(variables, at - 1, rest.end() - 1, context)
    return at


def _is_annotation(shape: str, at: int, outline: Outline) -> bool:
    """`} LIB_PACKED;` declares nothing."""
    return shape == "M;" and "_" in outline.word(at)


def _typedef_names(at: int, outline: Outline) -> list[int]:
    names = _TYPEDEF_NAMES.match(outline.shape, at)
    positions = range(*names.span(1)) if names else ()
    return [position for position in positions if outline.shape[position] in "nM"]


def _is_initialiser(head: Head, outline: Outline, brace: int) -> bool:
    """`struct stat status{};` declares a variable, where `struct Export Status {};` is a class."""
    if head.targets or head.template_parameters or not head.is_public:
        return False
    body = outline.shape[brace : outline.closer[brace]]
    return outline.shape[brace - 2] == "n" and ";" not in body and ")" not in body
