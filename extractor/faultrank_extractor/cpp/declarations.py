"""Walk a batch's declarations, jumping over function bodies, and record what they declare."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from faultrank_extractor.arrays import Ints
from faultrank_extractor.cpp.alternatives import Alternatives
from faultrank_extractor.cpp.heads import Form, Head, count_parameters, parse_head
from faultrank_extractor.cpp.outline import Outline
from faultrank_extractor.cpp.preprocessor import Preprocessor
from faultrank_extractor.facts import Alias, ClassFacts, FileFacts, FunctionFacts, Scope
from faultrank_extractor.reading.structure import UnitList
from faultrank_extractor.reading.tokens import Tokens

_HEAD = re.compile(r"[^;{}$]*+.")
_LOCAL_DECLARATION = re.compile(rb"[cu](?<!e.)(?<!Y.)[nM]{1,2}f?(?:\{|:[^;{}()]{1,99}\{)|UN")
_AFTER_INITIALISER = ",{_>GA|"  # these follow braces that cannot be a body
_OLD_STYLE_BODY = re.compile(r"(?:[^;{}$]{1,99};){1,30}?\{")
_TYPEDEF_NAMES = re.compile(r"(?:a\(\)|M(?:\(\))?(?=[n*]))*([nM*,\[\]]*)")
_POINTER_DECLARATOR = re.compile(rb"\((?:[Ms]|[nM]/)*[*&]+q?([nM])(\()?")
_AFTER_CLASS_NAME = re.compile(r"(?i:sealed|abstract)|[A-Z0-9_]*(?:FINAL|SEALED)[A-Z0-9_]*")
UNKNOWN_BASE = "?"


@dataclass(slots=True)
class _Context:
    outline: Outline
    scope: int = 0
    path: str = ""  # the namespaces around, as written
    unit: int = 0
    owner: ClassFacts | None = None  # set in a class's own body
    is_public: bool = True


class Declarations:
    """Fills the batch's facts and units, and lists the tokens that have special roles."""

    def __init__(self, tokens: Tokens, partner: Ints, preprocessor: Preprocessor) -> None:
        self.units = UnitList()
        self.fields: list[int] = []
        self.methods: list[int] = []
        self.functions: list[int] = []  # for each: name, end of parameters, `{` and last token
        self.non_uses: list[int] = []  # for each stretch whose names use nothing: start, stop

        self._tokens, self._partner, self._partner_of = tokens, partner, partner.data
        self._local = [match.start() for match in _LOCAL_DECLARATION.finditer(tokens.shape)]
        self._local = [len(tokens), *reversed(self._local)]
        self._handlers: dict[Form, Callable[[Head, int, int, _Context], int]] = {
            Form.NOTHING: self._skip,
            Form.LABEL: self._label,
            Form.NAMESPACE: self._namespace,
            Form.LINKAGE: self._linkage,
            Form.CLASS: self._class,
            Form.ENUM: self._enum,
            Form.ALIAS: self._alias,
            Form.USING_NAMESPACE: self._using_namespace,
            Form.FUNCTION: self._function,
            Form.OLD_STYLE_FUNCTION: self._old_style_function,
            Form.PARENTHESISED: self._parenthesised,
            Form.VARIABLES: self._variables,
            Form.MENTION: self._mention,
        }
        outline = Outline(tokens, partner, 0, len(tokens) - 1)
        after = -1
        for facts, start, stop in tokens.batch.files():
            before = outline.shape.index("$", after + 1)
            after = outline.shape.index("$", before + 1)
            self._facts: FileFacts = facts
            self._alternatives = Alternatives(tokens, preprocessor, start, stop)
            facts.scopes.append(Scope(0, ""))
            self.units.begin_file(outline.token[before], outline.token[after])
            self._block(before + 1, after, _Context(outline))

    def _block(self, at: int, stop: int, context: _Context) -> None:
        shape, handlers, next_head = context.outline.shape, self._handlers, _HEAD.match
        while at < stop:
            end = next_head(shape, at).end()  # type: ignore[union-attr]  # a file ends in `$`
            head = parse_head(shape[at:end])
            if head.macros and not context.unit:
                self._macro_calls(head, at, context)
            at = handlers[head.form](head, at, end - 1, context)

    # Each handler gets the positions of the head's first and last tokens, and says where to go on.

    def _skip(self, head: Head, at: int, end: int, context: _Context) -> int:
        outline = context.outline
        return (outline.closer[end] if outline.shape[end] == "{" else end) + 1

    def _label(self, head: Head, at: int, end: int, context: _Context) -> int:
        context.is_public = head.is_public
        return at + head.first

    def _macro_calls(self, head: Head, at: int, context: _Context) -> None:
        """Only linking can tell whether these open or close a namespace."""
        outline = context.outline
        for offset in head.macros:
            call = outline.word(at + offset)
            if outline.shape[at + offset + 1] == "(":
                call += f"({outline.between(*outline.token[at + offset + 1 : at + offset + 3])})"
            context.scope = self._add_scope(Scope(context.scope, call, is_macro=True))

    def _add_scope(self, scope: Scope) -> int:
        self._facts.scopes.append(scope)
        return len(self._facts.scopes) - 1

    def _namespace(self, head: Head, at: int, end: int, context: _Context) -> int:
        outline = context.outline
        name = outline.path(at, head.names)
        scope = self._add_scope(Scope(context.scope, name, is_inline=head.is_inline))
        inner = _Context(outline, scope, f"{context.path}::{name}", context.unit)
        self._block(end + 1, outline.closer[end], inner)
        return outline.closer[end] + 1

    def _linkage(self, head: Head, at: int, end: int, context: _Context) -> int:
        return end + 1

    def _mention(self, head: Head, at: int, end: int, context: _Context) -> int:
        self.non_uses += context.outline.token[at], context.outline.token[end]
        return self._skip(head, at, end, context)

    def _alias(self, head: Head, at: int, end: int, context: _Context) -> int:
        target = context.outline.path(at, head.targets[0])
        for offset in head.names:
            self._add_alias(at + offset, target, context)
        return self._skip(head, at, end, context)

    def _add_alias(self, position: int, target: str, context: _Context) -> None:
        name = context.outline.word(position)
        if name != target:
            self._facts.aliases.append(Alias(context.unit, context.scope, name, target))

    def _using_namespace(self, head: Head, at: int, end: int, context: _Context) -> int:
        target = context.outline.path(at, head.targets[0])
        self._facts.aliases.append(Alias(0, context.scope, "*", target))
        return end + 1

    def _enum(self, head: Head, at: int, end: int, context: _Context) -> int:
        after = self._alias(head, at, end, context)
        self.non_uses += context.outline.token[at], context.outline.token[after - 1]
        if context.outline.shape[end] == ";":
            return after
        if head.is_typedef:
            return self._typedef_names(after, "", context)
        return self._declarators(after, context)

    def _variables(self, head: Head, at: int, end: int, context: _Context) -> int:
        if context.owner:
            token = context.outline.token
            self.fields += [token[at + offset] for offset in head.names]
        return self._skip(head, at, end, context)

    def _declarators(self, at: int, context: _Context) -> int:
        """The `a, b;` after a type's closing brace."""
        rest = _HEAD.match(context.outline.shape, at)
        if not rest or not rest[0].endswith(";"):
            return at
        head = parse_head("t" + rest[0])
        if head.form is Form.VARIABLES:
            self._variables(head, at - 1, rest.end() - 1, context)
        return rest.end() if head.form is Form.VARIABLES else at

    def _typedef_positions(self, at: int, outline: Outline) -> list[int]:
        names = _TYPEDEF_NAMES.match(outline.shape, at)
        positions = range(*names.span(1)) if names else ()
        return [position for position in positions if outline.shape[position] in "nM"]

    def _typedef_names(self, at: int, target: str, context: _Context) -> int:
        positions = self._typedef_positions(at, context.outline)
        for position in positions:
            self._add_alias(position, target, context)
        return positions[-1] + 1 if positions else at

    def _class(self, head: Head, at: int, end: int, context: _Context) -> int:
        outline = context.outline
        if head.targets:
            end = _body_from(outline, end)
        closer = outline.closer[end]
        names = [at + offset for offset in head.names]
        if len(names) > 1 and _is_initialiser(head, outline, end):
            return self._variables(replace(head, names=head.names[-1:]), at, end, context)
        while len(names) > 1 and _AFTER_CLASS_NAME.fullmatch(outline.word(names[-1])):
            names.pop()
        if head.is_typedef and not names:
            names = self._typedef_positions(closer + 1, outline)[:1]

        name = ""
        if names:
            name = outline.word(names[-1])
            name = f"{outline.path(at, head.qualifier)}::{name}" if head.qualifier else name
            self._named_class(head, at, end, names[-1], name, context)
        else:
            is_anonymous = outline.shape[closer + 1 : closer + 2] == ";"
            owner = context.owner if is_anonymous else None
            self._block(end + 1, closer, replace(context, owner=owner))
        if head.is_typedef:
            return self._typedef_names(closer + 1, name, context)
        return self._declarators(closer + 1, context)

    def _named_class(
        self, head: Head, at: int, end: int, name_at: int, name: str, context: _Context
    ) -> None:
        outline = context.outline
        token, closer = outline.token, outline.closer[end]
        place = context.path, context.unit, name
        name_end = token[end] if head.is_specialisation else token[name_at]
        if self._alternatives.repeats(place, token[name_at], name_end):
            return
        last = max(closer, name_at)
        last += outline.shape[last + 1 : last + 2] == ";"
        first = self._first_token(head, at, outline)
        unit = self.units.add(first, token[last], token[name_at], context.unit, True)
        bases = [outline.path(at, base) or UNKNOWN_BASE for base in head.targets]
        facts = ClassFacts(unit, name, context.scope, bases, [], [], head.is_specialisation)
        self._facts.classes.append(facts)
        if head.qualifier:
            self.non_uses += token[at + head.qualifier[0]], token[name_at]
        inner = _Context(outline, context.scope, context.path, unit, facts, head.is_public)
        for offset in head.template_parameters:
            self._add_alias(at + offset, "", inner)
        self._block(end + 1, closer, inner)

    def _first_token(self, head: Head, at: int, outline: Outline) -> int:
        """Where a definition begins: a macro just before it is its type or its export mark."""
        first = outline.token[at + head.first]
        if head.macros and head.macros[-1] == head.first - 1:
            return first - (outline.between(first - 1, first).count("\n") < 2)
        return first

    def _function(self, head: Head, at: int, end: int, context: _Context) -> int:
        outline = context.outline
        token = outline.token
        has_body = outline.shape[end] == "{"
        if not (has_body or context.owner or head.is_removed):
            return end + 1
        name_at, opening = at + head.names[0], at + head.parameters
        if head.is_plain_name:
            name = outline.word(name_at)
        else:
            name = self._tokens.spelling(token[name_at], token[opening])
        is_method = context.owner is not None and not head.is_friend
        if not (head.has_type or (head.qualifier and not is_method)):
            name_at, name, is_method = self._constructor_or_macro(head, at, context)
            opening = outline.shape.index("(", name_at)

        if head.is_removed:
            if head.qualifier:
                self._facts.defaulted.append(
                    (context.scope, outline.path(at, head.qualifier), name)
                )
            return end + 1
        declarator = _Declarator(token[name_at], token[opening], name, is_method)
        return self._declare(head, at, end, declarator, context)

    def _constructor_or_macro(
        self, head: Head, at: int, context: _Context
    ) -> tuple[int, str, bool]:
        """Name a function without a type, and say whether it is a method."""
        outline = context.outline
        class_name = context.owner.name.rpartition(":")[2] if context.owner else ""
        for offset in head.names:
            if outline.word(at + offset) == class_name:
                return at + offset, class_name, True
        name_at = at + head.names[-1]
        if outline.shape[name_at] == "M":
            first = outline.token[name_at]
            return name_at, self._tokens.spelling(first, self._partner_of[first + 1] + 1), False
        return name_at, outline.word(name_at), False

    def _old_style_function(self, head: Head, at: int, end: int, context: _Context) -> int:
        outline = context.outline
        body = _OLD_STYLE_BODY.match(outline.shape, at + head.parameters)
        if not body:
            return end + 1
        name_at = at + head.names[0]
        name, opening = outline.token[name_at], outline.token[at + head.parameters]
        declarator = _Declarator(name, opening, outline.word(name_at), False)
        return self._declare(head, at, body.end() - 1, declarator, context)

    def _parenthesised(self, head: Head, at: int, end: int, context: _Context) -> int:
        shape, outline = self._tokens.shape, context.outline
        opening = outline.token[outline.shape.index("(", at + head.parameters)]
        closing = self._partner_of[opening]
        pointer = _POINTER_DECLARATOR.match(shape, opening)
        if pointer and not pointer[2]:
            self.fields += [pointer.start(1)] if context.owner else []
        elif pointer or (shape[closing - 1] in b"nM" and shape[closing + 1] == ord("(")):
            name = pointer.start(1) if pointer else closing - 1
            is_method = context.owner is not None
            parameters = name + 1 if pointer else closing + 1
            declarator = _Declarator(name, parameters, self._tokens.word(name), is_method)
            return self._declare(head, at, end, declarator, context)
        return self._skip(head, at, end, context)

    def _declare(
        self, head: Head, at: int, end: int, declarator: "_Declarator", context: _Context
    ) -> int:
        outline, owner = context.outline, context.owner
        shape, token = outline.shape, outline.token
        name_token, opening, name, is_method = declarator
        last = end
        if shape[end] == "{":
            end = _body_from(outline, end)
            last = _end_of_handlers(outline, end) if shape[end] == "{" else end
        closing = self._partner_of[opening]
        qualifier = outline.path(at, head.qualifier) if head.qualifier and not owner else ""
        if self._alternatives.exist:
            start = token[at + head.qualifier[0]] if qualifier else name_token
            place = context.path, context.unit, shape[end] == "{" and not is_method
            if self._alternatives.repeats(place, start, closing + 1):
                return last + 1
        if is_method and owner:
            (owner.public_methods if context.is_public else owner.other_methods).append(name)
            self.methods.append(name_token)
        if shape[end] != "{":
            return last + 1

        first = self._first_token(head, at, outline)
        unit = self.units.add(first, token[last], name_token, context.unit, False)
        written = outline.between(opening, closing)
        is_void = closing - opening == 2 and written.strip() == "void"
        count = 0 if is_void else count_parameters(self._tokens.shape[opening + 1 : closing])
        self._facts.functions.append(
            FunctionFacts(
                unit, name, written, count, context.scope, qualifier, is_method,
                head.is_specialisation,
            )
        )  # fmt: skip
        self.functions += name_token, closing, token[end], token[last]
        if qualifier:
            self.non_uses += token[at + head.qualifier[0]], opening
        if self._local[-1] < token[last]:
            self._local_declarations(token[end], token[last], replace(context, unit=unit))
        return last + 1

    def _local_declarations(self, first: int, last: int, context: _Context) -> None:
        while self._local[-1] < last:
            keyword = self._local.pop()
            if keyword > first:
                is_class = self._tokens.shape[keyword] != ord("U")
                end = self._tokens.shape.find(b"{" if is_class else b";", keyword, last)
                first = max(self._partner_of[end] if is_class else end, keyword)
                outline = Outline(self._tokens, self._partner, keyword, min(first + 1, last))
                outline.shape += "$"
                self._block(0, 1, replace(context, outline=outline, owner=None))


class _Declarator(NamedTuple):
    name_token: int
    opening: int  # the token that opens its parameters
    name: str
    is_method: bool


def _body_from(outline: Outline, brace: int) -> int:
    """Step over the braces of initialisers and requirements, to a `{` that opens a body or a `;`."""
    shape = outline.shape
    while shape[brace] == "{":
        closer = outline.closer[brace]
        is_requirement = shape.endswith(("R", "RR()"), 0, brace)
        if shape[closer] == "$" or not (is_requirement or shape[closer + 1] in _AFTER_INITIALISER):
            break
        following = _HEAD.match(shape, closer + 1)
        if not following or following[0][-1] not in ("{;" if is_requirement else "{"):
            break
        brace = following.end() - 1
    return brace


def _end_of_handlers(outline: Outline, body: int) -> int:
    """A body's last token. In `void f() try {} catch (...) {}` the handlers belong to it."""
    last = outline.closer[body]
    while outline.shape.startswith("}h(){", last):
        last = outline.closer[last + 4]
    return last


def _is_initialiser(head: Head, outline: Outline, brace: int) -> bool:
    """`struct stat status{};` declares a variable, where `struct Export Status {};` is a class."""
    body = outline.shape[brace : outline.closer[brace]]
    is_bare = not (head.targets or head.template_parameters or ";" in body or ")" in body)
    return head.is_public and is_bare and outline.shape[brace - 2] == "n"
