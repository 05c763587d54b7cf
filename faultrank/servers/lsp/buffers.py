"""An editor's text, and places in it as the protocol counts them."""

import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from faultrank_extractor import language_of

_LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` would also break at a form feed


@dataclass(frozen=True)
class Buffer:
    uri: str
    file: Path
    text: str
    version: int | None
    codec: PositionCodec

    @cached_property
    def content(self) -> bytes:
        """As it would be saved: Python's source may name its own encoding."""
        content = self.text.encode(errors="replace")
        if language_of(self.file.name) == "python":
            with suppress(SyntaxError, UnicodeError, LookupError):
                encoding = tokenize.detect_encoding(BytesIO(content).readline)[0]
                return self.text.removeprefix("\ufeff").encode(encoding)
        return content

    @cached_property
    def _lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    def range_of(self, line: int, word: str = "") -> Range:
        """The word in a line, which counts from 1. Without it, the line less its margins."""
        at = min(line, len(self._lines)) - 1
        text = self._lines[at]
        found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)(?!\s*::)", text) if word else None
        span = found.span() if found else (len(text) - len(text.lstrip()), len(text))
        start, end = (Position(at, self.codec.client_num_units(text[:n])) for n in span)
        return Range(start, end)
