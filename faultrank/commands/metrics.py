"""`faultrank metrics`."""

import sys
from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank.commands.options.output import output_options
from faultrank.commands.options.releases import release_options
from faultrank.output.formats import FILE_FORMATS
from faultrank.output.terminal import note
from faultrank.render.columns import write_table, write_tables
from faultrank.wording import plural
from faultrank.workspace.analysis import analyse


@click.command("metrics")
@shared.path_argument
@shared.rev_option
@click.option("--releases", is_flag=True, help="Read every release, into one long table.")
@release_options
@click.option("--common", is_flag=True, help="Only the rows that every release has.")
@shared.level_option
@output_options((*FILE_FORMATS, "table"), on_terminal="table")
@shared.reading_options
@shared.compile_commands_option
def command(
    path: str,
    rev: str | None,
    releases: bool,
    tags: tuple[str, ...],
    last: int | None,
    pre_releases: bool,
    common: bool,
    output_format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Measure every class, function or file under PATH."""
    if releases or tags or last or pre_releases or common:
        if rev is not None:
            raise click.UsageError("--rev reads one revision: leave it out to read releases")
        from faultrank.features.metrics import release_tables
        from faultrank.workspace.survey import open_survey

        # A bar would be drawn among the rows as they stream to the screen.
        bar = output is not None or not sys.stdout.isatty()
        with open_survey(path, options, tags, last, pre_releases, shows_progress=bar) as survey:
            write_tables(release_tables(survey, common), output_format, output)
        note(*survey.notes())
        return
    analysis = analyse(path, rev, options, for_ranking=False)
    level = analysis.settings.chosen_level or "class"
    table = analysis.project.table(level)
    note(*analysis.notes())
    if not len(table["name"]):
        note(f"The project has no {plural(level)}: see --level.")
    write_table(table, output_format, output)
