"""What the manual names exists, and its lists of commands, settings and modules are whole."""

import inspect
import re
import subprocess
import tomllib
from functools import cache

import pytest

import faultrank
from faultrank.cli import COMMANDS, cli
from faultrank.workspace.settings import READING, Settings
from support import ROOT
from support.docs import blocks, command_lines, each_page, prose, spans, table_rows

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SETTINGS = {name.replace("_", "-") for name in Settings.__struct_fields__}
# Cited from other programs, made up for an example, or put together as the code runs.
NOT_IN_THE_SOURCE = {
    *("--compile-bytecode", "--initial", "_MSC_VER", "INSTALLED_APPS", "check_estimator"),
    *("ROCKSDB_NAMESPACE", "list_for_each_entry", "skb_queue_walk", "LOC_TOTAL", "defect_num"),
    *("__try", "__except", "third_party", "unit_tests"),
    *("read_header", "rel_1_3_0", "old_wmc", "p90_wmc"),
}


def reference(name):
    return prose(ROOT / f"docs/reference/{name}.md")


@cache
def tracked():
    listing = ["git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard"]
    return subprocess.check_output(listing, text=True).splitlines()


@cache
def source_words():
    """Identifiers and options, from all that is not the manual or a test of it."""
    folders = ("faultrank/", "extractor/", "predictor/", "benchmarks/", "tests/conftest", "action")
    files = (ROOT / path for path in tracked() if path.startswith(folders))
    text = "".join(file.read_text() for file in files)
    return set(re.findall(r"\w+", text)) | set(re.findall(r"--\w[\w-]*", text))


@cache
def options_of(name):
    parameters = cli.get_command(None, name).params
    return {"--help", *(spelling for one in parameters for spelling in one.opts)}


def all_options():
    return set().union(*map(options_of, COMMANDS))


@each_page
def test_commands_have_the_options_that_they_are_given(page):
    for span in spans(prose(page)):
        if found := re.match(r"(faultrank )?([a-z]+)\b(?![.(:])(.*)", span):
            is_ours, name, rest = found.groups()
            if is_ours or name in COMMANDS:
                assert name in COMMANDS, span
                assert set(re.findall(r"--[\w-]+", rest)) <= options_of(name), span


@each_page
def test_options_and_identifiers_are_in_the_source(page):
    cited = set()
    for span in spans(prose(page)):
        cited.update(re.findall(r"^--[\w-]+", span))
        is_identifier = re.fullmatch(r"_\w+|[a-zA-Z0-9]+(_[a-zA-Z0-9]+)+", span)
        if is_identifier and page.parent.name != "evidence":  # which quotes the code measured
            cited.add(span)
    assert cited - source_words() - all_options() - NOT_IN_THE_SOURCE == set()


@each_page
def test_python_names_are_exported(page):
    for name in re.findall(r"(?<![\w./\[-])faultrank\.(?!toml|yml)(\w+)", page.read_text()):
        assert hasattr(faultrank, name), name


@each_page
def test_benchmarks_exist(page):
    for name in re.findall(r"python -m (benchmarks[\w.]*)", page.read_text()):
        path = name.replace(".", "/")
        assert {f"{path}.py", f"{path}/__main__.py"} & set(tracked()), name


@each_page
def test_example_settings_exist(page):
    for table in map(tomllib.loads, blocks(page, "toml")):
        if "language-server" not in table:  # an editor's own
            assert set(table.get("tool", {}).get("faultrank", table)) <= SETTINGS


def test_architecture_names_files_and_identifiers_of_the_source():
    for span in spans(reference("architecture")):
        if re.fullmatch(r"[\w./]+(\.pyi?|/)|\w+/[\w/]+", span) and span != "predictor.py":
            assert any(f"/{span}" in f"/{path}" for path in tracked()), span
        elif re.fullmatch(r"\w+(\.\w+)?", span):
            assert set(span.split(".")) <= source_words(), span


def test_architecture_has_the_layers_of_the_import_contracts():
    contracts = PROJECT["tool"]["importlinter"]["contracts"]
    layers = [layer for one in contracts if one.get("exhaustive") for layer in one["layers"]]
    folders = reference("architecture").partition("## The folders")[2].partition("\n## ")[0]
    assert [" | ".join(spans(row[0])) for row in table_rows(folders)] == layers


def test_each_command_is_listed_with_its_formats():
    def formats(name):
        option = [one for one in cli.get_command(None, name).params if "--format" in one.opts]
        return list(option[0].type.choices) if option else []

    listed = {spans(row[0])[0]: spans(row[-1]) for row in table_rows(reference("commands"))}
    assert listed == {name: formats(name) for name in COMMANDS}


def test_each_setting_is_listed_with_its_option():
    table = reference("settings").partition("\n## Which")[0]
    listed = {spans(row[0])[0]: spans(row[1]) for row in table_rows(table)}
    assert set(listed) == SETTINGS - {"scheduler"}
    assert set().union(*listed.values()) <= all_options()


def test_each_extra_is_listed():
    listed = {name for row in table_rows(reference("installing")) for name in spans(row[0])}
    assert listed == set(PROJECT["project"]["optional-dependencies"])


def test_each_function_is_listed_with_its_options():
    page = reference("python-api")
    of_ranking = spans(re.search(r"^1\. .*", page, re.MULTILINE)[0])
    listed = {}
    for call, options, *_ in table_rows(page):
        name, *arguments = re.findall(r"\w+", call)
        listed[name] = {*arguments, *spans(options), *of_ranking * ("¹" in options)}
    functions = [name for name in dir(faultrank) if inspect.isfunction(getattr(faultrank, name))]
    assert listed == {name: keywords_of(getattr(faultrank, name)) for name in functions}


def keywords_of(function):
    parameters = inspect.signature(function).parameters
    keywords = set(parameters) - {"options", "columns"}
    if "options" in parameters:
        required = ["x" for one in list(parameters.values())[:1] if one.default is one.empty]
        with pytest.raises(faultrank.InputError, match="this function takes") as refusal:
            function(*required, unknown=1)
        keywords |= set(str(refusal.value).partition("takes ")[2].split(", ")) - set(READING)
    return keywords


def test_ci_runs_the_readmes_test_command():
    assert ["scripts/test"] in command_lines(ROOT / "README.md")
    assert re.search(r"^scripts/test\b", (ROOT / ".ci/run").read_text(), re.MULTILINE)
