"""Reruns "A Novel Approach for Software Defect Prediction Based on the Power Law Function"."""

import argparse
from pathlib import Path

import pandas as pd

import faultrank
from benchmarks.papers.tables import find_tables, show, with_means
from faultrank.study.tables.table import load_table
from faultrank_predictor.powerlaw import fit_curve

TABLES = [
    *("camel-1.6", "forrest-0.8", "synapse-1.0", "berek", "intercafe", "termoproject", "pbeans2"),
    *("ar1", "ar4", "ar5", "Apache", "Safe"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds the DefectData tables")
    tables = find_tables(parser.parse_args().data, TABLES)

    camel = load_table(tables["camel-1.6"])
    curves = zip(camel.metric_names, map(fit_curve, camel.matrix().T), strict=True)
    fits = {name: {**fit._asdict(), "threshold": fit.threshold} for name, fit in curves if fit}
    show("Table 1: the fits on camel-1.6", pd.DataFrame(fits).T, decimals=4)

    results = faultrank.evaluate(tables, ["powerlaw", "cla", "clami", "kmeans", "xmeans"])
    for measure in ("precision", "recall", "f1"):
        show(f"Tables 4-6: {measure}", with_means(results, measure))


if __name__ == "__main__":
    main()
