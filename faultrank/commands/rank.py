"""`faultrank rank`."""

from pathlib import Path
from typing import Any

import click

from faultrank import source_options as shared
from faultrank.analysis import analyse
from faultrank.options import output_options
from faultrank.output.files import write_lines
from faultrank.output.ranking_text import ranking_lines
from faultrank.output.tables import write_table
from faultrank.output.terminal import note
from faultrank.ranking import rank_project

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
@shared.ranking_options
@output_options()
@shared.reading_options
@shared.compile_commands_option
def command(
    path: str, rev: str | None, output_format: str, output: Path | None, **options: Any
) -> None:
    """List the classes under PATH that are most likely to need a bug fix, and why."""
    analysis = analyse(path, rev, options, for_ranking=True)
    ranking = rank_project(analysis)
    for message in analysis.notes() + ranking.notes:
        note(message)
    top = analysis.settings.top
    if output_format == "table":
        rows = ranking.top(_ROWS_ON_SCREEN if top is None else top)
        write_lines(ranking_lines(ranking, rows), output)
    else:
        write_table(ranking.columns(ranking.top(top)), output_format, output)
