"""The options that choose releases."""

import click

from faultrank.commands.options.source import together

release_options = together(
    click.option(
        "--tags", metavar="PATTERN", multiple=True, help="Only tags that match, such as 'v11.*'."
    ),
    click.option(
        "--last", type=click.IntRange(min=1), metavar="N", help="Only the last N releases."
    ),
    click.option("--pre-releases", is_flag=True, help="Also alphas, betas and release candidates."),
)
