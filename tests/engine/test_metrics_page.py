"""docs/reference/metrics.md says what the registry, the engine and the limits say."""

import re

import lizard
import pytest
from radon.complexity import cc_visit

from faultrank_extractor.metrics.registry import METRICS
from faultrank_extractor.model import limits
from support.engine import FIXTURES, by_name, project_of

PAGE = (FIXTURES.parent / "docs/reference/metrics.md").read_text()
EXAMPLE_ROWS = {"class": "Till", "function": "Till.add", "file": "till.py"}


def table_under(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines[2:]]


def test_each_metric_has_its_definition_and_its_example_values():
    project = project_of({"till.py": re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]})
    rows = [by_name(project, level)[name] for level, name in EXAMPLE_ROWS.items()]
    assert table_under("The columns") == [
        [f"`{name}`", metric.definition, *(f"{row[name]:g}" if name in row else "" for row in rows)]
        for name, metric in METRICS.items()
    ]


def test_each_limit_is_stated():
    values = [f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert [value for _, value in table_under("Limits")] == values


@pytest.mark.parametrize(
    ("row", "body"),
    [
        ("`finally`", "try: pass\n finally: pass"),
        ("`assert`; `else` after a loop or `try`", "assert x"),
        ("A last catch-all `case`", "match x:\n  case _: pass"),
    ],
)
def test_the_stated_differences_in_complexity(row, body):
    source = f"def f(x):\n {body}\n"
    found = (
        by_name(project_of({"a.py": source}), "function")["f"]["cc"],
        lizard.analyze_file.analyze_source_code("a.py", source)
        .function_list[0]
        .cyclomatic_complexity,
        cc_visit(source)[0].complexity,
    )
    assert [row, *(str(cc - 1) for cc in found)] in table_under("Differences from lizard and radon")
