"""The engine gives what `ast`, lizard and radon give, on the fixtures and the standard library."""

import ast
import shutil
import sysconfig
from pathlib import Path

import pytest

from benchmarks.agreement.comparison import compare
from benchmarks.agreement.cython_oracle import ask_cython
from benchmarks.agreement.engine import engine_rows
from benchmarks.agreement.lizard_oracle import ask_lizard
from benchmarks.agreement.oracle import Subject
from benchmarks.agreement.python_ast import nodes
from benchmarks.agreement.python_ast.oracle import ask_ast
from benchmarks.agreement.radon_oracle import ask_radon
from support.engine import FIXTURES, project_of, sources_in

PYTHON_CASES = sorted([*FIXTURES.glob("*/py-*/"), *FIXTURES.glob("python/*/")])
PYTHON_CASES.remove(FIXTURES / "cases" / "py-lazy-import")  # `ast` would see only half of it
# The benchmark leaves out what the running interpreter cannot parse.
NEW_OR_OLD_SYNTAX = {"py-pep695-type-parameters", "py-pep701-fstrings", "py-python2-syntax"}
STANDARD_PACKAGES = ("concurrent", "json", "logging", "tomllib", "wsgiref")


def disagreements(folder, oracle):
    """How many rows were compared, and all that differs."""
    project = project_of(sources_in(folder))
    findings = oracle(Subject(folder, {file.path: file.language for file in project.files}))
    levels = compare(engine_rows(project), findings).values()
    differences = [key for level in levels for key in level.missed + level.invented] + [
        (metric, pair)
        for level in levels
        for metric in level.pairs
        for pair in level.disagreements(metric)
    ]
    return sum(level.matched for level in levels), differences


@pytest.fixture(scope="module")
def standard_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for package in STANDARD_PACKAGES:
        source = Path(sysconfig.get_path("stdlib"), package)
        shutil.copytree(source, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


@pytest.mark.parametrize("case", PYTHON_CASES, ids=lambda case: case.name)
def test_fixtures_agree_with_ast(case):
    compared, differences = disagreements(case, ask_ast)
    assert differences == []
    assert compared or case.name in NEW_OR_OLD_SYNTAX


@pytest.mark.parametrize("case", sorted(FIXTURES.glob("cython/*/")), ids=lambda case: case.name)
def test_fixtures_agree_with_cython(case):
    compared, differences = disagreements(case, ask_cython)
    assert differences == []
    assert compared or case.name == "declarations-only"


@pytest.mark.parametrize(
    ("oracle", "at_least"), [(ask_ast, 600), (ask_lizard, 500), (ask_radon, 20)]
)
def test_standard_library_agrees(standard_library, oracle, at_least):
    compared, differences = disagreements(standard_library, oracle)
    assert differences == []
    assert compared >= at_least


def test_cpp_complexity_agrees_with_lizard():
    assert disagreements(FIXTURES / "worked" / "cpp-coupling", ask_lizard) == (4, [])


def test_every_kind_of_node_is_classified():
    classes = [found for found in vars(ast).values() if isinstance(found, type)]
    # Only the grammar's concrete kinds, which are built in; not the deprecated stand-ins.
    kinds = {
        found.__name__
        for found in classes
        if issubclass(found, ast.AST)
        and found.__name__[0] != "_"
        and (found.__doc__ or "").partition("(")[0] == found.__name__
    }
    counted = nodes.DEFINITIONS | nodes.ONE_DECISION | nodes.SOME_DECISIONS | nodes.CONTROL_BLOCKS
    assert len(kinds) > 100
    assert kinds - counted - nodes.NEUTRAL == set()
    assert counted.isdisjoint(nodes.NEUTRAL)
