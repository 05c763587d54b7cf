"""Where the walk over declarations is, and what it has found so far."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from msgspec import Struct, field

from faultrank_extractor.languages.cpp.alternatives import Alternatives
from faultrank_extractor.languages.cpp.forms import Head
from faultrank_extractor.languages.cpp.outline import Outline
from faultrank_extractor.model.arrays import Ints, ints
from faultrank_extractor.model.facts import Alias, ClassFacts, FileFacts, Scope
from faultrank_extractor.tokens.stream import Tokens
from faultrank_extractor.tokens.structure import UnitList


class Declarations(Struct):
    """A batch's units, and the tokens that have special roles."""

    tokens: Tokens
    partner: Ints
    walk: Callable[[int, int, "Context"], None]  # reads the declarations between two positions
    # The tokens that begin a declaration worth reading inside a function, and an end mark.
    local: list[int]
    next_local: int = 0
    units: UnitList = field(default_factory=UnitList)
    fields: list[int] = []
    methods: list[int] = []
    # For each function: its name, the end of its parameters, its `{` and its last token.
    functions: list[int] = []
    # For each stretch whose names use no class: its start and its stop.
    non_uses: list[int] = []
    # Likewise for the values of variables outside functions.
    values: list[int] = []
    # Likewise for the definitions that another preprocessor branch gives more fully.
    repeats: list[int] = []

    def members_and_bodies(self) -> tuple[int, int]:
        return len(self.fields) + len(self.methods), len(self.functions) // 4

    def forget_file(self, edge_before: int) -> None:
        """Take back all that was found in the last file, so that it can be walked again."""
        self.units.drop_file()
        self.next_local = bisect_left(self.local, edge_before)
        for tokens in self.fields, self.methods, self.functions, self.non_uses, self.values:
            while tokens and tokens[-1] > edge_before:
                tokens.pop()

    def skip_repeat(self, first: int, last: int, parent: int) -> None:
        """Leave a definition's tokens uncounted. Only its file keeps its lines."""
        self.repeats += first, last + 1
        self.non_uses += first, last + 1
        if parent:
            self.units.add(first, last, first, parent, True)


def sorted_pairs(flat: list[int]) -> tuple[Ints, Ints]:
    pairs = ints(flat).reshape(-1, 2)
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    return pairs[:, 0], pairs[:, 1]


class Context(Struct):
    found: Declarations
    facts: FileFacts
    alternatives: Alternatives
    outline: Outline
    scope: int = 0
    path: str = ""  # the namespaces around, as written
    unit: int = 0
    owner: ClassFacts | None = None  # set in a class's own body
    is_public: bool = True

    def inside(self, unit: int, owner: ClassFacts | None, is_public: bool = True) -> "Context":
        shared = self.found, self.facts, self.alternatives, self.outline, self.scope, self.path
        return Context(*shared, unit, owner, is_public)

    def enter_scope(self, name: str, *, is_macro: bool = False, is_inline: bool = False) -> None:
        self.facts.scopes.append(Scope(self.scope, name, is_macro, is_inline))
        self.scope = len(self.facts.scopes) - 1

    def add_alias(self, position: int, target: str) -> None:
        name = self.outline.word(position)
        if name != target:
            self.facts.aliases.append(Alias(self.unit, self.scope, name, target))

    def skip_repeat(self, first: int, last: int) -> None:
        self.found.skip_repeat(first, last, self.unit)

    def first_token(self, head: Head, at: int) -> int:
        """Where a definition begins. A macro just before it is its type or its export mark."""
        first = self.outline.token[at + head.first]
        if head.macros and head.macros[-1] == head.first - 1:
            return first - (self.outline.between(first - 1, first).count("\n") < 2)
        return first
