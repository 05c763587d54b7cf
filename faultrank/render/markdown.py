"""Markdown for GitHub and GitLab, in which users' text stays text and mentions nobody."""

import re
from collections.abc import Iterable, Iterator, Sequence

from faultrank.output.terminal import safe, shorten

MOST_BYTES = 65_000  # a comment may have 65,536 characters, and a job summary 1 MiB
_LONGEST_NAME = 160
_LONGEST_SENTENCE = 600
_LONGEST_URL = 600

_PLAIN_CODE = re.compile(r"[^`|\\<>]+")
_WORD = re.compile(r"(?P<before>\(?)`(?P<quoted>[^`]+)`(?P<after>[).,;:]*)(?!\S)|\S+")
_PLAIN_WORD = re.compile(r"(?!\(?www\.|\(?GH-)\(?(?:[^\W_]|[%'/.,;→…+-])*\)?[:.,;]?", re.I)


def code(text: str) -> str:
    """Users' text as code, where GitHub and GitLab see no mention, reference, link or emoji."""
    text = shorten(text, _LONGEST_NAME)
    if _PLAIN_CODE.fullmatch(text):
        return f"`{text}`"
    # No count of backticks and backslashes is right both in a table and out of one.
    entities = re.sub(r"[^\w .]|_", lambda found: f"&#{ord(found[0])};", text)
    # An address would become a link even here, unless something parts it.
    return "<code>" + entities.replace("&#64;", "&#64;<!-- -->") + "</code>"


def prose(text: str) -> str:
    """A sentence that may quote users' text: any word that could be markup becomes code."""

    def harmless(found: re.Match[str]) -> str:
        if found["quoted"]:
            return found["before"] + code(found["quoted"]) + found["after"]
        if _PLAIN_WORD.fullmatch(found[0]):
            return found[0]
        word = found[0].rstrip(".,;:") or found[0]
        return code(word) + found[0][len(word) :]

    return _WORD.sub(harmless, safe(text)[:_LONGEST_SENTENCE])


def table(head: Sequence[str], rows: Sequence[Iterable[str]], total: int = 0) -> Iterator[str]:
    if rows:
        yield ""
        yield from ("| " + " | ".join(row) + " |" for row in (head, ["---"] * len(head), *rows))
    if total > len(rows):
        yield f"\nAnd {total - len(rows):,} more."


def linked(text: str, url: str | None) -> str:
    return f"[{code(text)}]({url})" if url and len(url) <= _LONGEST_URL else code(text)
