"""Holds `chance`, the order and `--budget` against the fixes of the year that followed.

    python -m benchmarks.chance CHECKOUT... [--years 6] [--jobs N] [--export ROWS.csv]

Each checkout is ranked at every level as its main line stood one, two, ... years before its last
commit. The fixes are those that `faultrank backtest` finds in commit messages.
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from faultrank.features.backtest.calibration import bands_of
from faultrank.features.backtest.from_commits import CommitFixes
from faultrank.features.backtest.model import FEWEST_FIXED_IN_A_RELEASE
from faultrank.features.backtest.scores import score
from faultrank.features.backtest.windows import Window
from faultrank.features.rank.budget import review_order, within_budget
from faultrank.features.rank.ranking import rank_project
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import YEAR_SECONDS, Release, ReleaseChoice, parse_tag

LEVELS = ("class", "function", "file")
BUDGET = 0.05  # of a level's lines
SHUFFLES = 20
PAST_FIXES = {"0": 0, "1-2": 2, "3-5": 5, "6+": np.inf}


def fix_source(workspace: Workspace) -> CommitFixes:
    return CommitFixes(workspace, workspace.releases(ReleaseChoice(), required=False).releases)


def with_later_fixes(source: CommitFixes, past: Revision, level: str) -> pd.DataFrame:
    """What `faultrank rank` gives, in the order of `--budget`, with the next year's fixes."""
    commit, ranking = past.snapshot.commit, rank_project(past, level)
    release = Release(commit, commit, source.repository.commit_time(commit), *parse_tag("v1.0"))
    counts = source.count(past, level, Window(release, "", True, release.time + YEAR_SECONDS))
    rows = review_order(ranking).tolist()
    table = pd.DataFrame(ranking.columns(rows)).reset_index(names="review_place")
    return table.assign(later_fixes=[counts[row] for row in rows])


def snapshots(checkout: Path, years: int, jobs: int | None) -> Iterator[pd.DataFrame]:
    columns = ["review_place", "rank", "sloc", "activity", "past_fixes", "chance", "later_fixes"]
    with Workspace(checkout, {"jobs": jobs}, in_history=True, shows_progress=False) as workspace:
        source, repository = fix_source(workspace), workspace.repository
        head = repository.commit("HEAD")
        for back in range(1, years + 1):
            time = repository.commit_time(head) - back * YEAR_SECONDS
            if commit := repository.main_line_at(time, head):
                past = workspace.at(commit)
                for level in LEVELS:
                    table = with_later_fixes(source, past, level)[columns]
                    yield table.assign(level=level, project=checkout.name, years_back=back)


def calibration(rows: pd.DataFrame) -> pd.DataFrame:
    bands = bands_of(rows.chance.to_numpy(), rows.later_fixes.to_numpy())
    return pd.DataFrame(map(asdict, bands), index=[f"{b.low:.0%}-{b.high:.0%}" for b in bands])


def said_and_happened(rows: pd.DataFrame, by: object) -> pd.DataFrame:
    groups = rows.assign(is_fixed=rows.later_fixes > 0).groupby(["level", by], observed=True)
    return groups.agg(
        rows=("chance", "size"), said=("chance", "mean"), happened=("is_fixed", "mean")
    )


def order_scores(rows: pd.DataFrame) -> pd.Series:
    sloc, fixes = rows.sloc.to_numpy(), rows.later_fixes.to_numpy()
    default, size = score(-rows["rank"].to_numpy(float), fixes), score(sloc.astype(float), fixes)
    budget, shuffle = int(BUDGET * sloc.sum()), np.random.default_rng(0).permutation

    def found(order: np.ndarray) -> float:
        return fixes[within_budget(order, sloc, budget)].sum() / fixes.sum()

    return pd.Series(
        {
            "top_20": default.hits_in_top_20 / 20,
            "by_size": size.hits_in_top_20 / 20,
            "at_random": np.mean(fixes > 0),
            "auc": default.auc,
            "auc_of_size": size.auc,
            "in_budget": found(np.argsort(rows.review_place.to_numpy())),
            "riskiest_first": found(np.argsort(rows["rank"].to_numpy())),
            "random_pick": np.mean([found(shuffle(len(rows))) for _ in range(SHUFFLES)]),
        }
    )


def tables(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    stated, snapshot = rows.dropna(subset="chance"), ["level", "project", "years_back"]
    yield stated.groupby("level").apply(calibration).drop(columns=["low", "high"])
    edges = [-1, *PAST_FIXES.values()]
    yield said_and_happened(stated, pd.cut(stated.past_fixes, edges, labels=list(PAST_FIXES)))
    yield said_and_happened(stated[stated.chance >= 0.1], "project")
    scored = rows.groupby(snapshot).filter(
        lambda one: FEWEST_FIXED_IN_A_RELEASE <= np.count_nonzero(one.later_fixes) < len(one)
    )
    scores = scored.groupby(snapshot).apply(order_scores)
    yield scores.groupby(["level", "project"]).mean()
    yield scores.groupby("level").mean().assign(snapshots=scores.groupby("level").size())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--years", type=int, default=6)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--export", type=Path)
    given = parser.parse_args()
    rows = pd.concat(
        (table for path in given.checkouts for table in snapshots(path, given.years, given.jobs)),
        ignore_index=True,
    )
    if given.export:
        rows.to_csv(given.export, index=False)
    for table in tables(rows):
        print(table.to_string(float_format="%.3f"), end="\n\n")


if __name__ == "__main__":
    main()
