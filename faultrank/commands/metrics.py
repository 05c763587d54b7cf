"""`faultrank metrics`."""

import sys
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.commands.options.releases import release_options
from faultrank.features.metrics import metrics, release_metrics
from faultrank.output.formats import FILE_FORMATS
from faultrank.output.terminal import note
from faultrank.render.table_formats import write_table, write_tables
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import ReleaseChoice


@click.command("metrics")
@shared.paths_argument
@shared.rev_option
@click.option("--releases", is_flag=True, help="Read every release, into one long table.")
@release_options
@click.option("--common", is_flag=True, help="Only the rows that every release has.")
@shared.level_option
@output_options((*FILE_FORMATS, "table"), on_terminal="table")
@shared.reading_options
@shared.compile_commands_option
def command(
    paths: tuple[str, ...],
    rev: str | None,
    releases: bool,
    choice: ReleaseChoice,
    common: bool,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Measure every class, function or file under PATH."""
    if releases or common or choice != ReleaseChoice():
        # A bar would be drawn among the rows as they stream to the screen.
        bar = output is not None or not sys.stdout.isatty()
        with Workspace(paths, options, rev, in_history=True, shows_progress=bar) as workspace:
            series = release_metrics(workspace, choice, common)
            write_tables(series.tables, output_format, output)
        note(*series.notices, *workspace.outages)
    else:
        with Workspace(paths, options, rev) as workspace:
            measured = metrics(workspace)
        note(*measured.notices, *workspace.outages)
        write_table(measured.table, output_format, output)
