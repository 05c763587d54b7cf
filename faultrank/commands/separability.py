"""`faultrank separability`: how far a table's defective and clean rows can be told apart."""

from pathlib import Path

import click

from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import output_options
from faultrank.commands.options.study import table_options
from faultrank.output.files import will_read
from faultrank.output.formats import TABLE_FORMATS
from faultrank.output.terminal import note
from faultrank.render.table_formats import write_table
from faultrank.study.plots.formats import PLOT_FORMATS, require_plotting
from faultrank.study.separability import project_table
from faultrank.study.tables.roles import Choices
from faultrank_predictor.supervised import FOLDS


@click.command("separability")
@click.argument("table")
@click.option("--folds", type=Integer(min=2), default=FOLDS, show_default=True)
@table_options
@output_options((*TABLE_FORMATS, *PLOT_FORMATS))
def command(
    table: str, folds: int, choices: Choices, output_format: str, output: Path | None
) -> None:
    """Project the labelled rows of TABLE on held-out linear and kernel discriminants.

    Prints how well each parts the defective rows from the clean. `-o plot.png` draws them, and
    csv and json give each row's projections.
    """
    will_read(table)
    if output_format in PLOT_FORMATS:
        require_plotting()
    result = project_table(table, choices, folds)
    note(*result.notes)
    if output_format == "table":
        write_table(result.summary(), output_format, output)
    elif output_format in TABLE_FORMATS:
        write_table(result.rows(), output_format, output)
    else:
        from faultrank.study.plots.separability import draw_separability

        draw_separability(result.dataset, result.projected, output_format, output)
