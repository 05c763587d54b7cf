"""`mi` is radon's formula applied to our own volume, complexity and line counts."""

import pytest
from radon.metrics import mi_compute

from support.engine import FIXTURES, project_of, rows, sources_in


@pytest.fixture(scope="module")
def project():
    branches = "".join(f"    if x == {number}: return {number}\n" for number in range(400))
    extremes = {"empty.py": "", "worst.py": f"def worst(x):\n{branches}"}
    return project_of(sources_in(FIXTURES) | extremes)


@pytest.mark.parametrize(
    ("level", "complexity"), [("class", "wmc"), ("function", "cc"), ("file", "cc")]
)
def test_mi_follows_radons_formula(project, level, complexity):
    found = rows(project, level)
    assert len({row["mi"] for row in found}) > 20
    for row in found:
        comment_percent = 100 * row["comment_lines"] / max(row["sloc"], 1)
        expected = mi_compute(row["h_volume"], row[complexity], row["sloc"], comment_percent)
        assert row["mi"] == pytest.approx(expected, abs=0.001), row["name"]
