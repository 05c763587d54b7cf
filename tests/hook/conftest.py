import pytest

from support.hook import cpp_project, python_project


@pytest.fixture
def app(repo):
    repo.commit(python_project())
    return repo


@pytest.fixture
def store(repo):
    repo.commit(cpp_project())
    return repo
