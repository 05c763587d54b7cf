"""Find the comments, line splices, strings and preprocessor lines of C++."""

import re

from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.lexer import Spans, all_but

_BLOCK_COMMENT = rb"/\* [^*]*+ \*++ (?: [^/*] [^*]*+ \*++ )* /"
_STRING = rb'" [^"\\\n]*+ (?: \\. [^"\\\n]*+ )* "'
# Each match runs over plain code to one thing of interest; the last group to close says which.
_NEXT = re.compile(
    rb"""%(code)s*+ (?:
        ( \\ | // [^\n]*+ (?: (?<=\\) \n [^\n]*+ | \n \s*+ // [^\n]*+ )* | %(comment)s )
      | ( " (?<=R") (?: (?<=\WR") | (?<=\W[uUL8]R") | (?<=u8R") ) (?P<tag> [^\s()\\]{0,16} )
          \( .*? (?: \) (?P=tag) " | \Z )
        | %(string)s
        | ' (?! (?<=[0-9a-fA-F]') (?<!u8') (?<!case') ) (?: [^'\\\n] | \\. ){1,32} ' )
      | ( \# [^\n\\/"]*+
          (?: (?: \\. | %(string)s | " | /(?![/*]) | (?: %(comment)s [ \t]*+ )++ (?=[^\s/]) )
              [^\n\\/"]*+ )*
        )
      | ( /\* .* | " [^\\\n]*+ (?: \\. [^\\\n]*+ )* )
      | . | \Z )"""
    % {b"code": all_but(b"/\"'#\\"), b"comment": _BLOCK_COMMENT, b"string": _STRING},
    re.VERBOSE | re.DOTALL,
)
_COMMENT, _LITERAL, _DIRECTIVE, _UNCLOSED = 1, 2, 4, 5
_STARRED_LINE = re.compile(rb"\n[ \t]*+\*++(?:[ \t/][^;\n]*+)?(?=\r?\n)")


class Scan(Spans):
    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self.directives: list[list[int]] = []  # for each file: start, end, start, end...
        self.unclosed: list[int] = []
        for _, start, stop in batch.files():
            self._scan_file(batch.text, start, stop)

    def _scan_file(self, text: bytes, start: int, stop: int) -> None:
        skipped, strings = self.skipped, self.strings
        directives: list[int] = []
        for match in _NEXT.finditer(text, start, stop):
            found = match.lastindex
            if found == _COMMENT:
                skipped += match.span(found)
            elif found == _LITERAL:
                strings += match.span(found)
            elif found == _DIRECTIVE:
                directives += match.span(found)
            elif found == _UNCLOSED:
                skipped += match.span(found)
                self.unclosed.append(match.start(found))
        skipped += directives
        self.directives.append(directives)
        if strings and strings[-1] == stop:
            self.unclosed.append(strings[-2])


def comments_and_strings(batch: Batch) -> tuple[list[tuple[int, int]], list[int]]:
    """In fragments of source, which may begin inside a comment whose lines have stars."""
    scan, text = Scan(batch), batch.text
    skipped = zip(scan.skipped[::2], scan.skipped[1::2], strict=True)
    comments = [(start, end) for start, end in skipped if text[start] == ord("/")]
    return comments + [found.span() for found in _STARRED_LINE.finditer(text)], scan.strings
