"""Reruns Ma, Qin and Zhu's (2014) comparison of KDC with six other classifiers."""

import argparse
from pathlib import Path

import faultrank
from benchmarks.papers.tables import find_tables, show, with_means

TABLES = [
    *("JM1", "KC3", "MC1", "MC2", "MW1", "PC1", "PC2", "PC3", "PC4", "PC5", "cm1", "kc2"),
    *("ar1", "ar3", "ar4", "ar5", "ar6"),
]
COMPARED = ["kdc", "tree", "naive-bayes", "random-forest", "adaboost", "smote", "lda"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds the DefectData tables")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    tables = find_tables(arguments.data, TABLES)

    results = faultrank.evaluate(tables, "supervised", jobs=arguments.jobs)
    show("F1, by repeated stratified ten-fold cross-validation", with_means(results, "f1"))
    show("AUC", with_means(results, "auc").tail(1))

    tests = faultrank.compare(results[results["method"].isin(COMPARED)], "f1")
    kdc = tests.methods.index("kdc")
    wins = (tests.scores.argmax(axis=1) == kdc).sum()
    print(f"Of the paper's seven methods, KDC has the best F1 on {wins} of {len(tables)} tables.")
    print(f"Iman-Davenport p = {tests.iman_davenport_p:.3f}")
    for method, p in zip(tests.methods, tests.p_mann_whitney[kdc], strict=True):
        if method != "kdc":
            print(f"Mann-Whitney p against {method}: {p:.3f}")


if __name__ == "__main__":
    main()
