"""Link C++ by what libclang found. Names in code that it did not see are looked up as usual."""

from collections import defaultdict
from collections.abc import Iterator

from faultrank_extractor.languages.clang.facts import ExactFacts
from faultrank_extractor.languages.clang.records import Target
from faultrank_extractor.languages.cpp.linker import CppLinker
from faultrank_extractor.languages.linker import LinkedClass
from faultrank_extractor.model.facts import Count, FunctionFacts


class ExactLinker(CppLinker):
    def link(self) -> None:
        self._exact = [
            (self.units.tops[file], facts)
            for file in self.files
            if isinstance(facts := self.units.files[file].facts, ExactFacts)
        ]
        self._owner_targets = {
            top + unit: owner for top, facts in self._exact for unit, owner in facts.owners
        }
        self._owners: dict[int, LinkedClass] = {}
        super().link()

        self._class_at = {unit: c for c in self.classes for unit in (c.unit, *c.parts)}
        self._defined: dict[tuple[str, str], list[LinkedClass]] = defaultdict(list)
        for linked in self.classes:
            path = self.units.files[self.units.file[linked.unit]].path
            self._defined[path, _last_word(linked.name)].append(linked)
        self._link_exact_bases()
        for unit, target in self._owner_targets.items():
            if owner := self._meant(unit, target):
                self._owners[unit] = owner
                owner.parts.append(unit)

    def resolved_uses(self) -> Iterator[tuple[int, LinkedClass]]:
        for top, facts in self._exact:
            for unit, target in facts.uses:
                if used := self._meant(top + unit, target):
                    yield top + unit, used

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        owner = self._owners.get(unit)
        in_owner = super().classes_named(owner.unit, name) if owner else []
        return in_owner or super().classes_named(unit, name)

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        owner = self._owners.get(unit) or self._owner_targets.get(unit)
        return f"{owner.name}::{function.name}" if owner else super().function_name(unit, function)

    def _link_exact_bases(self) -> None:
        for top, facts in self._exact:
            for unit in facts.exact_units:
                linked = self._class_at.get(top + unit)
                if linked and linked.unit == top + unit:
                    linked.bases, linked.has_outside_base = [], False
        for top, facts in self._exact:
            for unit, target in facts.bases:
                linked = self._class_at[top + unit]
                base = self._meant(top + unit, target) if target else None
                if not base:
                    linked.has_outside_base = True
                elif base is not linked and base not in linked.bases:
                    linked.bases.append(base)

    def _meant(self, unit: int, target: Target) -> LinkedClass | None:
        if not target.path:
            found = super().classes_named(unit, f"::{target.name}")
            return found[-1] if found and found[-1].name == target.name else None
        lines = self.units.counts[Count.LINE]
        candidates = self._defined.get((target.path, _last_word(target.name)), [])
        if len(candidates) == 1:
            return candidates[0]
        return min(candidates, key=lambda c: abs(lines[c.unit] - target.line), default=None)


def _last_word(name: str) -> str:
    return name.rpartition(":")[2]
