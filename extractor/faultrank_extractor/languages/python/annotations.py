"""Record the names that annotations hold in quotes, as in `def copy(self) -> "Node":`."""

import re
from collections.abc import Iterator
from functools import partial

from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.syntax import next_outside
from faultrank_extractor.model.arrays import Ints, distinct
from faultrank_extractor.tokens.stream import NAMES, STRING, Tokens
from faultrank_extractor.tokens.structure import Units

_NAME_IN_TYPE = re.compile(r"Literal\[[^\]]*|(?<![\w.])([^\W\d][\w.]*)")


def record_quoted_names(
    tokens: Tokens, partner: Ints, layout: Layout, units: Units, unit_of: Ints
) -> None:
    strings = tokens.where(STRING)
    strings = strings[tokens.at(strings - 1, ":-[,+")]
    statements = distinct(layout.statement_of(strings))
    firsts, lasts = layout.statements[statements], layout.statement_lasts[statements]
    target_lasts = firsts + 2 * tokens.at(firsts + 1, ".")
    is_annotated = tokens.at(firsts, NAMES) & tokens.at(target_lasts + 1, ":")
    kept = is_annotated | tokens.at(firsts + tokens.at(firsts, "a"), "d")

    firsts, reader = firsts[kept], _Reader(tokens, partner)
    places = units.places(tokens, firsts, unit_of[firsts])
    for (first, facts, unit), last in zip(places, lasts[kept].tolist(), strict=True):
        for string in reader.strings_in_annotations(first, last + 1):
            for name in filter(None, _NAME_IN_TYPE.findall(tokens.word(string))):
                facts.references += (unit, name.partition(".")[0]), (unit, name)


class _Reader:
    def __init__(self, tokens: Tokens, partner: Ints) -> None:
        self._tokens, self._shape, self._partner = tokens, tokens.shape, partner.data
        self._next = partial(next_outside, self._shape, self._partner)

    def strings_in_annotations(self, at: int, stop: int) -> Iterator[int]:
        """Go through a signature or an annotated assignment."""
        while at < stop:
            kind = self._shape[at]
            if kind in b":-":
                end = self._next(at + 1, stop, b",=)")
                yield from self._strings_in_type(at + 1, end)
                at = end
            elif kind == ord("="):
                at = self._next(at, stop, b",)")
            else:
                at += 1

    def _strings_in_type(self, at: int, stop: int) -> Iterator[int]:
        """Not a `Literal`'s values, nor what `Annotated` adds to its type."""
        while at < stop:
            if self._shape[at] == ord(STRING):
                yield at
            elif self._shape[at] == ord("[") and (form := self._tokens.word(at - 1)) != "Literal":
                end = self._partner[at]
                end = self._next(at + 1, end, b",") if form == "Annotated" else end
                yield from self._strings_in_type(at + 1, end)
            at = max(at, self._partner[at]) + 1
