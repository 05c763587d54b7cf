"""`faultrank report`."""

import sys
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import check_output, top_option
from faultrank.commands.options.releases import release_options
from faultrank.features.report.build import ROWS_SHOWN, report
from faultrank.features.report.past import Request
from faultrank.output.terminal import note
from faultrank.render.report.formats import FORMATS, report_format, write_report
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import ReleaseChoice


@click.command("report")
@shared.paths_argument
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    callback=lambda ctx, option, paths: [check_output(ctx, option, path) for path in paths],
    help="The file to write, such as report.html. Repeat it for several formats.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: by the name of each -o, else html]",
)
@click.option(
    "--since",
    metavar="REV|TIME",
    help="Compare with a revision, a day, or a time such as '1 day'.  [default: the last release]",
)
@release_options
@click.option("--backtest", is_flag=True, help="Add how well the ranking foretold past fixes.")
@click.option("--names", is_flag=True, help="Name authors, and the owners in CODEOWNERS.")
@top_option(f"Rows in the list of the riskiest; 0 for all.  [default: {ROWS_SHOWN}]")
@shared.rev_option
@shared.level_option
@shared.coverage_option
@shared.ranking_options
@shared.fix_source_options
@shared.reading_options
def command(
    paths: tuple[str, ...],
    outputs: list[Path | None],
    output_format: str | None,
    since: str | None,
    choice: ReleaseChoice,
    backtest: bool,
    names: bool,
    rev: str | None,
    **options: Any,
) -> None:
    """Report where the risk under PATH is, what changed, and what to do first."""
    if not outputs and output_format in (None, "html") and sys.stdout.isatty():
        raise click.UsageError("name the file to write: faultrank report -o report.html")
    formats = {output: report_format(output, output_format) for output in outputs or [None]}
    with Workspace(paths, options, rev) as workspace:
        reported = report(workspace, Request(since, choice, backtest, names))
    note(*reported.notices, *workspace.outages)
    for output, its_format in formats.items():
        write_report(reported.report, output, its_format)
        if output:
            note(f"Wrote {output}.")
