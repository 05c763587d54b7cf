"""Where Python's statements end, and what their names do."""

import re
from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.scanner import Scan
from faultrank_extractor.languages.python.targets import Targets
from faultrank_extractor.tokens.brackets import pair_brackets
from faultrank_extractor.tokens.outliner import Access, Effect, Names, Outliner
from faultrank_extractor.tokens.stream import NAMES
from faultrank_extractor.tokens.structure import Structure


class PythonOutliner(Outliner):
    def __init__(self, structure: Structure) -> None:
        tokens, units = structure.tokens, structure.units
        partner = pair_brackets(tokens, braces_are_blocks=False)[1]
        super().__init__(structure, partner)
        layout = Layout(tokens, partner, Scan(tokens.batch))
        self._starts: list[int] = [*layout.statements.tolist(), len(tokens) - 1]
        self._bracketed = layout.bracketed
        names = np.flatnonzero(tokens.are(NAMES) & ~np.roll(tokens.are("."), 1))
        self._names = set(names.tolist())
        self._targets = set(names[Targets(tokens, partner, layout).are(names, names)].tolist())
        for group in re.finditer(rb"A\([nM,]*\)", self.shape):  # with pair() as (a, b)
            self._targets.update(range(*group.span()))
        self._unit_at = {first: unit for unit, first in enumerate(units.first.tolist()) if unit}

    def binds(self, effect: Effect) -> Names:
        return effect.writes

    def body_of(self, unit: int) -> tuple[int, int]:
        units = self.structure.units
        return self._next_start(units.name.item(unit)), units.last.item(unit)

    def end_of(self, first: int, limit: int) -> int:
        if (unit := self._defined_at(first)) is not None:
            return self.body_of(unit)[1]
        return min(self._next_start(first) - 1, limit)

    def inner_functions(self, first: int, last: int) -> Iterable[tuple[int, int, int]]:
        if (unit := self._defined_at(first)) and not self.structure.units.is_class[unit]:
            yield self.structure.units.name.item(unit) + 1, *self.body_of(unit)

    def receiver(self, unit: int) -> Names:
        units = self.structure.units
        first = self.tokens.word(self.shape.find(b"(", units.name[unit]) + 1)
        return frozenset({first} & {"self", "cls"} if units.is_class[units.parent[unit]] else ())

    def parameters(self, first: int, last: int) -> Names:
        at, found = max(self.shape.find(b"(", first, last), first) + 1, set()
        while at < last and self.shape[at] != ord(")"):
            if at in self._names and self.shape[at - 1] in b"(,*T":
                found.add(self.tokens.word(at))
            at = max(at, self.partner[at]) + 1
        return frozenset(found)

    def accesses(self, first: int, last: int) -> Iterable[tuple[int, Access]]:
        shape, private = self.shape, self._private(first, last)
        for at in range(first, last + 1):
            is_keyword = (
                self._bracketed[at] and shape[at + 1] == ord("=") and shape[at - 1] in b"(,"
            )
            if at not in self._names or is_keyword or at in private:
                continue
            if at in self._targets:
                yield at, Access.WRITE | Access.READ if shape[at + 1] == ord("%") else Access.WRITE
            elif shape[first] in b"IF":
                if b"I" in shape[first:at] and shape[at + 1] != ord("A"):
                    yield at, Access.WRITE
            else:
                is_bound = shape[at - 1] in b"cd" or shape[at + 1] == ord("W")
                yield at, Access.WRITE if is_bound else Access.READ

    def _private(self, first: int, last: int) -> set[int]:
        """The names that mean a variable of a comprehension or a lambda."""
        shape, word, private = self.shape, self.tokens.word, set[int]()
        openers: list[int] = []
        for at in range(first, last + 1):
            if shape[at] in b"([{":
                openers.append(at)
            elif shape[at] in b")]}":
                del openers[-1:]
            elif shape[at] == ord("L") or (shape[at] == ord("f") and openers):
                is_lambda = shape[at] == ord("L")
                stop = shape.find(b":" if is_lambda else b"N", at, last + 1)
                own = {word(name) for name in range(at, stop) if shape[name - 1] != ord("=")}
                end = self.partner[openers[-1]] if openers else last
                scope = range(at if is_lambda else openers[-1], end + 1)
                private.update(name for name in scope if word(name) in own)
        return private

    def _next_start(self, token: int) -> int:
        return self._starts[bisect_right(self._starts, token)]

    def _defined_at(self, first: int) -> int | None:
        while self.shape[first] == ord("@") and first not in self._unit_at:
            first = self._next_start(first)
        return self._unit_at.get(first)


OUTLINER = PythonOutliner
