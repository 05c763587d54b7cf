"""`faultrank backtest`."""

import sys
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import check_output, output_options
from faultrank.features.backtest.run import RELEASES_TESTED, backtest
from faultrank.output.files import write_lines
from faultrank.output.formats import FILE_FORMATS, format_of
from faultrank.output.terminal import fit, note
from faultrank.render.backtest import backtest_lines
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import ReleaseChoice


@click.command("backtest")
@shared.paths_argument
@click.option("--tags", metavar="PATTERN", multiple=True, help="Test every release that matches.")
@click.option(
    "--last",
    type=Integer(min=1),
    metavar="N",
    help=f"Test the newest N.  [default: {RELEASES_TESTED} that share no fixes]",
)
@click.option("--pre-releases", is_flag=True, help="Let --tags match pre-releases too.")
@shared.fix_source_options
@click.option(
    "--export",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    callback=check_output,
    help="Write each row's chance and fixes here, for `evaluate` and `rank --train`.",
)
@shared.level_option
@shared.history_option
@output_options()
@shared.reading_options
def command(
    paths: tuple[str, ...],
    tags: tuple[str, ...],
    last: int | None,
    pre_releases: bool,
    export: Path | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Rank past releases of PATH as they were, and see which classes then needed a bug fix."""
    export_format = format_of(export, FILE_FORMATS)
    with Workspace(paths, options, in_history=True) as workspace:
        result = backtest(workspace, ReleaseChoice(tags, last, pre_releases))
    note(*result.notices, *workspace.outages)
    if export:
        write_table(result.labelled_columns(), export_format, export)
    if output_format == "table":
        *tables, verdict = backtest_lines(result)
        write_lines([*tables, verdict if output else fit(verdict, sys.stdout)], output)
    else:
        write_table(result.score_columns(), output_format, output)
        note(result.verdict)
