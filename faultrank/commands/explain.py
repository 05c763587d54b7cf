"""`faultrank explain`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.explain import explain_name
from faultrank.output.files import write_lines, write_record
from faultrank.output.terminal import note
from faultrank.render.explain import explanation_lines
from faultrank.workspace.analysis import analyse


@click.command("explain")
@click.argument("name")
@shared.path_argument
@shared.rev_option
@shared.level_option
@shared.ranking_options
@output_options(("table", "json"))
@shared.reading_options
@shared.compile_commands_option
def command(
    name: str, path: str, rev: str | None, output_format: str, output: Path | None, **options: Any
) -> None:
    """Show what lies behind the rank of a class, function or file.

    NAME is its name, the last part of its name, or its path:line.
    """
    analysis = analyse(path, rev, options, for_ranking=True)
    explanation, ranking = explain_name(analysis, name)
    note(*analysis.notes(), *ranking.notes)
    if output_format == "json":
        write_record(explanation, output)
    else:
        write_lines(explanation_lines(explanation), output)
