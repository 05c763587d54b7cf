"""Record a batch's classes and functions."""

import re
from functools import lru_cache

import numpy as np

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.syntax import DOTTED_NAME
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import UNKNOWN_BASE, ClassFacts, FileFacts, FunctionFacts
from faultrank_extractor.tokens.stream import NAMES, Tokens
from faultrank_extractor.tokens.structure import UnitList

# Innermost brackets and a lambda's parameters, whose commas part no parameters of ours.
_INNER_BRACKETS = re.compile(rb"[(\[{][^()\[\]{}]*[)\]}]|L[^L:()\[\]{}]*:")
_RECEIVERS = b"n", b"M", b"Tn"
_NO_RECEIVER = -1


class Definitions:
    """Fills the batch's facts and units."""

    def __init__(self, tokens: Tokens, partner: Ints, layout: Layout) -> None:
        self.units = UnitList()
        self.methods: list[int] = []  # the tokens that name them
        self.class_names: list[int] = []
        self.receivers: list[int] = []  # for each unit, the token that names its `self`

        self._tokens, self._partner, self._lines = tokens, partner.data, layout.lines.data
        self._text, self._start, self._end = tokens.batch.text, tokens.start.data, tokens.end.data
        keywords = layout.lines + tokens.at(layout.lines, "a")
        lines = np.flatnonzero(tokens.at(keywords, "cd") & tokens.at(keywords + 1, NAMES))
        keywords, is_decorated = keywords[lines], tokens.at(layout.lines[lines - 1], "@")
        is_class, lasts = tokens.at(keywords, "c"), layout.block_lasts(lines)
        found = np.column_stack([lines, keywords, lasts, is_class, is_decorated])
        edges = tokens.file_edges()
        by_file = np.split(found, np.searchsorted(found[:, 1], edges[:-1, 1]))
        for facts, own, file_edges in zip(tokens.batch.facts, by_file, edges.tolist(), strict=True):
            self._file(facts, own.tolist(), *file_edges)

    def _file(self, facts: FileFacts, found: list[list[int]], before: int, after: int) -> None:
        self.units.begin_file(before, after)
        self.receivers.append(_NO_RECEIVER)
        # What is open around a definition: last token, unit, receiver, and the class if it is one.
        around: list[tuple[int, int, int, ClassFacts | None]] = [(after, 0, _NO_RECEIVER, None)]
        for line, keyword, last, is_class, is_decorated in found:
            while around[-1][0] < keyword:
                around.pop()
            _, parent, receiver, owner = around[-1]
            decorators = self._decorators(line) if is_decorated else ()
            if "overload" in decorators:
                continue
            # A class has its decorators, as it has those of its methods.
            first = self._lines[line - len(decorators) * is_class]
            unit = self.units.add(first, last, keyword + 1, parent, is_class > 0)
            if is_class:
                facts.classes.append(self._class(unit, keyword + 1))
                receiver = _NO_RECEIVER
            else:
                is_static = "staticmethod" in decorators
                function, own_receiver = self._function(unit, keyword + 1, owner, is_static)
                facts.functions.append(function)
                receiver = own_receiver if owner else receiver
            self.receivers.append(receiver)
            around.append((last, unit, receiver, facts.classes[-1] if is_class else None))

    def _word(self, token: int) -> str:
        return self._text[self._start[token] : self._end[token]].decode()

    def _decorators(self, line: int) -> list[str]:
        """The last word of each decorator."""
        words = []
        while line and self._tokens.shape[self._lines[line - 1]] == ord("@"):
            last = self._lines[line] - 1
            words.append(self._word(last))
            line -= 1
        return words

    def _parentheses(self, name: int) -> tuple[int, int] | None:
        shape = self._tokens.shape
        opening = self._partner[name + 1] + 1 if shape[name + 1] == ord("[") else name + 1
        return (opening, self._partner[opening]) if shape[opening] == ord("(") else None

    def _class(self, unit: int, name: int) -> ClassFacts:
        self.class_names.append(name)
        parentheses = self._parentheses(name)
        bases = self._bases(*parentheses) if parentheses else []
        return ClassFacts(unit, self._word(name), 0, [b for b in bases if b != "object"])

    def _bases(self, opening: int, closing: int) -> list[str]:
        shape = self._tokens.shape
        bases = []
        at = opening + 1
        while at < closing:
            dotted = DOTTED_NAME.match(shape, at)
            after = dotted.end() if dotted else at
            name = ".".join([self._word(word) for word in range(at, after, 2)])
            if name.endswith("with_metaclass") and shape[after] == ord("("):
                bases += self._bases(after, self._partner[after])[1:]
            elif dotted and shape[after] in b",)[":
                bases.append(name)
            elif shape[after] != ord("=") and self._word(at) != "**":
                bases.append(UNKNOWN_BASE)
            while at < closing and shape[at] != ord(","):
                at = max(at, self._partner[at]) + 1
            at += 1
        return bases

    def _function(
        self, unit: int, name_token: int, owner: ClassFacts | None, is_static: bool
    ) -> tuple[FunctionFacts, int]:
        name = self._word(name_token)
        opening, closing = self._parentheses(name_token) or (name_token, name_token + 1)
        shape = self._tokens.shape[opening + 1 : closing]
        has_receiver = owner is not None and not is_static and shape.startswith(_RECEIVERS)
        if owner:
            is_public = name[0] != "_" or (name[:2] == name[-2:] == "__")
            (owner.public_methods if is_public else owner.other_methods).append(name)
            self.methods.append(name_token)
        written = self._text[self._end[opening] : self._start[closing]].decode() if shape else ""
        count = _count_parameters(shape) - has_receiver
        facts = FunctionFacts(unit, name, written, count, 0, "", owner is not None)
        if '"' in written or "'" in written:
            facts.public_parameters = self._tokens.without_strings(opening + 1, closing)
        return facts, opening + 1 + (shape[0] == ord("T")) if has_receiver else _NO_RECEIVER


@lru_cache(maxsize=1 << 14)
def _count_parameters(shape: bytes) -> int:
    removed = 1
    while removed:
        shape, removed = _INNER_BRACKETS.subn(b"n", shape)
    return sum(parameter not in (b"", b"*", b"/") for parameter in shape.split(b","))
