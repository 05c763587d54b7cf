import os

import pytest

from faultrank.cli import run
from support import Outcome, Repo, sample_project


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Keep each test from the user's cache and git settings, and from any repository around it."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "PRE_COMMIT")) or name == "FAULTRANK_CACHE_LIMIT_MB":
            monkeypatch.delenv(name)
    monkeypatch.setenv("FAULTRANK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def project(repo):
    """A repository with one commit of twelve classes, from Part01 up to the heaviest, Part12."""
    repo.commit(sample_project())
    return repo


@pytest.fixture
def cli(capfd):
    """Run a faultrank command line in this process."""

    def call(*arguments):
        capfd.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capfd.readouterr())

    return call
