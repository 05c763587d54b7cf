import os
import subprocess
import sys

import pytest

import faultrank
from faultrank.cli import COMMANDS
from support import FAULTRANK, python_class

HEAVY = {"pandas", "sklearn", "scipy", "rich"}


def modules_loaded_by(*arguments):
    script = "import sys, faultrank.cli as c; assert not c.run(sys.argv[1:]); print(*sys.modules)"
    output = subprocess.check_output(
        [sys.executable, "-c", script, *map(str, arguments)], text=True
    )
    return set(output.splitlines()[-1].split())


def test_help_and_ranking_import_only_what_they_need(project):
    assert not modules_loaded_by("--help") & {"numpy", "faultrank.commands", *HEAVY}
    assert not modules_loaded_by("rank", project) & HEAVY


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(cli, name):
    assert cli(name, "--help").out.startswith(f"Usage: faultrank {name}")


def test_each_export_loads():
    assert all(getattr(faultrank, name).__name__ == name for name in faultrank.__all__)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rnak"], "did you mean rank?"),
        (["."], "choose from rank, explain"),
        (["rank", "nowhere"], "no such file or folder: nowhere"),
        (["rank", "--rev=v9"], "unknown revision 'v9'"),
        (["rank", "--rev=--all"], "unknown revision"),
        (["rank", "--rev=HEAD:app"], "names no commit"),
        (["rank", "--level=module"], "'module' is not one of"),
        (["rank", "--jobs=0"], "jobs cannot be 0"),
        (["rank", "-o", "nowhere/out.csv"], "there is no folder nowhere"),
        (["rank", "--language=cpp"], "12 other-language"),
    ],
)
def test_bad_usage_gets_one_line(project, cli, monkeypatch, arguments, cause):
    monkeypatch.chdir(project.path)
    assert cause in cli(*arguments).refusal


def test_too_little_input_gets_one_line(repo, tmp_path, cli):
    assert "is empty" in cli("rank", repo).refusal
    assert "no commits yet" in cli("rank", repo, "--rev=HEAD").refusal
    assert "no C++ or Python source files" in cli("rank", tmp_path).refusal
    assert "not kept in a git repository" in cli("rank", tmp_path, "--rev=HEAD").refusal
    repo.write({"a.py": python_class("Only")})
    assert "too little to rank: found 1 class" in cli("rank", repo).refusal


def test_closed_pipe_ends_quietly(project):
    command = [*FAULTRANK, "metrics", project.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b"Read 12 files.\n"
    assert process.returncode == 141


def test_a_number_that_is_none_is_not_called_a_range(cli):
    assert "'5%' is not a valid integer." in cli("rank", "--budget=5%").refusal


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line_though_output_is_buffered(project):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with open("/dev/full", "wb") as full:
        command = [*FAULTRANK, "metrics", project.path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=buffered, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("cannot write the output: No space left on device\n")
