"""The options that say where results go, and in which format."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options.numbers import Integer
from faultrank.output.files import will_write
from faultrank.output.formats import TABLE_FORMATS, format_of

Callback = Callable[..., Any]
Decorator = Callable[[Callback], Callback]


def check_output(ctx: click.Context, option: click.Parameter, output: Path | None) -> Path | None:
    if output is None or str(output) == "-":
        return None
    will_write(output)
    return output


def top_option(help_text: str, **more: Any) -> Decorator:
    return click.option("--top", type=Integer(min=0), metavar="N", help=help_text, **more)


def output_options(formats: tuple[str, ...] = TABLE_FORMATS, on_terminal: str = "") -> Decorator:
    """`--format` and `-o`, passed on as `output_format` and `output` (None: standard output).

    Without `--format`, the file's extension decides, and failing that the first of `formats`,
    or `on_terminal` if a person is looking.
    """
    fallback = f"{on_terminal} on a terminal, else {formats[0]}" if on_terminal else formats[0]

    def decorate(callback: Callback) -> Callback:
        @click.option(
            "--format",
            "output_format",
            type=click.Choice(formats, case_sensitive=False),
            help=f"[default: by the extension of -o, else {fallback}]",
        )
        @click.option(
            "-o",
            "--output",
            type=click.Path(dir_okay=False, readable=False, path_type=Path),
            callback=check_output,
            help="Write to this file instead of standard output.",
        )
        @wraps(callback)
        def with_format(output_format: str | None, output: Path | None, **others: Any) -> Any:
            is_watched = output is None and sys.stdout.isatty()
            chosen = output_format or (is_watched and on_terminal) or format_of(output, formats)
            return callback(output_format=chosen, output=output, **others)

        return with_format

    return decorate
