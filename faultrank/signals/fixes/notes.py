"""Reading release notes: their usual names, and their entries."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A text file with one of these names, or anywhere in a folder with one.
is_usual_name = re.compile(
    r"(.*/)?(change(log|s)|history|news|rel(ease)?[-_ ]?notes|releases|whats[-_]?new)"
    r"(([-_./\d].*)?\.(txt|md|rst|markdown|adoc))?",
    re.IGNORECASE,
).fullmatch
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
_BULLET = re.compile(r"\s*(?:[-*+o\u2022]|\d{1,2}[.)])\s+")
_TITLE = re.compile(r"#+ |(?=\*\*[^*]+\*\*:?\s*$)")
# A longer heading, such as "List of features and fixes in this release:", fits anything below it.
_MOST_WORDS_IN_A_HEADING = 4


class Note(NamedTuple):
    section: str  # the title above it, such as "Bug fixes"
    text: str  # on one line, after any `Name:` that it is indented below

    @property
    def wording(self) -> str:
        """Its letters and digits, so that an entry that is laid out anew is no new one."""
        return _NOT_A_LETTER_OR_DIGIT.sub("", self.text)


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
    """Each block's depth and words, and whether it is a title: underlined, bold or after `#`."""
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
