"""The classes that an entry in release notes names beside a fix."""

import re
from collections.abc import Iterator

from faultrank.features.backtest.names import RowIndex, split_name
from faultrank.signals.fixes.notes import Note
from faultrank.signals.fixes.rule import FixRule

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_NAME = re.compile(r"[^\W\d]\w*(?:(?:::|\.)[^\W\d]\w*)*")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def fixed_rows(entry: Note, rule: FixRule, classes: RowIndex) -> set[int]:
    """The classes in the sentences that tell of a fix, and in the first, which is the subject."""
    sentences = _SENTENCE_END.split(entry.section + entry.text)
    fixes = list(filter(rule.accepts, sentences))
    if not fixes:
        return set()
    return {row for sentence in {sentences[0], *fixes} for row in _rows_named(sentence, classes)}


def _rows_named(sentence: str, classes: RowIndex) -> Iterator[int]:
    for match in _NAME.finditer(sentence):
        before, after = sentence[match.start() - 1 : match.start()], sentence[match.end() :][:1]
        # "Request" or "cache" may be just a word, unless it is written as code.
        if _PLAIN_WORD.fullmatch(match[0]) and before != "`" and after not in ("`", "("):
            continue
        name = split_name(match[0])
        # What follows a class's name may be a method, or a file's extension.
        found = (classes.find(name[:length]) for length in range(len(name), 0, -1))
        if len(rows := next(filter(None, found), set())) == 1:
            yield from rows
