"""The options that choose releases."""

from functools import wraps
from typing import Any

import click

from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import Callback
from faultrank.commands.options.source import together
from faultrank_extractor import ReleaseChoice

_options = together(
    click.option(
        "--tags", metavar="PATTERN", multiple=True, help="Only tags that match, such as 'v11.*'."
    ),
    click.option("--last", type=Integer(min=1), metavar="N", help="Only the last N releases."),
    click.option("--pre-releases", is_flag=True, help="Also alphas, betas and release candidates."),
)


def release_options(callback: Callback) -> Callback:
    """`--tags`, `--last` and `--pre-releases`, passed on as `choice`."""

    @wraps(callback)
    def with_choice(
        tags: tuple[str, ...], last: int | None, pre_releases: bool, **others: Any
    ) -> Any:
        return callback(choice=ReleaseChoice(tags, last, pre_releases), **others)

    return _options(with_choice)
