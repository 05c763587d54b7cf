"""`faultrank predict`: rank the rows of any metric table."""

from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from faultrank.commands.options.output import output_options
from faultrank.commands.options.study import refuse_overwriting, table_options
from faultrank.output.formats import DATA_FORMATS
from faultrank.output.terminal import note
from faultrank.render.columns import write_table
from faultrank.study.plots.formats import plot_format
from faultrank.study.tables.headings import RESULTS
from faultrank.study.tables.prediction import RankedTable, rank_table
from faultrank.study.tables.roles import Choices
from faultrank_predictor.classifiers import CLASSIFIERS, SUPERVISED
from faultrank_predictor.methods import PREDICTORS
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.thresholds import CUTOFFS

_CLASSIFIER_LIST = "\n".join(f"  {name:<14} {about}" for name, about in CLASSIFIERS.items())


@click.command("predict", epilog=f"\b\nClassifiers:\n{_CLASSIFIER_LIST}")
@click.argument("table")
@click.option(
    "--predictor",
    type=click.Choice([*PREDICTORS, *SUPERVISED], case_sensitive=False),
    metavar="NAME",
    help=f"{', '.join(PREDICTORS)}; with --train: kdc, kdc-midpoint, ldc or a classifier. "
    "[default: consensus, or kdc with --train]",
)
@click.option(
    "--cutoff",
    type=click.Choice(CUTOFFS),
    default=50,
    metavar="10..90",
    show_default=True,
    help="The percentile above which CLA and CLAMI take a metric as high.",
)
@click.option(
    "--classifier",
    type=click.Choice(list(CLASSIFIERS), case_sensitive=False),
    metavar="NAME",
    help="What CLAMI and CLAMI+ train. [default: logistic]",
)
@click.option("--train", metavar="TABLE", help="A labelled table to learn from.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help="Only the N riskiest rows (0: all), riskiest first. [default: all, in the table's order]",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw each metric's power-law fit in this .png, .svg or .pdf file.",
)
@table_options
@output_options(DATA_FORMATS)
def command(
    table: str,
    predictor: str | None,
    cutoff: int,
    classifier: str | None,
    train: str | None,
    top: int | None,
    plot: Path | None,
    choices: Choices,
    output_format: str,
    output: Path | None,
) -> None:
    """Rank the rows of TABLE: CSV, TSV, ARFF, xlsx, Parquet, or - for standard input."""
    refuse_overwriting(output, [table, train])
    if plot:
        plot_format(plot)
    ranked = rank_table(table, choices, predictor, cutoff, classifier, train)
    note(*ranked.table.describe(), *ranked.notes)
    note(f"flagged {ranked.flagged.sum():,} of {len(ranked.flagged):,} rows")
    write_table(_shown(ranked, top, is_brief=output_format == "table"), output_format, output)
    if plot:
        from faultrank.study.plots.powerlaw import draw_power_laws

        draw_power_laws(ranked.table.metric_names, fill_missing(ranked.table.matrix()), plot)


def _shown(ranked: RankedTable, top: int | None, is_brief: bool) -> dict[str, NDArray[Any]]:
    columns, roles = ranked.columns(), ranked.table.roles
    if is_brief:
        kept = [column.name for column in (*roles.names, roles.size, roles.label) if column]
        columns = {name: columns[name] for name in (*kept, *RESULTS)}
    if not roles.names and (is_brief or top is not None):
        columns = {"row": np.arange(1, len(ranked.risk) + 1)} | columns
    if top is None:
        return columns
    rows = np.argsort(columns["rank"], kind="stable")
    rows = rows[columns["rank"][rows] <= top] if top else rows
    return {name: values[rows] for name, values in columns.items()}
