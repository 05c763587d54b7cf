"""Lay libclang's report over a file's tokens, so that the shared code measures the result."""

from collections.abc import Iterator

from msgspec.structs import replace

from faultrank_extractor.languages.clang.definitions import Merger, Span
from faultrank_extractor.languages.clang.facts import ENGINE, ExactFacts
from faultrank_extractor.languages.clang.positions import Positions
from faultrank_extractor.languages.clang.records import Definition, FileReport
from faultrank_extractor.languages.clang.roles import exact_roles
from faultrank_extractor.languages.cpp import front_end
from faultrank_extractor.languages.cpp.context import Declarations
from faultrank_extractor.model.facts import ClassFacts, FunctionFacts
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.front_end import FrontEnd
from faultrank_extractor.tokens.structure import Structure, UnitList


def exact_facts(report: FileReport) -> ExactFacts:
    """Facts without counts mean that the file is past a limit of the token front end."""
    overlay = _Overlay(report)
    (found,) = FrontEnd(front_end.decode, overlay.find_structure).read([report.source])
    overlay.facts.problem = found.problem
    return overlay.facts


class _Overlay:
    """A front end for one file."""

    def __init__(self, report: FileReport) -> None:
        self.facts = ExactFacts(engine=ENGINE, exact_units=[], owners=[], bases=[], uses=[])
        self._report = report

    def find_structure(self, batch: Batch) -> Structure:
        batch.facts[0] = self.facts
        structure = front_end.find_structure(batch, self._revise)
        first, last = structure.references
        unresolved = self._positions.is_inactive[first]
        return replace(
            structure,
            roles=exact_roles(structure.roles, structure.tokens, self._positions, self._report),
            references=(first[unresolved], last[unresolved]),
        )

    def _revise(self, declared: Declarations) -> None:
        facts = self.facts
        self._positions = Positions(self._report, declared.tokens)
        spans = Merger(facts, declared, self._positions).spans(self._report.definitions)
        declared.units, declared.functions, declared.repeats = UnitList(), [], []
        declared.units.begin_file(0, len(declared.tokens) - 1)
        facts.classes, facts.functions = [], []

        renumbered = {0: 0}
        for span, outer in _nest(spans):
            guessed_unit = span.facts.unit
            self._add(span, outer, declared)
            if not span.is_repeat:
                renumbered.setdefault(guessed_unit, span.facts.unit)
        facts.aliases = [alias for alias in facts.aliases if alias.unit in renumbered]
        for alias in facts.aliases:
            alias.unit = renumbered[alias.unit]

    def _add(self, span: Span, outer: Span | None, declared: Declarations) -> None:
        parent = outer.facts.unit if outer else 0
        if span.is_repeat:
            declared.skip_repeat(span.first, span.last, parent)
            return
        unit = declared.units.add(span.first, span.last, span.name, parent, span.is_class)
        span.facts.unit = unit
        if isinstance(span.facts, ClassFacts):
            self._add_class(span.facts, span.exact, outer)
        else:
            self._add_function(span.facts, span.exact, outer)
            declared.functions += span.name, *span.signature, span.last
        if span.exact:
            self.facts.exact_units.append(unit)
            self.facts.uses += [(unit, target) for target in sorted(span.exact.uses)]

    def _add_class(self, facts: ClassFacts, exact: Definition | None, outer: Span | None) -> None:
        self.facts.classes.append(facts)
        if exact:
            self.facts.bases += [(facts.unit, base) for base in exact.bases]
            if exact.qualifier and not outer:
                facts.name = f"{exact.qualifier}::{facts.name}"

    def _add_function(
        self, facts: FunctionFacts, exact: Definition | None, outer: Span | None
    ) -> None:
        self.facts.functions.append(facts)
        is_in_class = bool(outer and outer.is_class)
        if not exact:
            facts.is_method &= is_in_class
            return
        facts.is_method, facts.qualifier = is_in_class and bool(exact.owner), ""
        if exact.owner and not is_in_class:
            if facts.is_specialisation:  # the linker counts it as one more method
                facts.qualifier = f"::{exact.owner.name}"
            else:
                self.facts.owners.append((facts.unit, exact.owner))


def _nest(spans: list[Span]) -> Iterator[tuple[Span, Span | None]]:
    """Each span with the one around it. Of two that a macro made of the same tokens, one stays."""
    around: list[Span] = []
    for span in spans:
        while around and _ends_before(around[-1], span, len(around)):
            around.pop()
        outer = around[-1] if around else None
        if not outer or not (
            outer.is_repeat or span.last > outer.last or span.first == outer.first
        ):
            around.append(span)
            yield span, outer


def _ends_before(earlier: Span, span: Span, depth: int) -> bool:
    """Classes that one macro call makes at the top level stand side by side on the same tokens."""
    is_twin = (earlier.first, earlier.last) == (span.first, span.last)
    are_top_classes = depth == 1 and earlier.is_class and span.is_class
    return earlier.last < span.first or (is_twin and are_top_classes)
