"""The manual's commands and Python run as they are written, in a stand-in for its Scrapy clone."""

import glob
import shutil
from pathlib import Path

import click
import pytest

from faultrank.cli import cli as commands
from support import Repo, python_class, sample_project
from support.docs import PAGES, blocks, command_lines

# A command with one of these words is only parsed. It waits for a client, needs a build, a
# cluster, a code host or another project, or runs every method there is.
NEED_MORE = {
    *("lsp", "mcp", "--compile-commands", "--scheduler", "--comment", "geant4/source", "all"),
    "a094d2a89",
}
ENGINE = "scrapy/core/engine.py"
COVERAGE = f"""<coverage><packages><package><classes><class filename="{ENGINE}"><lines>
<line number="3" hits="1"/><line number="4" hits="0"/>
</lines></class></classes></package></packages></coverage>"""


def engine(branches):
    return python_class("ExecutionEngine", 6, branches).replace("step0", "stop")


def labelled(seed):
    rows = (f"m{n},{n * 7},{n * seed % 11},{n // 2},{int(n * seed % 30 > 18)}" for n in range(30))
    return "\n".join(["name,loc,wmc,rfc,bug", *rows])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two releases, each with a year of fixes after it, and the files that examples start from."""
    repo = Repo.create(tmp_path_factory.mktemp("manual") / "scrapy")
    parts = {f"scrapy/{Path(path).name}": code for path, code in sample_project().items()}
    others = {
        "scrapy/core/scraper.py": python_class("Scraper", 2, 2),
        "src/App.java": "class App { int a(int x) { return x; } int b() { return 2; } }",
        "src/app.ts": "function a(x) { return x; }\n",
        "src/app.js": "function b(x) { return x ? 1 : 2; }\n",
        ".github/CODEOWNERS": "* @core\n",
    }
    repo.commit(parts | others | {ENGINE: engine(3)})
    notes = ""
    for year, tag in enumerate(["2.13.0", "2.18.0"]):
        repo.git("tag", tag)
        for month, number in enumerate([3, 9, 11, 12], start=1):
            notes = f"- Fix a crash of `Part{number:02}` in case {year}.\n{notes}"
            code = python_class(f"Part{number:02}", number, number + year + 1)
            changed = {f"scrapy/part{number:02}.py": code, "CHANGELOG.md": notes}
            fix = repo.commit(changed, f"Fix a crash in part {number}", year * 400 + month * 30)
        repo.commit({ENGINE: engine(4 + year)}, "Fix the engine", year * 400 + 400)
    tables = ["ant.csv", "camel.csv", "data/ant.csv", "data/camel.csv", "classes.csv"]
    repo.write({name: labelled(seed) for seed, name in enumerate(tables, start=1)})
    repo.write({"coverage.xml": COVERAGE, "bugs.csv": f"commit\n{fix}\n"})
    return repo


@pytest.fixture
def clone(original, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(shutil.copytree(original.path, tmp_path / "src/scrapy"))


def faultrank_lines(page):
    return [words for words in command_lines(page) if words[0] == "faultrank"]


def pages_with(examples):
    return pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.stem)


@pages_with(faultrank_lines)
@pytest.mark.usefixtures("clone")
def test_commands_run(page, cli):
    for _, *words in faultrank_lines(page):
        if NEED_MORE.intersection(words):
            command = commands.get_command(None, words[0])
            command.make_parser(click.Context(command)).parse_args(words[1:])
        else:
            outcome = cli(*(name for word in words for name in sorted(glob.glob(word)) or [word]))
            assert outcome.code == 0, (words, outcome.err)


def python_examples(page):
    return [code for code in blocks(page, "python") if "faultrank" in code]


@pages_with(python_examples)
@pytest.mark.usefixtures("clone")
def test_python_runs(page):
    for code in python_examples(page):
        exec(f"import faultrank\n{code}", {})
