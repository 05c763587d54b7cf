"""Cut a batch into tokens, with array operations and no Python object for any token.

A language's scanner has already found the comments and strings. What remains is so regular that
byte classes tell where tokens begin.
"""

import re
import string
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from faultrank_extractor.model.arrays import Bytes, Flags, Ints, covered, ints
from faultrank_extractor.model.limits import MAX_TOKENS, LimitError
from faultrank_extractor.model.vocabulary import hash_tokens, symbols_of, words_at
from faultrank_extractor.tokens import stream as tokens
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.stream import Tokens

_SPACE, _WORD, _SIGN, _SINGLE = range(4)
_WORD_BYTES = (string.ascii_letters + string.digits + "_$'").encode() + bytes(range(128, 256))
_SIGN_BYTES = b"!%&*+-./:<=>@^|"  # those that may join into one operator
_KEYWORD_SLOTS = 1 << 16


def _byte_class(byte: int) -> int:
    if 0 < byte <= ord(" "):
        return _SPACE
    return _WORD if byte in _WORD_BYTES else _SIGN if byte in _SIGN_BYTES else _SINGLE


def _default_kind(first_byte: int) -> str:
    character = chr(first_byte)
    if character in string.digits:
        return tokens.NUMBER
    if character in "\"'":
        return tokens.STRING
    if first_byte in _WORD_BYTES:
        return tokens.NAME
    return tokens.OTHER_OPERATOR if first_byte else tokens.EDGE


_BYTE_CLASSES = bytes(map(_byte_class, range(256)))
_DEFAULT_KINDS = "".join(map(_default_kind, range(256))).encode()


def all_but(excluded: bytes) -> bytes:
    """A pattern for any other byte. `re` runs through it twice as fast as through `[^...]`."""
    edges = pairwise([-1, *sorted(excluded), 256])
    return b"[%s]" % b"".join(rb"\x%02x-\x%02x" % (a + 1, b - 1) for a, b in edges if b > a + 1)


@dataclass
class Spans:
    """What a scanner found that is not cut further, as offsets: start, end, start, end..."""

    skipped: list[int] = field(default_factory=list)
    strings: list[int] = field(default_factory=list)  # each from its opening quote

    @cached_property
    def string_rows(self) -> Ints:
        return ints(self.strings).reshape(-1, 2)

    def opaque(self) -> tuple[Ints, Ints]:
        """The starts and the ends of both kinds, in order."""
        spans = np.concatenate([ints(self.skipped).reshape(-1, 2), self.string_rows])
        spans = spans[np.argsort(spans[:, 0], kind="stable")]
        return spans[:, 0], spans[:, 1]


class Lexer:
    def __init__(self, kinds: dict[str, str], string_prefixes: str) -> None:
        """`kinds` maps each kind to its keywords or operators, separated by spaces."""
        kind_of = {word: kind for kind, words in kinds.items() for word in words.split()}
        symbols = symbols_of(kind_of)
        self._keywords = np.full(_KEYWORD_SLOTS, -1, dtype=np.int64)
        self._keyword_kinds = np.zeros(_KEYWORD_SLOTS, dtype=np.uint8)
        slots = symbols % _KEYWORD_SLOTS
        if len(set(slots.tolist())) < len(slots):
            raise ValueError("two keywords share a slot: raise _KEYWORD_SLOTS")
        self._keywords[slots] = symbols
        self._keyword_kinds[slots] = [ord(kind) for kind in kind_of.values()]

        operators = [word.encode() for word in kind_of if ord(word[0]) in _SIGN_BYTES]
        self._pairs = np.zeros(1 << 16, dtype=np.bool_)
        self._pairs[[int.from_bytes(o, "little") for o in operators if len(o) == 2]] = True
        self._triples = ints([int.from_bytes(o, "little") for o in operators if len(o) == 3])
        self._prefix = re.compile(rf"\b(?:{string_prefixes})\Z".encode())

    def __call__(self, batch: Batch, spans: Spans) -> Tokens:
        strings = spans.string_rows
        visible = ~covered(*spans.opaque(), len(batch.text))
        classes = np.frombuffer(batch.text.translate(_BYTE_CLASSES), np.uint8)
        classes = classes * visible.view(np.uint8)
        self._blank_prefixes(batch.text, classes, strings[:, 0])

        joined = self._joined(batch.text, classes)
        inked = classes != _SPACE
        first_bytes, last_bytes = inked & ~joined, inked[:-1] & ~joined[1:]
        first_bytes[strings[:, 0]] = True
        last_bytes[strings[:, 1] - 1] = True
        if np.count_nonzero(first_bytes) > MAX_TOKENS:
            raise LimitError(f"more than {MAX_TOKENS:,} tokens")
        start, end = np.flatnonzero(first_bytes), np.flatnonzero(last_bytes) + 1
        start, end = _join_numbers(batch.bytes, start, end)

        symbol, lower_case = hash_tokens(batch.text, start, end)
        first = batch.bytes.take(start).tobytes()
        kind = np.frombuffer(first.translate(_DEFAULT_KINDS), np.uint8).copy()
        capitals = (kind == ord(tokens.NAME)) & (lower_case == 0) & (end - start > 1)
        kind[np.flatnonzero(capitals)] = ord(tokens.CAPITALS)
        slot = symbol & (_KEYWORD_SLOTS - 1)
        known = np.flatnonzero(self._keywords.take(slot) == symbol)
        kind[known] = self._keyword_kinds.take(slot.take(known))
        return Tokens(batch, start, end, symbol, kind.tobytes())

    def _blank_prefixes(self, text: bytes, classes: Bytes, quotes: Ints) -> None:
        for quote in quotes[classes.take(quotes - 1) == _WORD].tolist():
            if prefix := self._prefix.search(text, quote - 3, quote):
                classes[prefix.start() : quote] = _SPACE

    def _joined(self, text: bytes, classes: Bytes) -> Flags:
        """Which bytes continue the word or the operator before them."""
        word, sign = classes == _WORD, classes == _SIGN
        joined = np.zeros(len(classes), dtype=np.bool_)
        np.logical_and(word[1:], word[:-1], out=joined[1:])

        at = np.flatnonzero(sign[:-1] & sign[1:])
        three_bytes = words_at(text, at, 3)
        triple = (three_bytes == self._triples[:, None]).any(axis=0)
        operator = triple | self._pairs.take(three_bytes & 0xFFFF)
        at, triple = at[operator], triple[operator]
        # In a run of signs such as `--=`, no operator begins inside the one before it.
        free = np.ones(len(at), dtype=np.bool_)
        free[1:] = at[1:] >= at[:-1] + 2 + triple[:-1]
        joined[at[free] + 1] = True
        joined[at[free & triple] + 2] = True
        return joined


def _join_numbers(text: Bytes, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Make one token of the pieces that `1.5e-3` was cut into."""
    first = text.take(start)
    # Bytes wrap around below zero, so one comparison tests a range; `| 32` folds letter case.
    digit, dot = first - np.uint8(ord("0")) < 10, first == ord(".")
    letter = (first | 32) - np.uint8(ord("a")) < 26
    touches = start[1:] == end[:-1]
    continues = np.zeros(len(start) + 1, dtype=np.bool_)
    continues[1:-1] = touches & (digit[:-1] & dot[1:] | dot[:-1] & digit[1:])
    continues[1:-1] |= touches & continues[:-2] & dot[:-1] & letter[1:]

    plus_or_minus = (first == ord("+")) | (first == ord("-"))
    sign = np.flatnonzero(touches & (digit | continues[:-1])[:-1] & plus_or_minus[1:]) + 1
    sign = sign[(text.take(start[sign] - 1) | 32 == ord("e")) & digit[sign + 1]]
    continues[sign] = continues[sign + 1] = True
    return start[~continues[:-1]], end[~continues[1:]]
