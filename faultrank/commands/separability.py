"""`faultrank separability`: how far a table's defective and clean rows can be told apart."""

from pathlib import Path

import click

from faultrank.commands.options.output import output_options
from faultrank.commands.options.study import refuse_overwriting, table_options
from faultrank.output.formats import TABLE_FORMATS
from faultrank.output.terminal import note
from faultrank.render.columns import write_table
from faultrank.study.evaluation.datasets import load_datasets
from faultrank.study.evaluation.separability import projections, separation
from faultrank.study.plots.formats import PLOT_FORMATS, require_plotting
from faultrank.study.tables.roles import Choices
from faultrank.study.tables.table import about
from faultrank_predictor.supervised import FOLDS


@click.command("separability")
@click.argument("table")
@click.option("--folds", type=click.IntRange(min=2), default=FOLDS, show_default=True)
@table_options
@output_options((*TABLE_FORMATS, *PLOT_FORMATS))
def command(
    table: str, folds: int, choices: Choices, output_format: str, output: Path | None
) -> None:
    """Project the labelled rows of TABLE on held-out linear and kernel discriminants.

    Prints how well each parts the defective rows from the clean. `-o plot.png` draws them, and
    csv and json give each row's projections.
    """
    refuse_overwriting(output, [table])
    if output_format in PLOT_FORMATS:
        require_plotting()
    (dataset, *other_releases), notes = load_datasets([(None, table)], choices)
    if other_releases:
        raise click.UsageError(f"{table} holds several releases: give a table of one")
    with about(table):
        projected = projections(dataset, folds)
    note(*notes)
    if output_format == "table":
        write_table(separation(dataset, projected), output_format, output)
    elif output_format in TABLE_FORMATS:
        write_table({"defective": dataset.labels, **projected}, output_format, output)
    else:
        from faultrank.study.plots.separability import draw_separability

        draw_separability(dataset, projected, output_format, output)
