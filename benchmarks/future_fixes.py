"""Ranks past releases, and scores each order against published labels of their later fixes.

    python -m benchmarks.future_fixes DATA/future-fixes CHECKOUTS

CHECKOUTS holds a clone of each project in DATA's manifest.csv, under the project's own name.
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.chance import fix_source, with_later_fixes
from faultrank.features.backtest.names import split_name
from faultrank.features.backtest.scores import score
from faultrank.features.rank.budget import within_budget
from faultrank.workspace.workspace import Workspace

BUDGETS = (1000, 2000, 5000, 10000)


def ranked(checkout: Path, commit: str) -> pd.DataFrame:
    with Workspace(checkout, {"level": "class"}, commit) as workspace:
        return with_later_fixes(fix_source(workspace), workspace.now(), "class")


def labelled_rows(ranking: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """The ranked classes that have a label. Namesakes in a file go by the nearest line."""
    ranking = ranking.assign(simple=[split_name(name)[-1] for name in ranking["name"]])
    labels = labels.rename(columns={"name": "simple", "line": "labelled_line"}).reset_index()
    pairs = ranking.merge(labels.drop(columns="sloc"), on=["path", "simple"])
    nearest = pairs.iloc[np.argsort((pairs.line - pairs.labelled_line).abs(), kind="stable")]
    return nearest.drop_duplicates("index").drop_duplicates("rank").sort_values("rank")


def order_scores(rows: pd.DataFrame) -> Iterator[dict[str, object]]:
    risks = {"default": -rows["rank"], "size": rows.sloc, "random": rows.sloc * 0}
    for order, risk in risks.items():
        measures = asdict(score(risk.to_numpy(float), rows.fixes.to_numpy()))
        yield {"order": order, "precision_at_20": measures["hits_in_top_20"] / 20, **measures}


def budget_scores(rows: pd.DataFrame) -> Iterator[dict[str, object]]:
    sloc, fixes = rows.sloc.to_numpy(), rows.fixes.to_numpy()
    orders = {
        "--budget": np.argsort(rows.review_place),
        "activity / (sloc + 200)": np.argsort(-rows.activity / (sloc + 200), kind="stable"),
        "riskiest first": np.arange(len(rows)),
        "smallest first": np.argsort(sloc, kind="stable"),
    }
    for name, order in orders.items():
        for budget in (budget for budget in BUDGETS if budget <= sloc.sum() / 2):
            chosen = within_budget(np.asarray(order), sloc, budget)
            yield {
                "order": name,
                "fixed_classes_found": np.count_nonzero(fixes[chosen]) / np.count_nonzero(fixes),
                "fixes_found": fixes[chosen].sum() / fixes.sum(),
                "listed_that_were_fixed": np.mean(fixes[chosen] > 0),
                "median_sloc": np.median(sloc[chosen]),
            }


def agreement(rows: pd.DataFrame) -> dict[str, int]:
    """The classes that the labels mark as fixed, beside those that a back-test does."""
    theirs, ours = rows.fixes > 0, rows.later_fixes > 0
    kinds = {
        "both": theirs & ours,
        "labels alone": theirs & ~ours,
        "back-test alone": ours & ~theirs,
    }
    return {kind: int(flags.sum()) for kind, flags in kinds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkouts", type=Path)
    arguments = parser.parse_args()
    found = wanted = 0
    orders, budgets, agreements = [], [], {}
    for release in pd.read_csv(arguments.data / "manifest.csv").itertuples():
        labels = pd.read_csv(arguments.data / release.file, keep_default_na=False)
        checkout = arguments.checkouts / Path(release.repo).name
        rows = labelled_rows(ranked(checkout, release.commit), labels)
        found, wanted = found + len(rows), wanted + len(labels)
        name = {"release": Path(release.file).stem}
        orders += [name | row for row in order_scores(rows)]
        budgets += [name | row for row in budget_scores(rows)]
        agreements[name["release"]] = agreement(rows)

    print(f"{found:,} of {wanted:,} labelled classes have a row ({found / wanted:.2%}).")
    measures = ["precision_at_20", "auc"]
    tables = [pd.DataFrame(orders).pivot_table(measures, "release", "order")]
    for results in (orders, budgets):
        by_release = pd.DataFrame(results).groupby(["order", "release"], sort=False).mean()
        tables.append(by_release.groupby("order", sort=False).mean())
    tables += [pd.DataFrame(agreements).T, pd.DataFrame(agreements).sum(axis=1)]
    for table in tables:
        print("", table.to_string(float_format="%.4f"), sep="\n")


if __name__ == "__main__":
    main()
