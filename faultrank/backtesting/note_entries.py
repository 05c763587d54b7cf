"""Reading release notes: their entries, and the classes that an entry names beside a fix."""

import re
from collections.abc import Iterator

from faultrank.backtesting.names import ClassIndex, split_name
from faultrank.history.fix_rule import FixRule

_BULLET = re.compile(r"\s*(?:[-*+o\u2022]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_NAME = re.compile(r"[^\W\d]\w*(?:(?:::|\.)[^\W\d]\w*)*")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def split_entries(text: str) -> Iterator[str]:
    """Each bullet or paragraph on one line. A bullet starts with the `Name:` above it, if any."""
    headings: list[tuple[int, str]] = []
    for depth, words in _blocks(text):
        headings = [(above, heading) for above, heading in headings if above < depth]
        entry = " ".join(words)
        yield " ".join([*(heading for _, heading in headings), entry])
        if entry.endswith(":"):
            headings.append((depth, entry))


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    depth, words = 0, list[str]()
    for line in [*text.expandtabs().splitlines(), ""]:
        bullet = _BULLET.match(line)
        is_break = not any(map(str.isalnum, line))
        if words and (bullet or is_break):
            yield depth, words
            words = []
        if not is_break:
            if not words:
                depth = len(line) - len(line.lstrip()) + bool(bullet)
            words += line[bullet.end() if bullet else 0 :].split()


def fixed_rows(entry: str, rule: FixRule, classes: ClassIndex) -> set[int]:
    """The classes in the sentences that tell of a fix, and in the first, which is the subject."""
    sentences = _SENTENCE_END.split(entry)
    fixes = list(filter(rule.accepts, sentences))
    if not fixes:
        return set()
    return {row for sentence in {sentences[0], *fixes} for row in _rows_named(sentence, classes)}


def _rows_named(sentence: str, classes: ClassIndex) -> Iterator[int]:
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
