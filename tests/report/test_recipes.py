"""The recipes are linted, and their commands are run as they are written."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from support import ROOT, write_files
from support.report import program

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = (ROOT / "examples/github-workflow.yml").read_text()
COMMAND = Path(sysconfig.get_path("scripts"), "faultrank")


def test_actionlint(repo):
    # It lints workflows only, so the action's steps are also put into one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    steps = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    as_workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": steps}}
    workflows = {
        "nightly": WORKFLOW,
        "review": (ROOT / "examples/github-review.yml").read_text(),
        "local": WORKFLOW.replace("OWNER/faultrank@main", "./"),
        "steps": yaml.safe_dump(as_workflow),
    }
    repo.write({f".github/workflows/{name}.yml": text for name, text in workflows.items()})
    shutil.copy(ROOT / "action.yml", repo.path)
    linted = subprocess.run([program("actionlint")], cwd=repo.path, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


def test_inputs_reach_the_shell_through_variables_only():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.fixture
def run_action(released, tmp_path):
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "report")

    def run(**inputs):
        values = {
            f"inputs.{n}": inputs.get(n, spec["default"]) for n, spec in ACTION["inputs"].items()
        }
        values |= {"steps.install.outputs.command": COMMAND, "runner.temp": tmp_path}
        variables = {"RUNNER_TEMP": str(tmp_path)}
        variables |= {
            name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
        }
        for name, text in step["env"].items():
            expression, _, rest = text.removeprefix("${{ ").partition(" }}")
            variables[name] = f"{values[expression]}{rest}"
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(shell, cwd=released.path, env=os.environ | variables).returncode

    return run


def test_action(run_action, tmp_path):
    assert run_action(since="15 days", backtest="true") == 0
    folder = Path((tmp_path / "GITHUB_OUTPUT").read_text().strip().removeprefix("folder="))
    assert {file.suffix for file in folder.iterdir()} == {".html", ".md", ".json", ".sarif"}
    assert "Since 2020-09-28" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    assert any((tmp_path / "faultrank-cache").iterdir())


def test_action_fails_on_bad_input_and_does_not_run_it(run_action, released):
    assert run_action(since='"; touch ran; $(touch ran)') == 2
    assert not (released.path / "ran").exists()


def test_action_shows_its_python_its_library(tmp_path):
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "install")
    # As setup-python's on a runner of one's own, this cannot start without LD_LIBRARY_PATH.
    python = '#!/bin/sh\n[ -d "${LD_LIBRARY_PATH%%:*}" ]\n'
    programs = "python/bin/python", "venv/bin/python", "venv/bin/faultrank"
    write_files(tmp_path, dict.fromkeys(programs, python) | {"python/lib/libpython.so": ""})
    for name in programs:
        (tmp_path / name).chmod(0o755)
    places = {"PYTHON": programs[0], "VENV": "venv", "GITHUB_OUTPUT": "output"}
    variables = {name: str(tmp_path / path) for name, path in places.items()}
    subprocess.run(["bash", "-ec", step["run"]], env=os.environ | variables, check=True)
    command = (tmp_path / "output").read_text().strip().removeprefix("command=")
    assert subprocess.run([command]).returncode == 0


def test_gitlab_job(released):
    job = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_text())["faultrank"]
    cache = job["variables"]["FAULTRANK_CACHE_DIR"].replace("$CI_PROJECT_DIR", str(released))
    variables = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "FAULTRANK_CACHE_DIR": cache}
    subprocess.run(
        job["script"][-1], shell=True, cwd=released.path, env=os.environ | variables, check=True
    )
    assert all(
        (released.path / p).exists() for p in job["artifacts"]["paths"] + job["cache"]["paths"]
    )
    issues = json.loads((released.path / job["artifacts"]["reports"]["codequality"]).read_text())
    assert issues[0]["check_name"] == "risky-class"


def test_cron_line(released, tmp_path):
    home = write_files(tmp_path / "home", {".local/bin/other": ""})
    (home / ".local/bin/faultrank").symlink_to(COMMAND)
    released.clone(home / "project")
    released.git("tag", "v1.2")
    released.commit()
    line = (ROOT / "examples/crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    subprocess.run(
        line, shell=True, env={"HOME": str(home), "PATH": os.environ["PATH"]}, check=True
    )
    assert "Since v1.2" in (home / "report.html").read_text()


@pytest.mark.parametrize("name", sorted(file.name for file in (ROOT / "examples").iterdir()))
def test_manual_shows_the_recipes_as_they_are(name):
    recipe = (ROOT / "examples" / name).read_text()
    assert any(recipe in guide.read_text() for guide in ROOT.glob("docs/guides/*.md"))
