"""Reruns Ronchieri, Canaparo and Belgiovine's (2020) study on a back-test's export of Geant4.

docs/evidence/papers.md has the command that exports the table.
"""

import argparse

import pandas as pd

import faultrank
from benchmarks.papers.clami import COLUMNS, trials
from benchmarks.papers.tables import show
from faultrank.study.tables.table import load_table
from faultrank_predictor.classifiers import STAND_INS

MEASURES = ["accuracy", "precision", "recall", "kappa", "auc"]


def common_classes(table: pd.DataFrame) -> pd.DataFrame:
    """Those whose names are in every release, as in the paper."""
    releases_of_name = table.groupby("name")["release"].transform("nunique")
    return table[releases_of_name == table["release"].nunique()].drop_duplicates(
        ["release", "name"]
    )


def report(title: str, results: pd.DataFrame) -> None:
    title += f", over the {results['dataset'].nunique()} releases with a fix"
    show(title, results.groupby("method", sort=False)[MEASURES].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", help="the CSV file of `faultrank backtest --export`")
    table = pd.read_csv(parser.parse_args().export)
    common = common_classes(table)
    print(
        f"{table['release'].nunique()} releases, {common['name'].nunique()} classes in all of "
        f"them, {(common['fixes'] > 0).mean():.1%} of which are later named as fixed.\n"
    )
    methods = ["clami", "clami+"]
    report("Median cutoff", faultrank.evaluate(common, [*methods, "kmeans"], classifiers=STAND_INS))
    report(
        "Each cutoff, with j48",
        faultrank.evaluate(common, methods, cutoffs="all", classifiers="j48"),
    )
    own = pd.DataFrame(
        trials(load_table(common), ["j48"]), columns=["method", "cutoff", "classifier", *COLUMNS]
    )
    show("Means over the cutoffs, with j48", own.groupby("method")[COLUMNS].mean())


if __name__ == "__main__":
    main()
