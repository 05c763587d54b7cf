"""`faultrank rank`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.rank.budget import rows_to_review
from faultrank.features.rank.ranking import rank_project
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.columns import write_table
from faultrank.render.rank import ranking_lines
from faultrank.workspace.analysis import analyse

_ROWS_ON_SCREEN = 20


@click.command("rank")
@shared.path_argument
@shared.rev_option
@shared.level_option
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Rows to list; 0 for all.  [default: {_ROWS_ON_SCREEN} in a table, all in csv and json]",
)
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="LINES",
    help="List what is most worth reviewing within this many lines of code.",
)
@shared.ranking_options
@output_options()
@shared.reading_options
@shared.compile_commands_option
def command(
    path: str,
    rev: str | None,
    budget: int | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """List the classes under PATH that are most likely to need a bug fix, and why."""
    analysis = analyse(path, rev, options, for_ranking=True)
    ranking = rank_project(analysis)
    top = analysis.settings.top
    if budget:
        rows = rows_to_review(ranking, analysis.settings, budget)[: options["top"] or None]
    else:
        rows = ranking.top(_ROWS_ON_SCREEN if top is None and output_format == "table" else top)
    note(*analysis.notes(), *ranking.notes)
    if output_format == "table":
        write_lines(ranking_lines(ranking, rows, budget), output)
    else:
        write_table(ranking.columns(rows), output_format, output)
