import pytest

from support import python_class

LEDGER = """
class {name}:
    def post(self, entry, account):
        if entry.amount > account.limit:
            raise Overdrawn(account.owner, "over the limit")
        self.journal.append(summarise(entry, account.currency))
"""


@pytest.fixture
def released(project):
    """Three releases. Ledger becomes Book, Part01 grows, Part02 goes and Late comes."""
    project.commit({"app/ledger.py": LEDGER.format(name="Ledger")}, day=1)
    project.git("tag", "v1.9")
    moved = {"app/ledger.py": None, "books/book.py": LEDGER.format(name="Book")}
    project.commit({**moved, "app/part02.py": None}, day=2)
    project.git("tag", "v1.10")
    late = "class Late:\n    colour = 'red'\n"
    project.commit({"app/part01.py": python_class("Part01", 20, 20), "app/late.py": late}, day=3)
    project.git("tag", "v2.0")
    return project
