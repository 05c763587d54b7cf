"""`faultrank diff`."""

import os
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options, top_option
from faultrank.features.diff.difference import diff
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.diff import difference_lines
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import locate

_ROWS_ON_SCREEN = 10


@click.command("diff")
@click.argument("old")
@click.argument("paths", nargs=-1, metavar="[NEW] [PATH]...")
@shared.level_option
@top_option(f"Rows of each kind; 0 for all.  [default: {_ROWS_ON_SCREEN} in a table, else all]")
@shared.ranking_options
@output_options()
@shared.reading_options
def command(
    old: str,
    paths: tuple[str, ...],
    top: int | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Show the classes under PATH that became risky, got worse, improved, appeared or went.

    OLD and NEW are revisions, also written OLD..NEW. Without NEW, it reads the working tree.
    OLD...NEW shows what NEW did since it branched from OLD.
    """
    new = None
    if paths and ".." not in old and not _is_path(paths[0]):
        new, paths = paths[0], paths[1:]
    with Workspace(paths, options, in_history=True) as workspace:
        difference = diff(workspace, old, new)
    note(*difference.notices, *workspace.outages)
    if output_format == "table":
        write_lines(difference_lines(difference, _ROWS_ON_SCREEN if top is None else top), output)
    else:
        write_table(difference.comparison.limited(top).columns(), output_format, output)


def _is_path(argument: str) -> bool:
    """A branch and a folder may share a name. The branch wins; `./name` is the folder."""
    if not os.path.exists(argument):
        return False
    repository = locate(".").repository
    return not (repository and repository.find_commit(argument))
