"""Record a batch's classes and functions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
from msgspec import Struct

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


class Head(Struct, gc=False):
    """A definition's first line."""

    name: str
    written: str  # in its parentheses
    line: int
    name_token: int
    opening: int  # without parentheses, the name and the token after it
    closing: int
    last: int  # token of its block
    is_class: bool
    is_decorated: bool


def _heads(
    tokens: Tokens, partner: Ints, layout: Layout, lines: Ints, names: Ints
) -> Iterator[Head]:
    opening = np.where(tokens.at(names + 1, "["), partner[names + 1], names) + 1
    has_parentheses = tokens.at(opening, "(")
    closing = np.where(has_parentheses, partner.take(opening, mode="clip"), names + 1)
    opening = np.where(has_parentheses, opening, names)
    start = tokens.end[opening]
    written = tokens.batch.texts(
        start, np.where(closing > opening + 1, tokens.start[closing], start)
    )
    columns = [lines, names, opening, closing, layout.block_lasts(lines)]
    flags = [tokens.at(names - 1, "c"), tokens.at(layout.lines[lines - 1], "@")]
    words = tokens.batch.texts(tokens.start[names], tokens.end[names])
    return map(Head, words, written, *(column.tolist() for column in (*columns, *flags)))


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
        names = keywords[lines] + 1
        found = _heads(tokens, partner, layout, lines, names)
        edges = tokens.file_edges()
        counts = np.diff(np.searchsorted(names, edges)).ravel().tolist()
        for facts, count, file_edges in zip(
            tokens.batch.facts, counts, edges.tolist(), strict=True
        ):
            self._file(facts, islice(found, count), *file_edges)

    def _file(self, facts: FileFacts, found: Iterator[Head], before: int, after: int) -> None:
        self.units.begin_file(before, after)
        self.receivers.append(_NO_RECEIVER)
        # What is open around a definition: last token, unit, receiver, and the class if it is one.
        around: list[tuple[int, int, int, ClassFacts | None]] = [(after, 0, _NO_RECEIVER, None)]
        for head in found:
            while around[-1][0] < head.name_token - 1:
                around.pop()
            _, parent, receiver, owner = around[-1]
            decorators = self._decorators(head.line) if head.is_decorated else ()
            if "overload" in decorators:
                continue
            # A class has its decorators, as it has those of its methods.
            first = self._lines[head.line - len(decorators) * head.is_class]
            unit = self.units.add(first, head.last, head.name_token, parent, head.is_class)
            if head.is_class:
                facts.classes.append(owner := self._class(unit, head))
                receiver = _NO_RECEIVER
            else:
                function, own = self._function(unit, head, owner, "staticmethod" in decorators)
                facts.functions.append(function)
                receiver, owner = own if owner else receiver, None
            self.receivers.append(receiver)
            around.append((head.last, unit, receiver, owner))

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

    def _class(self, unit: int, head: Head) -> ClassFacts:
        self.class_names.append(head.name_token)
        bases = self._bases(head.opening, head.closing)
        return ClassFacts(unit, head.name, 0, [base for base in bases if base != "object"])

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
        self, unit: int, head: Head, owner: ClassFacts | None, is_static: bool
    ) -> tuple[FunctionFacts, int]:
        name, written, opening, closing = head.name, head.written, head.opening, head.closing
        shape = self._tokens.shape[opening + 1 : closing]
        has_receiver = owner is not None and not is_static and shape.startswith(_RECEIVERS)
        if owner:
            is_public = name[0] != "_" or (name[:2] == name[-2:] == "__")
            (owner.public_methods if is_public else owner.other_methods).append(name)
            self.methods.append(head.name_token)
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
