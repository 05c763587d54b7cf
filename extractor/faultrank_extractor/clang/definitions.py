"""Put libclang's classes and functions in the place of those that the tokens suggested.

Those in inactive preprocessor branches stay, since libclang never saw them.
"""

import re
from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from faultrank_extractor.clang.positions import Positions
from faultrank_extractor.clang.records import Definition
from faultrank_extractor.cpp.context import Declarations
from faultrank_extractor.facts import ClassFacts, FileFacts, FunctionFacts, Scope


@dataclass
class Span:
    """A definition among the tokens."""

    first: int
    last: int
    name: int
    facts: ClassFacts | FunctionFacts
    signature: tuple[int, int] = (0, 0)  # the end of a function's parameters, and its `{`
    exact: Definition | None = None

    @property
    def is_class(self) -> bool:
        return isinstance(self.facts, ClassFacts)

    @property
    def word(self) -> tuple[bool, str]:
        return self.is_class, self.facts.name.rpartition(":")[2]


class Merger:
    def __init__(self, facts: FileFacts, declared: Declarations, positions: Positions) -> None:
        self._facts, self._declared, self._positions = facts, declared, positions
        self._tokens = declared.tokens
        self._scopes: dict[tuple[int, str, bool], int] = {}
        self._inactive_methods = {
            self._tokens.word(token) for token in declared.methods if positions.is_inactive[token]
        }

    def spans(self, definitions: list[Definition]) -> list[Span]:
        """In source order. They may still cross, where macros make several things at once."""
        guessed = self._guessed()
        by_brace = {
            (span.is_class, self._tokens.shape.rfind(b"}", 0, span.last + 1)): span
            for span in guessed
        }
        positions, spans, added = self._positions, [], set()
        for definition, first, name, body, last in zip(
            definitions,
            positions.starting([definition.start for definition in definitions]).tolist(),
            positions.starting([definition.name_at for definition in definitions]).tolist(),
            positions.starting([definition.body_at for definition in definitions]).tolist(),
            positions.ending([definition.end for definition in definitions]).tolist(),
            strict=True,
        ):
            span = by_brace.pop((definition.is_class, last), None)
            if not span and name and (span := self._new(definition, first, name, body, last)):
                added.add(span.word)
            if span:
                spans.append(self._corrected(span, definition, name, body))
        spans += self._inactive(guessed, added)
        return sorted(spans, key=lambda span: (span.first, -span.last))

    def _guessed(self) -> list[Span]:
        units = self._declared.units.finish()
        first, last, name = units.first.tolist(), units.last.tolist(), units.name.tolist()
        spans = [Span(first[c.unit], last[c.unit], name[c.unit], c) for c in self._facts.classes]
        signatures = zip(
            self._declared.functions[1::4], self._declared.functions[2::4], strict=True
        )
        for function, signature in zip(self._facts.functions, signatures, strict=True):
            unit = function.unit
            spans.append(Span(first[unit], last[unit], name[unit], function, signature))
        return sorted(spans, key=lambda span: span.facts.unit)

    def _inactive(self, guessed: list[Span], added: set[tuple[bool, str]]) -> list[Span]:
        """Of two branches with one definition, tokens kept the first. The active one wins."""
        kept, replaced_until = [], 0
        for span in guessed:
            if not span.exact and self._positions.is_inactive[span.name]:
                if span.word in added:
                    replaced_until = max(span.last, replaced_until)
                elif span.first > replaced_until:
                    kept.append(span)
        return kept

    def _new(self, found: Definition, first: int, name: int, body: int, last: int) -> Span | None:
        """A definition that the tokens hid, as those do that macros make."""
        tokens, partner = self._tokens, self._declared.partner
        first, last = first or name, max(last, name)
        if found.is_class:
            last += tokens.shape.startswith(b";", last + 1)
            return Span(first, last, name, ClassFacts(0, found.name, 0, []))
        if not name < body < last:
            return None
        opening = tokens.shape.find(b"(", name + 2 * (found.name == "operator()") + 1, body)
        closing = min(partner.item(opening), body) if opening > 0 else name
        written = tokens.spelling(opening + 1, closing) if opening > 0 else ""
        facts = FunctionFacts(0, found.name, written, found.parameter_count)
        return Span(first, last, name, facts, (closing, body))

    def _corrected(self, span: Span, found: Definition, name: int, body: int) -> Span:
        span.exact = found
        is_misnamed = name and name != span.name and not found.is_named_by_macro
        if isinstance(span.facts, ClassFacts):
            span.facts = self._class_facts(span.facts, found)
        elif is_misnamed and (again := self._new(found, span.first, name, body, span.last)):
            span.facts = replace(again.facts, unit=span.facts.unit)
            span.signature = again.signature
        if is_misnamed:
            span.first, span.name = min(span.first, name), name
        span.facts.scope = self._scope(found.namespaces)
        return span

    def _class_facts(self, guessed: ClassFacts, found: Definition) -> ClassFacts:
        methods = found.public_methods + found.other_methods
        unseen = Counter(guessed.public_methods + guessed.other_methods) - Counter(methods)
        public, other = found.public_methods.copy(), found.other_methods.copy()
        for name in unseen.elements():
            if self._inactive_methods.intersection(re.findall(r"^~|^\w+", name)):
                (public if name in guessed.public_methods else other).append(name)
        return replace(
            guessed,
            name=found.name,
            bases=[f"::{base.name}" for base in found.bases if base],
            public_methods=public,
            other_methods=other,
            is_specialisation=found.is_specialisation,
        )

    def _scope(self, namespaces: list[tuple[str, bool]]) -> int:
        scope = 0
        for name, is_inline in namespaces:
            key = scope, name, is_inline
            if key not in self._scopes:
                self._scopes[key] = len(self._facts.scopes)
                self._facts.scopes.append(Scope(scope, name, is_inline=is_inline))
            scope = self._scopes[key]
        return scope
