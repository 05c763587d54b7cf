"""A column that says whether each row is a file, a class or a function, as Understand's does."""

import re

from faultrank.study.tables.headings import words
from faultrank.study.tables.sheet import Column

_WORDS = {
    "package": "package namespace directory folder dir project assembly",
    "file": "file fil module",
    "class": "class innerclass anonymous interface struct union enum record trait type",
    "function": "function func method constructor destructor procedure subroutine lambda member",
}
_KIND_OF = {word: kind for kind, synonyms in _WORDS.items() for word in synonyms.split()}
_is_phrase = re.compile(r"[a-zA-Z+# _-]*").fullmatch


def mixed_kinds(column: Column) -> list[str] | None:
    """Each row's kind, if the column names several. An interface and an enum are both classes."""
    texts = [] if column.is_numeric else column.texts()
    distinct = set(texts)
    if 2 * len(distinct) > len(texts) and not {"kind", "type"} & {*words(column.name)}:
        return None
    kind_of = {text: _kind(text) for text in distinct if _is_phrase(text)}
    kinds = [kind_of.get(text) or "other" for text in texts]
    return (
        kinds if len({*kinds} - {"other"}) > 1 and 2 * kinds.count("other") < len(kinds) else None
    )


def _kind(text: str) -> str | None:
    """By its last telling word: a `Public Member Class` is a class."""
    return next(filter(None, map(_KIND_OF.get, reversed(re.split("[ _-]", text.lower())))), None)
