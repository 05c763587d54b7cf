"""`faultrank explain`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.explain import explain
from faultrank.output.files import write_lines, write_record
from faultrank.output.terminal import note
from faultrank.render.explain import explanation_lines
from faultrank.workspace.workspace import Workspace


@click.command("explain")
@click.argument("name")
@shared.paths_argument
@click.option("--details", is_flag=True, help="Also each predictor's vote, and every metric.")
@shared.rev_option
@shared.level_option
@shared.coverage_option
@shared.ranking_options
@output_options(("table", "json"))
@shared.reading_options
@shared.compile_commands_option
def command(
    name: str,
    paths: tuple[str, ...],
    details: bool,
    rev: str | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Show what lies behind the rank of a class, function or file.

    NAME is its name, the last part of its name, or its path:line.
    """
    with Workspace(paths, options, rev) as workspace:
        explained = explain(workspace, name)
    note(*explained.notices, *workspace.outages)
    if output_format == "json":
        write_record(explained.explanation, output)
    else:
        write_lines(explanation_lines(explained.explanation, details), output)
