import pytest

from support.report import release_twice


@pytest.fixture
def released(repo):
    return release_twice(repo)


@pytest.fixture
def report(cli):
    """The JSON report of a command line."""

    def make(*arguments):
        outcome = cli("report", *arguments, "--format", "json")
        assert outcome.code == 0, outcome.err
        return outcome.json

    return make
