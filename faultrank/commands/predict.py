"""`faultrank predict`: rank the rows of any metric table."""

from pathlib import Path

import click

from faultrank.commands.options.output import output_options, top_option
from faultrank.commands.options.study import table_options
from faultrank.output.files import will_read
from faultrank.output.formats import DATA_FORMATS
from faultrank.output.terminal import note
from faultrank.render.table_formats import write_table
from faultrank.study.plots.formats import plot_format
from faultrank.study.prediction import rank_table
from faultrank.study.tables.roles import Choices
from faultrank_predictor.classifiers import CLASSIFIERS, SUPERVISED
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.names import PREDICTORS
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
@top_option(
    "Only the N riskiest rows (0: all), riskiest first. [default: all, in the table's order]"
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
    will_read(*filter(None, [table, train]))
    if plot:
        plot_format(plot)
    ranked = rank_table(table, choices, predictor, cutoff, classifier, train)
    note(*ranked.notes)
    note(f"flagged {ranked.flagged.sum():,} of {len(ranked.flagged):,} rows")
    write_table(ranked.shown(top, is_brief=output_format == "table"), output_format, output)
    if plot:
        from faultrank.study.plots.powerlaw import draw_power_laws

        draw_power_laws(ranked.table.metric_names, fill_missing(ranked.table.oriented()), plot)
