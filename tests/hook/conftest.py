import os

import pytest

from hook_support import cpp_project, python_project


@pytest.fixture(autouse=True)
def outside_pre_commit(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PRE_COMMIT"):
            monkeypatch.delenv(name)


@pytest.fixture
def app(repo):
    repo.commit(python_project())
    return repo


@pytest.fixture
def store(repo):
    repo.commit(cpp_project())
    return repo
