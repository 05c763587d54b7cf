"""Walk a batch's declarations, jumping over function bodies, and record what they declare.

Each form of declaration has a reader. It gets the head, the positions of the head's first and last
tokens, and the context; it returns the position at which to go on.
"""

import re
from collections.abc import Callable

from faultrank_extractor.languages.cpp import classes, functions
from faultrank_extractor.languages.cpp.alternatives import Alternatives
from faultrank_extractor.languages.cpp.annotations import is_annotation
from faultrank_extractor.languages.cpp.context import Context, Declarations
from faultrank_extractor.languages.cpp.forms import Form, Head
from faultrank_extractor.languages.cpp.heads import parse_head
from faultrank_extractor.languages.cpp.outline import HEAD, Outline
from faultrank_extractor.languages.cpp.preprocessor import Preprocessor
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import Alias, Scope
from faultrank_extractor.tokens.stream import Tokens

_MAX_BRACES_IN_HEAD = _MAX_ANNOTATIONS = 8
# `struct Name {` or `class Name : Base {`, but no `enum class`; or a `using namespace`.
_LOCAL_CLASS = re.compile(rb"[cu](?<!e.)[nM]{0,2}f?(?:\{|:[^;{}]{1,99}\{)|UN")


def find_declarations(tokens: Tokens, partner: Ints, preprocessor: Preprocessor) -> Declarations:
    """Fills in the batch's facts as well."""
    keywords = tokens.where("cuU").tolist()
    local = [at for at in keywords if _LOCAL_CLASS.match(tokens.shape, at)]
    found = Declarations(tokens, partner, _walk, [*local, len(tokens)])
    outline = Outline(tokens, partner, 0, len(tokens) - 1)
    after = -1
    for facts, start, stop in tokens.batch.files():
        before = outline.shape.index("$", after + 1)
        after = outline.shape.index("$", before + 1)
        alternatives = Alternatives(tokens, preprocessor, start, stop)
        _walk_file(before, after, Context(found, facts, alternatives, outline))
        # Which branch is the fullest shows only when all have been read.
        if alternatives.choose():
            found.forget_file(outline.token[before])
            facts.classes, facts.functions, facts.aliases, facts.defaulted = [], [], [], []
            _walk_file(before, after, Context(found, facts, alternatives, outline))
    return found


def _walk_file(before: int, after: int, context: Context) -> None:
    context.facts.scopes = [Scope(0, "")]
    context.found.units.begin_file(context.outline.token[before], context.outline.token[after])
    _walk(before + 1, after, context)


def _walk(at: int, stop: int, context: Context) -> None:
    shape = context.outline.shape
    while at < stop and (spelt := HEAD.match(shape, at)):
        head, end = parse_head(spelt[0]), spelt.end() - 1
        if head.may_go_on:
            head, end = _whole_head(spelt[0], end, context.outline)
        if head.earlier_call:
            head = _past_annotations(head, at, end, context)
        if head.macros and not context.unit:
            _note_macro_calls(head, at, context)
        at = _READERS[head.form](head, at, end, context)


def _whole_head(spelt: str, end: int, outline: Outline) -> tuple[Head, int]:
    """Read on past the braces in `enable_if_t<is_small<T>{}, int> size() {`."""
    for _ in range(_MAX_BRACES_IN_HEAD):
        if not (parse_head(spelt).may_go_on and (rest := outline.head_after_value(end))):
            break
        spelt = spelt[:-1] + "+" * (rest.start() - end) + rest[0]
        end = rest.end() - 1
    return parse_head(spelt), end


def _past_annotations(head: Head, at: int, end: int, context: Context) -> Head:
    """Read each annotation in lower case as the macro that it is, from the last one back."""
    outline, tokens = context.outline, context.found.tokens
    spelt = outline.shape[at : end + 1]
    for _ in range(_MAX_ANNOTATIONS):
        if not head.earlier_call:
            break
        name = head.names[0]
        if not is_annotation(at + name, at + head.earlier_call, outline, tokens):
            break
        spelt = f"{spelt[:name]}M{spelt[name + 1 :]}"
        head = parse_head(spelt)
    return head


def _note_macro_calls(head: Head, at: int, context: Context) -> None:
    """Only linking can tell whether these open or close a namespace."""
    outline = context.outline
    for offset in head.macros:
        call = outline.word(at + offset)
        if outline.shape[at + offset + 1] == "(":
            call += f"({outline.between(*outline.token[at + offset + 1 : at + offset + 3])})"
        context.enter_scope(call, is_macro=True)


def _skip(head: Head, at: int, end: int, context: Context) -> int:
    return context.outline.after(end)


def _label(head: Head, at: int, end: int, context: Context) -> int:
    context.is_public = head.is_public
    return at + head.first


def _namespace(head: Head, at: int, end: int, context: Context) -> int:
    outline = context.outline
    # Which word of `namespace LIB_EXPORT LIB_NAME` is the name, only linking can tell.
    words = (
        "::" * (outline.shape[name - 1] in "/s") + outline.word(name)
        for name in (at + offset for offset in head.names)
        if outline.shape[name + 1] != "(" or len(head.names) == 1
    )
    name = " ".join(words).replace(" ::", "::")
    inner = context.inside(context.unit, None)
    inner.enter_scope(name, is_inline=head.is_inline)
    inner.path += f"::{name}"
    _walk(end + 1, outline.closer[end], inner)
    return outline.after(end)


def _linkage(head: Head, at: int, end: int, context: Context) -> int:
    return end + 1


def _mention(head: Head, at: int, end: int, context: Context) -> int:
    context.found.non_uses += context.outline.token[at], context.outline.token[end]
    return context.outline.after(end)


def _alias(head: Head, at: int, end: int, context: Context) -> int:
    target = context.outline.path(at, head.targets[0])
    for offset in head.names:
        context.add_alias(at + offset, target)
    return context.outline.after(end)


def _using_namespace(head: Head, at: int, end: int, context: Context) -> int:
    target = context.outline.path(at, head.targets[0])
    context.facts.aliases.append(Alias(0, context.scope, "*", target))
    return end + 1


_READERS: dict[Form, Callable[[Head, int, int, Context], int]] = {
    Form.NOTHING: _skip,
    Form.LABEL: _label,
    Form.NAMESPACE: _namespace,
    Form.LINKAGE: _linkage,
    Form.MENTION: _mention,
    Form.ALIAS: _alias,
    Form.USING_NAMESPACE: _using_namespace,
    Form.CLASS: classes.read_class,
    Form.ENUM: classes.read_enum,
    Form.VARIABLES: classes.read_variables,
    Form.FUNCTION: functions.read_function,
    Form.OLD_STYLE_FUNCTION: functions.read_old_style_function,
    Form.PARENTHESISED: functions.read_parenthesised,
}
