"""`faultrank check`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.check.checking import check
from faultrank.output.files import write_lines
from faultrank.output.terminal import note
from faultrank.render import check as messages
from faultrank.render.ci.services import CI_FORMATS, write_findings, write_json
from faultrank.workspace.workspace import Workspace

EXIT_FINDINGS = 1


@click.command("check")
@shared.paths_argument
@click.option(
    "--from-ref",
    metavar="REF",
    envvar="PRE_COMMIT_FROM_REF",
    help="Check a branch since its merge base with REF, not what is staged.",
)
@click.option(
    "--to-ref", metavar="REF", envvar="PRE_COMMIT_TO_REF", help="That branch.  [default: HEAD]"
)
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    metavar="PERCENT",
    help="How far code may go past the project's norm, or what it was.  [default: 15]",
)
@click.option("--warn-only", is_flag=True, default=None, help="Report findings, but exit 0.")
@output_options(("text", "json", *CI_FORMATS))
@shared.reading_options
def command(
    paths: tuple[str, ...],
    from_ref: str | None,
    to_ref: str | None,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Exit 1 if the staged change makes a class or function one of the project's most complex,
    or makes one of those clearly worse.

    With nothing staged, it judges the working tree. Limits are learned from the project.
    Only changes under PATH are judged.
    """
    with Workspace(paths or None, options, in_history=bool(from_ref)) as workspace:
        verdict = check(workspace, from_ref, to_ref)
    verdict.notes += map(str, workspace.outages)
    if output_format == "text":
        write_lines(messages.verdict_lines(verdict), output)
    elif output_format == "json":
        write_json(messages.rows(verdict), output)
    else:
        rules = list(messages.RULES.values())
        write_findings(messages.findings(verdict), rules, output_format, output)
    if output:  # a CI log should say why its job failed
        for line in messages.verdict_lines(verdict):
            note(click.unstyle(line))
    elif output_format != "text":
        note(messages.summary(verdict))
    if not verdict.passed:
        raise click.exceptions.Exit(EXIT_FINDINGS)
