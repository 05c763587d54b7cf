"""Reruns Ronchieri, Canaparo and Belgiovine's (2020) study of CLAMI and CLAMI+, on any tables.

The paper's accuracy appears to be agreement with CLAMI's own labels. That is printed beside the
accuracy against real defects, for the tables that have them.
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.papers.tables import show
from faultrank.study.tables.table import Table, load_table
from faultrank_predictor.clami import fit_clami
from faultrank_predictor.classifiers import CLASSIFIERS, STAND_INS, learner_for
from faultrank_predictor.errors import TrainingError
from faultrank_predictor.measures import measure
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.supervised import held_out
from faultrank_predictor.thresholds import CUTOFFS

COLUMNS = ["agreement with own labels", "kappa of that agreement", "accuracy on real defects"]


def trials(table: Table, classifiers: list[str]) -> Iterator[tuple[object, ...]]:
    matrix = table.matrix()
    real = table.labels() if table.roles.label else np.full(len(matrix), np.nan)
    settings = product(table.populations().values(), ("clami", "clami+"), CUTOFFS, classifiers)
    for rows, method, cutoff, classifier in settings:
        X, learner = fill_missing(matrix[rows]), learner_for(classifier)
        model = fit_clami(X, cutoff, plus=method == "clami+", learner=learner)
        own = model.labelling.flags(X)
        accuracy = 1 - pd.Series(np.abs(model.flags(X) - real[rows])).mean()
        with suppress(TrainingError):  # at an extreme cutoff, every row may get the same label
            agreement = measure(own, *next(held_out(learner, X, own, repeats=1)), size=None)
            yield method, cutoff, classifier, agreement["accuracy"], agreement["kappa"], accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", help="metric tables, with or without labels")
    parser.add_argument("--all", action="store_true", help="17 classifiers, not the paper's best 4")
    arguments = parser.parse_args()
    classifiers = list(CLASSIFIERS if arguments.all else STAND_INS)
    rows = [row for path in arguments.tables for row in trials(load_table(path), classifiers)]
    results = pd.DataFrame(rows, columns=["method", "cutoff", "classifier", *COLUMNS])
    print(f"{', '.join(STAND_INS)} are scikit-learn stand-ins for Weka's classifiers.\n")
    for key in ("method", "classifier", "cutoff"):
        show(f"Means by {key}", results.groupby(key)[COLUMNS].mean())


if __name__ == "__main__":
    main()
