"""`faultrank copies`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options, top_option
from faultrank.features.copies import copies
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.copies import copies_lines
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace

_ON_SCREEN = 10


@click.command("copies")
@shared.paths_argument
@shared.rev_option
@top_option(f"Groups to list; 0 for all.  [default: {_ON_SCREEN} in a table, all in csv and json]")
@output_options()
@shared.reading_options
def command(
    paths: tuple[str, ...],
    rev: str | None,
    top: int | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """List the functions under PATH that have copies, whatever their names and literals."""
    if top is None and output_format == "table":
        top = _ON_SCREEN
    with Workspace(paths, options, rev) as workspace:
        listing = copies(workspace, top)
    note(*listing.notices, *workspace.outages)
    if output_format == "table":
        write_lines(copies_lines(listing), output)
    else:
        write_table(listing.columns(), output_format, output)
