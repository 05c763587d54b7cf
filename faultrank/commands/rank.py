"""`faultrank rank`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import output_options, top_option
from faultrank.features.rank.groups import GROUPINGS, Grouping, rank_by
from faultrank.features.rank.listing import rank
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.rank import grouping_lines, ranking_lines
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace

_ROWS_ON_SCREEN = 20


@click.command("rank")
@shared.paths_argument
@shared.rev_option
@shared.level_option
@top_option(
    f"Rows to list; 0 for all.  [default: {_ROWS_ON_SCREEN} in a table, all in csv and json]"
)
@click.option(
    "--budget",
    type=Integer(min=1),
    metavar="LINES",
    help="List what is most worth reviewing within this many lines of code.",
)
@click.option(
    "--by",
    type=click.Choice(GROUPINGS, case_sensitive=False),
    help="Sum the ranking up for each folder, or each owner in CODEOWNERS.",
)
@shared.coverage_option
@shared.ranking_options
@output_options()
@shared.reading_options
@shared.compile_commands_option
def command(
    paths: tuple[str, ...],
    rev: str | None,
    top: int | None,
    budget: int | None,
    by: str | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """List the classes under PATH that are most likely to need a bug fix, and why."""
    with Workspace(paths, options, rev) as workspace:
        if top is None and not budget:
            on_screen = _ROWS_ON_SCREEN if output_format == "table" else None
            top = on_screen if workspace.settings.top is None else workspace.settings.top
        result = rank_by(workspace, by, top, budget) if by else rank(workspace, top, budget)
    note(*result.notices, *workspace.outages)
    if output_format == "table":
        lines = grouping_lines(result) if isinstance(result, Grouping) else ranking_lines(result)
        write_lines(lines, output)
    else:
        write_table(result.columns(), output_format, output)
