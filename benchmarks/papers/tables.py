"""What the reruns share: finding the public tables, and printing results."""

from pathlib import Path

import pandas as pd


def find_tables(folder: Path, names: list[str]) -> dict[str, Path]:
    """The CSV or ARFF file of each name, anywhere under `folder`."""
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".csv", ".arff"))
    by_name = {path.stem.casefold(): path for path in files}
    if missing := [name for name in names if name.casefold() not in by_name]:
        raise SystemExit(f"{folder} lacks these tables: {', '.join(missing)}")
    return {name: by_name[name.casefold()] for name in names}


def show(title: str, table: pd.DataFrame, decimals: int = 3) -> None:
    print(title, table.to_string(float_format=f"%.{decimals}f", na_rep="-"), "", sep="\n")


def with_means(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Tables by methods, with a last row of means."""
    table = results.pivot_table(measure, "dataset", "method", sort=False)
    table.loc["mean"] = table.mean()
    return table
