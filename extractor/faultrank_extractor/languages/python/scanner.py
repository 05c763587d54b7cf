"""Find the comments and strings of Python, leaving the fields of f- and t-strings as code."""

import re
from functools import cache

from faultrank_extractor.model.limits import MAX_FIELDS, MAX_NESTING, LimitError
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.lexer import Spans, all_but

_QUOTED = b"|".join(
    rb"""Q Q Q %(text)s*+ (?: (?: \\. | Q(?!QQ) ) %(text)s*+ )* Q Q Q
       | Q (?!QQ) %(line)s*+ (?: \\. %(line)s*+ )* Q""".replace(b"Q", quote)
    % {b"text": all_but(quote + b"\\"), b"line": all_but(quote + b"\\\n")}
    for quote in (b'"', b"'")
)
# Each match runs over plain code to one thing of interest; the group says which.
_NEXT = rb"""%(code)s*+ (?:
    ( \# [^\n]*+ (?: \n \s*+ \# [^\n]*+ )* )
  | (?<=[fFtTrR]) (?: (?<=\W[fFtT]) | (?<=\W[fFtT][rR]) | (?<=\W[rR][fFtT]) )
    ( \"{3} | '{3} | ["'] )
  | ( %(quoted)s )
  | ( \"{3} .* | '{3} .* | ["'] [^\\\n]*+ (?: \\. [^\\\n]*+ )* )
  | ( \\\n )
  | ( . ) | \Z )"""
_NEXT_IN_CODE, _NEXT_IN_FIELD = (
    re.compile(_NEXT % {b"code": all_but(stops), b"quoted": _QUOTED}, re.VERBOSE | re.DOTALL)
    for stops in (b"\"'#\\", b"\"'#\\()[]{}:")
)
_COMMENT, _FORMATTED, _STRING, _UNCLOSED, _BACKSLASH, _PUNCTUATION = range(1, 7)


@cache
def _literal_text(quote: bytes, is_raw: bool, is_format_spec: bool) -> re.Pattern[bytes]:
    """Matches an f-string's text up to a field or to the closing quote."""
    escapes = [rb"\\[^{}]?"] if is_raw else [rb"\\N\{[\w -]*\}", rb"\\[^{}]?"]
    if not is_format_spec:
        escapes += [rb"\{\{", rb"\}"]
    if len(quote) == 3:
        escapes += [rb"\n", quote[:1] + b"(?!%s)" % quote[1:]]
    plain = rb"[^%s\\{}\n]*+" % quote[:1]
    return re.compile(rb"%s(?:(?:%s)%s)*" % (plain, b"|".join(escapes), plain))


class Scan(Spans):
    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self.joined: list[int] = []  # where a line starts after a backslash
        self.margins: dict[int, bytes] = {}  # the indentation that a lone backslash hands down
        self.formatted: list[int] = []  # f-strings of several lines: start, end, start, end...
        self._batch, self._fields = batch, 0
        for _, start, self._stop in batch.files():
            self._code(start)

    def _code(self, at: int) -> None:
        skipped, strings = self.skipped, self.strings
        while at < self._stop:
            for match in _NEXT_IN_CODE.finditer(self._batch.text, at, self._stop):
                found = match.lastindex
                if found == _STRING:
                    strings += match.span(found)
                elif found == _COMMENT:
                    skipped += match.span(found)
                else:
                    at = self._take(match, 0)
                    break

    def _take(self, match: re.Match[bytes], depth: int) -> int:
        """Record what a match found, and say where to go on."""
        found = match.lastindex
        if found == _FORMATTED:
            return self._formatted(*match.span(found), depth)
        if found in (_COMMENT, _UNCLOSED, _BACKSLASH):
            self.skipped += match.span(found)
        if found == _BACKSLASH:
            self._join(*match.span(found))
        if found == _UNCLOSED:
            self._batch.report(match.start(found), "unclosed string")
        if found == _STRING:
            self.strings += match.span(found)
        return match.end()

    def _join(self, backslash: int, following: int) -> None:
        line = self._batch.text.rfind(b"\n", 0, backslash) + 1
        margin = self._batch.text[line:backslash]
        if margin.strip() or self.joined[-1:] == [line]:
            self.joined.append(following)
        elif margin := self.margins.pop(line, margin):
            self.margins[following] = margin

    def _formatted(self, opening: int, at: int, depth: int) -> int:
        """Its first stretch of text stands for the whole string."""
        text = self._batch.text
        quote, is_raw = text[opening:at], b"r" in text[opening - 2 : opening].lower()
        spans, start = self.strings, opening
        while True:
            at = self._text_end(at, quote, is_raw, False)
            if not text.startswith(b"{", at):
                break
            spans += (start, at) if start < at else ()
            spans = self.skipped
            start = at = self._field(at + 1, quote, is_raw, depth + 1)
        if text.startswith(quote, at):
            at += len(quote)
        else:
            self._batch.report(opening, "unclosed string")
        spans += (start, at) if start < at else ()
        if not depth and start > opening and text.find(b"\n", opening, at) >= 0:
            self.formatted += opening, at
        return at

    def _text_end(self, at: int, quote: bytes, is_raw: bool, is_format_spec: bool) -> int:
        text = _literal_text(quote, is_raw, is_format_spec).match(self._batch.text, at, self._stop)
        return text.end() if text else at

    def _field(self, at: int, quote: bytes, is_raw: bool, depth: int) -> int:
        """Scan a replacement field, and return the offset after its closing brace."""
        if depth > MAX_NESTING:
            raise LimitError(f"f-strings nest more than {MAX_NESTING} deep")
        self._fields += 1
        if self._fields > MAX_FIELDS:
            raise LimitError(f"more than {MAX_FIELDS:,} f-string fields")
        brackets = 0
        while at < self._stop and (match := _NEXT_IN_FIELD.match(self._batch.text, at, self._stop)):
            at = self._take(match, depth)
            sign = match[_PUNCTUATION]
            if sign == b":" and not brackets:
                return self._format_spec(at - 1, quote, is_raw, depth)
            if sign == b"}" and not brackets:
                break
            brackets += (sign in (b"(", b"[", b"{")) - (sign in (b")", b"]", b"}"))
        return at

    def _format_spec(self, at: int, quote: bytes, is_raw: bool, depth: int) -> int:
        text = self._batch.text
        while True:
            start, at = at, self._text_end(at, quote, is_raw, True)
            self.skipped += start, at
            if not text.startswith(b"{", at):
                return at + text.startswith(b"}", at)
            at = self._field(at + 1, quote, is_raw, depth + 1)


def comments_and_strings(batch: Batch) -> tuple[list[tuple[int, int]], list[int]]:
    """In fragments of source. A long string that stands alone, as docstrings do, is a comment."""
    scan, text = Scan(batch), batch.text
    skipped, strings = (
        zip(flat[::2], flat[1::2], strict=True) for flat in (scan.skipped, scan.strings)
    )
    comments = [(start, end) for start, end in skipped if text[start] == ord("#")] + [
        (line_start, end)
        for start, end in strings
        if text.startswith((b'"""', b"'''"), start)
        and text[(line_start := text.rfind(b"\n", 0, start)) : start].strip() in (b"", b"r", b"u")
        and text[end] in b"\r\n"
    ]
    return comments, scan.strings
