"""Put libclang's classes and functions in the place of those that the tokens suggested.

Those in inactive preprocessor branches stay, since libclang never saw them.
"""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from faultrank_extractor.languages.clang.positions import Positions
from faultrank_extractor.languages.clang.records import Definition
from faultrank_extractor.languages.cpp.context import Declarations
from faultrank_extractor.model.facts import ClassFacts, FileFacts, FunctionFacts, Scope


@dataclass
class Span:
    """A definition among the tokens."""

    first: int
    last: int
    name: int
    facts: ClassFacts | FunctionFacts
    signature: tuple[int, int] = (0, 0)  # the end of a function's parameters, and its `{`
    exact: Definition | None = None
    is_repeat: bool = False  # another branch's version counts instead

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
        self._inactive_methods = [at for at in declared.methods if positions.is_inactive[at]]

    def spans(self, definitions: list[Definition]) -> list[Span]:
        """In source order. They may still cross, where macros make several things at once."""
        guessed = self._guessed()
        by_brace = {
            (span.is_class, self._tokens.shape.rfind(b"}", 0, span.last + 1)): span
            for span in guessed
        }
        by_name = {(span.is_class, span.name): span for span in guessed}
        positions = self._positions
        firsts = positions.starting([definition.start for definition in definitions]).tolist()
        names = positions.starting([definition.name_at for definition in definitions]).tolist()
        bodies = positions.starting([definition.body_at for definition in definitions]).tolist()
        lasts = positions.ending([definition.end for definition in definitions]).tolist()
        ends = sorted(lasts)

        spans, added = [], set()
        for found, first, name, body, last in zip(
            definitions, firsts, names, bodies, lasts, strict=True
        ):
            # Each branch may have a closing brace of its own, of which tokens keep the first.
            known, key = (by_brace, last) if last else (by_name, name)
            span = known.pop((found.is_class, key), None)
            if span and bisect_left(ends, span.first) < bisect_left(ends, first):
                span.first = first  # the macros before it were definitions of their own
            if not span and name and (span := self._new(found, first, name, body, last)):
                added.add(span.word)
            if span:
                spans.append(self._corrected(span, found, name, body))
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
        is_inactive, repeats = self._positions.is_inactive, self._declared.repeats
        spans = [
            Span(first, stop - 1, first, ClassFacts(0, "", 0, []), is_repeat=True)
            for first, stop in zip(repeats[::2], repeats[1::2], strict=True)
            if is_inactive[first:stop].all()
        ]
        for span in guessed:
            if not span.exact and is_inactive[span.name]:
                span.is_repeat = span.word in added
                spans.append(span)
        return spans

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
        facts.public_parameters = written and tokens.without_strings(opening + 1, closing)
        return Span(first, last, name, facts, (closing, body))

    def _corrected(self, span: Span, found: Definition, name: int, body: int) -> Span:
        span.exact = found
        is_misnamed = name and name != span.name and not found.is_named_by_macro
        if isinstance(span.facts, ClassFacts):
            span.facts = self._class_facts(span, span.facts, found)
        elif is_misnamed and (again := self._new(found, span.first, name, body, span.last)):
            span.facts = replace(again.facts, unit=span.facts.unit)
            span.signature = again.signature
        if is_misnamed:
            span.first, span.name = min(span.first, name), name
        span.facts.scope = self._scope(found.namespaces)
        return span

    def _class_facts(self, span: Span, guessed: ClassFacts, found: Definition) -> ClassFacts:
        """libclang's methods, and those that only an inactive branch declares."""
        inside = [at for at in self._inactive_methods if span.first <= at <= span.last]
        inactive = set(map(self._tokens.word, inside))
        methods = found.public_methods + found.other_methods
        unseen = Counter(guessed.public_methods + guessed.other_methods) - Counter(methods)
        public, other = found.public_methods.copy(), found.other_methods.copy()
        for name in unseen.elements():
            if inactive.intersection(re.findall(r"^~|^\w+", name)):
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
