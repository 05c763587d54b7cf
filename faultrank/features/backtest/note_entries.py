"""Reading release notes: their entries, and the classes that an entry names beside a fix."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from faultrank.features.backtest.names import ClassIndex, split_name
from faultrank.signals.fix_rule import FixRule

_BULLET = re.compile(r"\s*(?:[-*+o\u2022]|\d{1,2}[.)])\s+")
_TITLE = re.compile(r"#+ ")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_NAME = re.compile(r"[^\W\d]\w*(?:(?:::|\.)[^\W\d]\w*)*")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# A longer heading, such as "List of features and fixes in this release:", fits anything below it.
_MOST_WORDS_IN_A_HEADING = 4


class Note(NamedTuple):
    section: str  # the title above it, such as "Bug fixes"
    text: str  # on one line, after any `Name:` that it is indented below


def split_entries(text: str) -> Iterator[Note]:
    """Each bullet or paragraph."""
    section, headings = "", list[tuple[int, str]]()
    for depth, words, is_title in _blocks(text):
        entry, is_short = " ".join(words), len(words) <= _MOST_WORDS_IN_A_HEADING
        headings = [(above, heading) for above, heading in headings if above < depth]
        if is_title:
            section = entry + ": " if is_short else ""
        elif is_short and entry.endswith(":"):
            headings.append((depth, entry))
        else:
            yield Note(section, " ".join([*(heading for _, heading in headings), entry]))


def _blocks(text: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each block's depth and words, and whether it is a title: underlined, or after a `#`."""
    depth, words, is_bullet = 0, list[str](), False
    for line in [*text.expandtabs().splitlines(), ""]:
        bullet, is_break = _BULLET.match(line), not any(map(str.isalnum, line))
        if words and (bullet or is_break or _TITLE.match(line)):
            yield depth, words, is_break and bool(line.strip()) and not is_bullet
            words = []
        if title := _TITLE.match(line):
            yield 0, line[title.end() :].split(), True
        elif not is_break:
            if not words:
                is_bullet = bool(bullet)
                depth = len(line) - len(line.lstrip()) + is_bullet
            words += line[bullet.end() if bullet else 0 :].split()


def fixed_rows(entry: Note, rule: FixRule, classes: ClassIndex) -> set[int]:
    """The classes in the sentences that tell of a fix, and in the first, which is the subject."""
    sentences = _SENTENCE_END.split(entry.section + entry.text)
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
