"""`faultrank plan`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options, top_option
from faultrank.features.plan.planning import TOP, plan
from faultrank.output.files import write_lines, write_record
from faultrank.output.terminal import note
from faultrank.render.plan import plan_lines
from faultrank.workspace.workspace import Workspace


@click.command("plan")
@shared.paths_argument
@top_option("Actions to list; 0 for all.", default=TOP, show_default=True)
@click.option(
    "--since",
    metavar="REV|DATE",
    help="Show the plan as it was then, and what became of each action.",
)
@shared.coverage_option
@click.option(
    "--coverage-then",
    metavar="FILE",
    multiple=True,
    help="With --since, the coverage report that the plan had then.",
)
@shared.rev_option
@shared.fix_rule_options
@output_options(("table", "json"))
@shared.reading_options
def command(
    paths: tuple[str, ...],
    top: int,
    since: str | None,
    coverage_then: tuple[str, ...],
    rev: str | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """List the few things to do under PATH that buy most for the least work."""
    with Workspace(paths, options, rev) as workspace:
        planned = plan(workspace, top, since, coverage_then)
    note(*planned.notices, *workspace.outages)
    if output_format == "json":
        write_record(planned.plan, output)
    else:
        write_lines(plan_lines(planned.plan), output)
