"""`faultrank trend`."""

import os
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.commands.options.releases import release_options
from faultrank.features.trend import trend
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.table_formats import write_table
from faultrank.render.trend import trend_lines
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import ReleaseChoice


@click.command("trend")
@click.argument("paths", nargs=-1, metavar="[NAME] [PATH]...")
@release_options
@shared.level_option
@shared.predicting_options
@output_options()
@shared.reading_options
def command(
    paths: tuple[str, ...],
    choice: ReleaseChoice,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Follow the project under PATH, or the class called NAME, over its releases.

    A first argument that is a folder is a PATH.
    """
    name = None
    if paths and not os.path.isdir(paths[0]):
        name, paths = paths[0], paths[1:]
    with Workspace(paths, options, in_history=True) as workspace:
        followed = trend(workspace, choice, name)
    note(*followed.notices, *workspace.outages)
    if output_format == "table":
        write_lines(trend_lines(followed), output)
    else:
        write_table(followed.figures, output_format, output)
