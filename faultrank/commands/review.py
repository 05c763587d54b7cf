"""`faultrank review`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.features.review.reviewing import review
from faultrank.output.files import write_lines, write_record
from faultrank.output.terminal import note
from faultrank.render.ci.services import CI_FORMATS, write_findings
from faultrank.render.review.data import RULES, review_findings, review_record
from faultrank.render.review.markdown import review_markdown
from faultrank.render.review.terminal import review_lines
from faultrank.workspace.workspace import Workspace


@click.command("review")
@shared.paths_argument
@click.option(
    "--from-ref", metavar="REF", help="Review what was done since REF.  [default: the main branch]"
)
@click.option("--to-ref", metavar="REF", help="Review this revision, not the working tree.")
@click.option("--all", "in_full", is_flag=True, help="List everything, not one screen.")
@click.option(
    "--comment", is_flag=True, help="In GitHub Actions or GitLab CI, post it on the pull request."
)
@shared.coverage_option
@shared.history_option
@output_options(("text", "markdown", "json", *CI_FORMATS))
@shared.reading_options
def command(
    paths: tuple[str, ...],
    from_ref: str | None,
    to_ref: str | None,
    in_full: bool,
    comment: bool,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Show what to read first in this branch and its uncommitted work, and what it may lack.

    It exits 0 whatever it finds. Only changes under PATH are shown.
    """
    with Workspace(paths or None, options, in_history=True) as workspace:
        result = review(workspace, from_ref, to_ref)
    note(*result.notices, *workspace.outages)
    if output_format == "json":
        write_record(review_record(result), output)
    elif output_format in CI_FORMATS:
        write_findings(list(review_findings(result)), RULES, output_format, output)
    else:
        render = review_lines if output_format == "text" else review_markdown
        write_lines(render(result, in_full), output)
    if comment:
        from faultrank.output.comments import post_comment

        note(post_comment("\n".join(review_markdown(result)), workspace.location.scopes))
