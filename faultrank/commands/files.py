"""`faultrank files`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.files import files
from faultrank.output.terminal import note
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace


@click.command("files")
@shared.paths_argument
@shared.rev_option
@output_options()
@shared.reading_options
def command(
    paths: tuple[str, ...], rev: str | None, output_format: str, output: Path | None, **options: Any
) -> None:
    """List each source file under PATH, with whether it is read, or why not."""
    with Workspace(paths, options, rev) as workspace:
        listed = files(workspace)
    note(*listed.notices, *workspace.outages)
    write_table(listed.table, output_format, output)
