"""`faultrank evaluate`: compare methods on labelled tables."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from faultrank.commands.options.output import output_options
from faultrank.commands.options.study import refuse_overwriting, split_commas, table_options
from faultrank.output import files
from faultrank.output.terminal import note
from faultrank.render.columns import write_table
from faultrank.render.evaluation import TITLES, summary_lines, tests_as_data
from faultrank.study.evaluation.datasets import load_datasets
from faultrank.study.evaluation.results import comparable, compare_methods, evaluate_methods
from faultrank.study.evaluation.variants import choose_variants
from faultrank.study.plots.formats import PLOT_FORMATS, require_plotting
from faultrank.study.tables.roles import Choices
from faultrank_predictor.classifiers import SUPERVISED
from faultrank_predictor.measures import MEASURES
from faultrank_predictor.methods import PREDICTORS
from faultrank_predictor.supervised import FOLDS

if TYPE_CHECKING:
    from faultrank_predictor.statistics.comparison import Comparison

_METHODS = f"Without labels: {', '.join(PREDICTORS)}.\n\nCross-validated: {', '.join(SUPERVISED)}."


@click.command("evaluate", epilog=_METHODS)
@click.argument("tables", nargs=-1, required=True)
@click.option(
    "--methods",
    "--predictor",
    multiple=True,
    default=["unsupervised"],
    metavar="NAMES",
    help="Names from below, or unsupervised (the default), supervised or all. "
    "size and flag-all are always added.",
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
@click.option("--folds", type=click.IntRange(min=2), default=FOLDS, show_default=True)
@click.option(
    "--repeats",
    type=click.IntRange(min=1),
    help="Of cross-validation. [default: 10 below 600 rows, 3 up to 2,000, then 1]",
)
@click.option(
    "--statistics",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the tests of every pair of methods to this file, as JSON.",
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw the tests in this folder.",
)
@click.option("--plot-format", type=click.Choice(PLOT_FORMATS), default="png", show_default=True)
@click.option("-j", "--jobs", type=click.IntRange(min=1), help="[default: every core]")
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
    for path in (output, statistics):
        refuse_overwriting(path, tables)
    if plots:
        require_plotting()
    variants = choose_variants(*map(split_commas, (methods, cutoff, classifier)))
    datasets, notes = load_datasets([(None, table) for table in tables], choices)
    if (plots or statistics) and len(datasets) < 2:
        raise click.UsageError("--plots and --statistics compare methods over two or more tables")
    note(*notes)
    results = evaluate_methods(datasets, variants, folds, repeats, min_kappa, jobs)
    note(*results.attrs["notes"])

    if output_format == "table":
        can_test = min(comparable(results, measure).shape) >= 2
        tests = compare_methods(results, measure) if can_test else None
        files.write_lines(summary_lines(results, measure, tests), output)
    else:
        cutoffs = [int(cutoff) or None for cutoff in results["cutoff"].fillna(0)]
        columns = {name: results[name].to_numpy() for name in results.columns}
        write_table({**columns, "cutoff": cutoffs}, output_format, output)
    if statistics:
        data = tests_as_data(compare_methods(results, measure), measure)
        files.write_record(data, statistics)
    if plots:
        _draw(compare_methods(results, measure), measure, plots, plot_format)


def _draw(tests: "Comparison", measure: str, folder: Path, plot_format: str) -> None:
    from faultrank.study.plots.comparison import draw_comparison

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.UsageError(f"cannot make the folder {folder}: {error.strerror}") from error
    for path in draw_comparison(tests, TITLES[measure], folder, plot_format):
        note(f"drew {path}")
