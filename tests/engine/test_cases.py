"""Each folder of sources under fixtures/ gives the values in its expected.json.

That file lists every class, and any functions and files worth checking.
"""

import json

import pytest

from support.engine import FIXTURES, by_name, project_of, rows, sources_in

CASES = sorted(path.parent for path in FIXTURES.glob("*/*/expected.json"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    expected = json.loads((case / "expected.json").read_text())
    sources = sources_in(case)
    project = project_of(sources)

    assert {file.path: file.facts.problem for file in project.files} == dict.fromkeys(sources, "")
    assert sorted(row["name"] for row in rows(project, "class")) == sorted(expected["classes"])
    for key, level in (("classes", "class"), ("functions", "function"), ("files", "file")):
        found = by_name(project, level)
        for name, values in expected.get(key, {}).items():
            assert {metric: found[name][metric] for metric in values} == values, name
