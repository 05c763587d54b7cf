"""`faultrank log`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options, top_option
from faultrank.features.log import log, name_and_paths
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render.log import log_lines
from faultrank.render.table_formats import write_table
from faultrank.workspace.workspace import Workspace

_COMMITS_ON_SCREEN = 20


@click.command("log")
@click.argument("name", required=False)
@click.option(
    "--path",
    "paths",
    metavar="PATH",
    multiple=True,
    help="The project, or a part of it.  [default: .]",
)
@click.option(
    "--since",
    metavar="REV|DATE",
    help="A revision, a day, or a time such as '2 weeks'.  [default: 3 years]",
)
@click.option("--fixes", "only_fixes", is_flag=True, help="List only the bug fixes.")
@top_option(f"Commits to list; 0 for all.  [default: {_COMMITS_ON_SCREEN} in a table, else all]")
@shared.rev_option
@shared.level_option
@shared.fix_rule_options
@output_options()
@shared.reading_options
def command(
    name: str | None,
    paths: tuple[str, ...],
    since: str | None,
    only_fixes: bool,
    top: int | None,
    rev: str | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """List a project's commits, and say which are bug fixes and why.

    With the NAME of a class, function or file, list those that changed its own code.
    """
    name, where = name_and_paths(name, paths)
    with Workspace(where, options, rev) as workspace:
        result = log(workspace, name, since, only_fixes)
    note(*result.notices, *workspace.outages)
    if output_format == "table":
        write_lines(log_lines(result, _COMMITS_ON_SCREEN if top is None else top), output)
    else:
        write_table(result.columns(top), output_format, output)
