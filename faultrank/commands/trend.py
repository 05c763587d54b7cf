"""`faultrank trend`."""

import os
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.commands.options.releases import release_options
from faultrank.features.trend import Trend
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.columns import write_table
from faultrank.render.trend import project_trend_lines, row_trend_lines
from faultrank.workspace.survey import open_survey


@click.command("trend")
@click.argument("name", required=False)
@click.argument("path", required=False)
@release_options
@shared.level_option
@output_options()
@shared.reading_options
def command(
    name: str | None,
    path: str | None,
    tags: tuple[str, ...],
    last: int | None,
    pre_releases: bool,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Follow the project under PATH, or the class called NAME, over its releases.

    A folder given alone is PATH.
    """
    if path is None and name is not None and os.path.isdir(name):
        name, path = None, name
    with open_survey(path or ".", options, tags, last, pre_releases) as survey:
        trend = Trend(survey.level)
        trend.add_releases(survey)
    figures = trend.project_figures() if name is None else trend.row_figures(trend.find(name))
    note(*survey.notes())
    if output_format == "table":
        draw = project_trend_lines if name is None else row_trend_lines
        write_lines(draw(trend, figures), output)
    else:
        write_table(figures, output_format, output)
