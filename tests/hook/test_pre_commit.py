"""The published hook and the one that `init` configures, under the real pre-commit."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from support import ROOT, Repo
from support.hook import function, stage

CONFIG = ".pre-commit-config.yaml"


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])


def run(repo, *command):
    done = subprocess.run(
        command, cwd=repo.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout


def pre_commit(repo, *arguments):
    return run(repo, sys.executable, "-m", "pre_commit", *arguments)


def commit(repo, *options):
    identity = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")
    return run(repo, "git", *identity, "commit", "--message", "Try", *options)


def test_hook_added_by_init(app, cli):
    app.write({CONFIG: "repos: []\n"})
    assert "pre-commit install" in cli("init", app).out
    app.commit()
    assert pre_commit(app, "install", "-t", "pre-commit", "-t", "commit-msg")[0] == 0
    app.write({"app/part1.py": function("parse", 31)})
    code, said = commit(app, "--all")
    assert (code, "New function parse has cognitive complexity 31" in said) == (1, True)
    app.write({"app/part1.py": function("parse", 31, head="  # faultrank: ignore")})
    code, said = commit(app, "--all")
    assert (code, said.count("faultrank: passed")) == (0, 1)


def test_colleague_without_the_command_can_commit(app, cli, monkeypatch):
    app.write({CONFIG: "repos: []\n"})
    cli("init", app)
    stage(app, {"app/new.py": function("parse", 31)})
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")) + os.pathsep + os.defpath)
    code, said = pre_commit(app, "run")
    assert (code, "not installed, so this commit is not checked" in said) == (0, True)


def test_published_hook(app, tmp_path):
    # Its environment is this one: pre-commit's own would need the network.
    manifest = (ROOT / ".pre-commit-hooks.yaml").read_text()
    published = Repo.create(tmp_path / "published")
    revision = published.commit({".pre-commit-hooks.yaml": manifest})
    hooks = [{"id": "faultrank", "language": "system"}]
    config = {"repos": [{"repo": str(published), "rev": revision, "hooks": hooks}]}
    base = app.commit({CONFIG: yaml.safe_dump(config)})

    # pre-commit lists all files with an option that git 2.30 lacks.
    if run(app, "git", "ls-files", "--deduplicate")[0] == 0:
        code, said = pre_commit(app, "run", "--all-files")
        assert (code, "nothing to compare" in said) == (0, True)
    stage(app, {"app/new.py": function("parse", 31)})
    code, said = pre_commit(app, "run")
    assert (code, said.count("New function parse")) == (1, 1)
    app.commit()
    code, said = pre_commit(app, "run", "--from-ref", base, "--to-ref", "HEAD")
    assert (code, said.count("New function parse")) == (1, 1)
