"""`faultrank metrics`."""

from pathlib import Path
from typing import Any

import click

from faultrank import source_options as shared
from faultrank.analysis import analyse
from faultrank.options import DATA_FORMATS, output_options
from faultrank.output.tables import write_table
from faultrank.output.terminal import note
from faultrank.wording import plural


@click.command("metrics")
@shared.path_argument
@shared.rev_option
@shared.level_option
@output_options(DATA_FORMATS)
@shared.reading_options
def command(
    path: str, rev: str | None, output_format: str, output: Path | None, **options: Any
) -> None:
    """Measure every class, function or file under PATH."""
    analysis = analyse(path, rev, options, for_ranking=False)
    level = analysis.settings.level or "class"
    table = analysis.project.table(level)
    for message in analysis.notes():
        note(message)
    if not len(table["name"]):
        note(f"The project has no {plural(level)}: see --level.")
    write_table(table, output_format, output)
