"""`faultrank evaluate`: compare methods on labelled tables."""

from pathlib import Path

import click

from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import check_output, output_options
from faultrank.commands.options.study import split_commas, table_options
from faultrank.output import files
from faultrank.output.terminal import note
from faultrank.render.evaluation import TITLES, result_columns, summary_lines, tests_as_data
from faultrank.render.table_formats import write_table
from faultrank.study.evaluation.results import compare_methods, evaluate_tables
from faultrank.study.evaluation.variants import choose_variants
from faultrank.study.plots.formats import PLOT_FORMATS, require_plotting
from faultrank.study.tables.roles import Choices
from faultrank_predictor.classifiers import SUPERVISED
from faultrank_predictor.measures import MEASURES
from faultrank_predictor.names import PREDICTORS
from faultrank_predictor.supervised import FOLDS

_METHODS = (
    f"Without labels: {', '.join(PREDICTORS)}.\n\nCross-validated: {', '.join(SUPERVISED)}.\n\n"
    "From a back-test's export: default (the order of rank), activity."
)


@click.command("evaluate", epilog=_METHODS)
@click.argument("tables", nargs=-1, required=True)
@click.option(
    "--methods",
    "--predictor",
    multiple=True,
    default=["unsupervised"],
    metavar="NAMES",
    help="Names from below, or unsupervised (the default), supervised or all. "
    "size and flag-all always stand beside them.",
)
@click.option(
    "--cutoff",
    multiple=True,
    default=["50"],
    metavar="LIST",
    help="Cutoffs from 10, 20, ..., 90, or all. [default: 50]",
)
@click.option(
    "--classifier",
    multiple=True,
    default=["logistic"],
    metavar="NAMES",
    help="What CLAMI and CLAMI+ train (see predict --help), or all. [default: logistic]",
)
@click.option(
    "--measure",
    type=click.Choice(MEASURES, case_sensitive=False),
    default="auc",
    show_default=True,
    help="What to show by table, test and plot.",
)
@click.option("--min-kappa", type=float, help="Keep only methods whose mean kappa is above this.")
@click.option("--folds", type=Integer(min=2), default=FOLDS, show_default=True)
@click.option(
    "--repeats",
    type=Integer(min=1),
    help="Of cross-validation. [default: 10 below 600 rows, 3 up to 2,000, then 1]",
)
@click.option(
    "--statistics",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=check_output,
    help="Write the tests of every pair of methods to this file, as JSON.",
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw the tests in this folder.",
)
@click.option("--plot-format", type=click.Choice(PLOT_FORMATS), default="png", show_default=True)
@click.option("-j", "--jobs", type=Integer(min=1), help="[default: every core]")
@table_options
@output_options()
def command(
    tables: tuple[str, ...],
    methods: tuple[str, ...],
    cutoff: tuple[str, ...],
    classifier: tuple[str, ...],
    measure: str,
    min_kappa: float | None,
    folds: int,
    repeats: int | None,
    statistics: Path | None,
    plots: Path | None,
    plot_format: str,
    jobs: int | None,
    choices: Choices,
    output_format: str,
    output: Path | None,
) -> None:
    """Measure methods against the real labels of TABLES, and test whether they differ."""
    files.will_read(*tables)
    if plots:
        require_plotting()
    variants = choose_variants(*map(split_commas, (methods, cutoff, classifier)))
    sources = [(None, table) for table in tables]
    results = evaluate_tables(sources, choices, variants, folds, repeats, min_kappa, jobs)
    tests = compare_methods(results, measure) if statistics or plots else None
    note(*results.attrs["notes"])
    if output_format == "table":
        files.write_lines(summary_lines(results, measure), output)
    else:
        write_table(result_columns(results), output_format, output)
        note(*tests.cautions if tests else ())
    if tests and statistics:
        files.write_record(tests_as_data(tests, measure), statistics)
    if tests and plots:
        from faultrank.study.plots.comparison import draw_comparison

        for path in draw_comparison(tests, TITLES[measure], plots, plot_format):
            note(f"drew {path}")
