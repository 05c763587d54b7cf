import os

import pytest

SHOP = '''\
class Cart:
    def total(self, prices):
        """The sum."""
        amount = 0
        for price in prices:
            amount += price
        self.last_total = amount
        return amount

    def clear(self):
        self.items = []
'''


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GITLAB_", "CI_")):
            monkeypatch.delenv(name)


@pytest.fixture
def shop(project):
    """Twelve classes and a cart, on the main branch."""
    project.commit({"app/cart.py": SHOP, "README.md": "A shop\n"}, "Add a cart", day=1)
    return project


@pytest.fixture
def review(repo, cli):
    """The JSON of a review of the working tree."""

    def call(*options):
        outcome = cli("review", repo, "--format=json", *options)
        assert outcome.code == 0, outcome.err
        return outcome.json

    return call
