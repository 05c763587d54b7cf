"""Repositories in which the gate could pass without having looked."""

import subprocess

import faultrank
from support import Repo
from support.hook import function, python_project, stage

BAD = function("parse", 31)


def test_partial_clone_has_one_verdict_whatever_is_cached(app, tmp_path):
    app.commit({f"lib/heavy{n}.py": function(f"heavy{n}", 45) for n in range(6)})
    clone = app.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "app")
    for repo in (app, clone):
        stage(repo, {"app/new.py": BAD})
    cold = faultrank.check(clone.path)
    assert faultrank.check(app.path).passed
    assert not cold.passed
    assert cold == faultrank.check(clone.path)
    assert "without 6 python files that this partial clone lacks" in cold.notes[0]


def test_range_whose_files_a_partial_clone_lacks_is_refused(app, tmp_path, cli):
    app.commit({"app/part1.py": BAD})
    clone = app.clone(tmp_path / "clone", "--filter=blob:none")
    assert cli("check", app, "--from-ref", "HEAD~").code == 1
    refusal = cli("check", clone, "--from-ref", "HEAD~").refusal
    assert "lacks a version of app/part1.py" in refusal
    clone.git(*refusal.split("`")[1].split()[1:])
    assert cli("check", clone, "--from-ref", "HEAD~").code == 1


def test_repository_that_only_git_dir_names(app, tmp_path, cli):
    assert cli("init", app).code == 0
    (app.path / ".git").rename(tmp_path / "elsewhere")
    app.write({"app/part1.py": BAD})
    options = "--git-dir=../../elsewhere", "--work-tree=.."
    options += "-c", "user.name=Tester", "-c", "user.email=tester@example.com"
    done = subprocess.run(
        ["git", *options, "commit", "-amTry"], cwd=app.path / "app", capture_output=True, text=True
    )
    assert (done.returncode, "app/part1.py:1: New function parse" in done.stderr) == (1, True)


def test_each_package_is_judged_by_its_own_settings(app):
    settings = {
        "faultrank.toml": "tolerance = 100",
        "strict/pyproject.toml": '[tool.faultrank]\nexclude = ["old/"]',
        "warned/faultrank.toml": "warn-only = true",
        "plain/pyproject.toml": "[project]",
    }
    app.commit(settings)
    folders = "app", "strict/src", "strict/old", "warned", "plain"
    stage(app, {f"{folder}/new.py": BAD for folder in folders})
    verdict = faultrank.check(app.path)
    found = [(finding.path, finding.is_warning) for finding in verdict.findings]
    assert found == [("strict/src/new.py", False), ("warned/new.py", True)]
    assert (verdict.passed, verdict.files) == (False, 4)


def test_init_says_when_the_hook_can_judge_nothing(tmp_path, cli):
    repo = Repo.create(tmp_path / "small")
    assert "can judge nothing here yet: there is no commit" in cli("init", repo).out
    repo.commit({"a.py": function("one", 2)})
    assert "too few to learn limits from" in cli("init", repo).out
    repo.commit(python_project() | {"faultrank.toml": 'language = ["go"]'})
    assert "--language" in cli("init", repo).out
    repo.commit({"faultrank.toml": None})
    assert "Each commit now runs" in cli("init", repo).out
