"""Histories with releases and fixes, for back-tests."""

import faultrank
from support import python_class


def path_of(number):
    return f"app/part{number:02}.py"


def edit(repo, path, old, new):
    """The files of a commit that replaces text in one of them."""
    text = (repo.path / path).read_text()
    assert old in text
    return {path: text.replace(old, new, 1)}


def change(repo, numbers, message="Fix a crash", day=None):
    """Commit a change to the code of some of the numbered classes."""
    files = {}
    for number in numbers:
        files |= edit(repo, path_of(number), "self.field0 = ", "self.field0 = 1 + ")
    return repo.commit(files, message, day)


def release_parts(repo, count):
    """Tag v1.0 with classes that grow with their numbers."""
    repo.commit({path_of(n): python_class(f"Part{n:02}", n, 1) for n in range(1, count + 1)})
    repo.git("tag", "v1.0")


def fixes_of(path, tag="v1.0", **options):
    """The number of fixes of each of a release's classes that has any."""
    table = faultrank.backtest(str(path), tags=tag, **options).labelled
    return dict(table[table.fixes > 0][["name", "fixes"]].itertuples(index=False))
