"""Which of several C++ classes of one name a file means."""

import pytest

from support.engine import project_of, rows

NAMESAKES = {"near/item.h": "class Item {};", "far/item.h": "class Item {};"}


def paths_with_subclasses(sources):
    return [row["path"] for row in rows(project_of(NAMESAKES | sources), "class") if row["noc"]]


@pytest.mark.parametrize("removes", [0, 1, 2, 5])
def test_an_included_class_wins_over_a_nearer_one_at_any_depth(removes):
    names = [f"via{n}.h" for n in range(removes)] + ["far/item.h"]
    chain = {name: f'#include "{names[n + 1]}"' for n, name in enumerate(names[:-1])}
    user = {"near/user.cc": f'#include "{names[0]}"\nclass Box : Item {{}};'}
    assert paths_with_subclasses(chain | user) == ["far/item.h"]


def test_without_an_include_the_nearest_wins():
    assert paths_with_subclasses({"near/deep/user.cc": "class Box : Item {};"}) == ["near/item.h"]
