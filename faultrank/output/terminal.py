"""Text for people. Names, paths and commit messages must not be able to drive the terminal."""

import re
import sys
from collections.abc import Container, Iterable, Sequence
from typing import TextIO

import click

LINE_WIDTH = 100

# Control characters, bidirectional overrides, line separators and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """`text` on one line, with each control character spelled out as its escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def note(*messages: object) -> None:
    """Print a line for each to standard error, where counts and warnings go."""
    for message in messages:
        click.echo(fit(str(message), sys.stderr), err=True)


def fit(text: str, stream: TextIO) -> str:
    """Safe text: broken between words on a terminal, and one line for a log or a program."""
    text = safe(text)
    if len(text) <= LINE_WIDTH or not stream.isatty():
        return text
    return "\n".join(wrap(text, "", "  "))


def wrap(text: str, first: str, further: str) -> list[str]:
    """Safe lines, broken only between words, with an indent for the first and for the others."""
    import textwrap

    return textwrap.wrap(
        safe(text),
        LINE_WIDTH,
        initial_indent=first,
        subsequent_indent=further,
        break_long_words=False,
        break_on_hyphens=False,
    )


def width(text: str) -> int:
    """The number of terminal cells that `text` takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def align(rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """Lay rows out as safe lines of padded columns. `right` holds the right-aligned positions."""
    columns = [_pad(cells, at in right) for at, cells in enumerate(zip(*rows, strict=True))]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def align_under_heading(rows: Iterable[Sequence[str]], right: Container[int]) -> list[str]:
    head, *body = align(rows, right)
    return [heading(head), *body]


def _pad(cells: Sequence[str], is_right: bool) -> list[str]:
    cells = [cell if cell.isprintable() else safe(cell) for cell in cells]
    widths = list(map(width, cells))
    widest = max(widths)
    justify = str.rjust if is_right else str.ljust
    return [
        justify(cell, len(cell) + widest - taken) for cell, taken in zip(cells, widths, strict=True)
    ]


def heading(text: str) -> str:
    return click.style(safe(text), bold=True)


def dim(text: str) -> str:
    return click.style(safe(text), dim=True)


def number(value: float) -> str:
    """A figure with no more digits than a reader can use; a dash when it is missing."""
    if value != value:
        return "-"
    if abs(value) >= 100 or value == int(value):
        return f"{value:.0f}"
    return f"{value:.3g}"


def shorten(text: str, cells: int) -> str:
    """Safe text that fits `cells`. The end is kept: it holds a path's file or a name's class."""
    text = safe(text)
    if width(text) <= cells:
        return text
    text = text[-cells:]
    while text and width(text) > cells - len("..."):
        text = text[1:]
    return "..." + text


def clip(text: str, cells: int) -> str:
    """As `shorten`, but the start is kept: it holds a sentence's point."""
    return shorten(safe(text)[::-1], cells)[::-1]
