"""Made-up metric tables, and the public ones that FAULTRANK_DATA points to."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from faultrank.study.tables.table import load_table

DATA = Path(os.environ.get("FAULTRANK_DATA", ""))
needs_data = pytest.mark.skipif(
    not os.environ.get("FAULTRANK_DATA"),
    reason="FAULTRANK_DATA does not name the folder with the public defect tables",
)


def public_paths(group="*"):
    return {path.stem: path for path in sorted(DATA.glob(f"defect-sets/{group}/*"))}


@cache
def public_table(name):
    """The metrics, sizes and labels of a public table."""
    table = load_table(public_paths()[name])
    return table.matrix(), table.size(slice(None)), table.labels() > 0


def expected(name):
    return pd.read_csv(DATA / "expected" / f"{name}.csv")


def sample_frame(rows=60, seed=0):
    """Classes whose metrics and bugs grow with their size."""
    random = np.random.default_rng(seed)
    size = random.lognormal(5, 1.3, rows)

    def noisy(power):
        return size**power * random.lognormal(0, 0.4, rows)

    return pd.DataFrame(
        {
            "name": [f"Größe{row}" for row in range(rows)],
            "loc": size.astype(int) + 1,
            "wmc": noisy(0.6).astype(int),
            "cbo": noisy(0.4).astype(int),
            "effort": noisy(1.3).round(2),
            "bug": (noisy(0.5) > 17) * random.integers(1, 4, rows),
        }
    )


def saved(folder, content, name="table.csv"):
    """Write a DataFrame, text or bytes, and return the path."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
