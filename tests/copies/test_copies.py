"""Which functions count as copies, and how they are shown."""

import random
import re
from dataclasses import replace
from functools import partial
from itertools import groupby

import pytest

import faultrank
from benchmarks.copies import random_term
from faultrank.features.copies import copies
from faultrank.render.copies import copies_lines
from faultrank.signals.copies import groups_of, twins_of
from faultrank.workspace.workspace import Workspace
from faultrank_extractor.copies.likeness import Comparer

TOTAL = """\
def total(orders, rate):
    result = 0
    for order in orders:
        if order.cancelled or not order.lines:
            continue
        price = sum(line.price * line.count for line in order.lines)
        if price > 100 and order.customer.is_member:
            price -= price * rate
        while price % 5:
            price += 1
        log.info("order %s costs %d", order.number, price)
        result += price
    return round(result / len(orders), 2)
"""
MERGE = """\
int merge(const std::vector<int>& left, int* out, int limit) {
  int used = 0;
  for (size_t i = 0; i < left.size(); ++i) {
    if (left[i] < 0 || used >= limit) { report("bad value", i); return -1; }
    while (used > 0 && out[used - 1] > left[i]) { out[used] = out[used - 1]; --used; }
    out[used++] = left[i] * 2;
  }
  return used;
}
"""
_KEPT = "def for in if or not and continue while return const int"


def renamed(source):
    """With every name and literal changed."""
    return re.sub(r"\w+", lambda w: w[0] if w[0] in _KEPT.split() else f"{w[0]}7", source)


def steps(seed, count):
    """Lines of a function's body that no other seed gives."""
    chance = random.Random(seed)
    term = partial(random_term, chance)
    return "".join(f"    if {term()}: {chance.choice('abc')} = {term()}\n" for _ in range(count))


@pytest.fixture
def found(repo, cli):
    """The groups among some files, each as its functions' similarities by path."""

    def find(files, *arguments):
        repo.write(files)
        outcome = cli("copies", *(arguments or [repo]), "--format=csv")
        assert outcome.code == 0, outcome.err
        groups = groupby(outcome.rows, lambda row: row["group"])
        return [{row["path"]: float(row["similarity"]) for row in rows} for _, rows in groups]

    return find


@pytest.mark.parametrize(("end", "source"), [("py", TOTAL), ("pyx", TOTAL), ("cc", MERGE)])
def test_names_and_literals_do_not_matter(found, end, source):
    assert found({f"a.{end}": source, f"b.{end}": renamed(source)}) == [
        {f"a.{end}": 1, f"b.{end}": 1}
    ]


def test_layout_comments_and_docstrings_do_not_matter(found):
    other = TOTAL.replace("rate):\n", 'rate):  # why\n    """What."""\n\n').replace(", ", ",\n ")
    files = {"a.py": TOTAL, "b.py": other, "c.py": "\ufeff" + TOTAL.replace("\n", "\r\n")}
    assert found(files) == [{"a.py": 1, "b.py": 1, "c.py": 1}]


def test_a_fix_to_one_copy_leaves_a_near_copy(found):
    (group,) = found({"a.py": TOTAL, "b.py": TOTAL.replace("> 100", ">= 100")})
    assert 0.9 < group["b.py"] < 1


def test_different_functions_are_not_copies(found, repo, cli):
    assert found({f"m{n}.py": f"def f():\n{steps(n, 12)}" for n in range(40)}) == []
    assert cli("copies", repo).out == "No copies found.\n"


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("def __init__(self, *values):", "self.{0} = {0}"),
        ("def register(table):", 'table.add("{0}", handle_{0}, 1)'),
        ("def name_of(code):", 'if code == {0}: return "{0}"'),
    ],
)
def test_lists_that_only_have_one_shape_are_not_copies(found, head, line):
    def listing(prefix):
        return head + "".join(f"\n    {line.format(f'{prefix}{n}')}" for n in range(30))

    files = {"a.py": listing("a"), "b.py": listing("b"), "c.py": listing("a")}
    assert found(files) == [{"a.py": 1, "c.py": 1}]


def test_getters_are_not_copies(found):
    getter = "int Box::size() const { return size_; }\n"
    assert found({"a.cc": getter, "b.cc": getter}) == []


def test_stubs_with_long_signatures_are_not_copies(found):
    stub = f"def f({', '.join(f'p{n}: list[int] = g(0)' for n in range(20))}) -> int: ...\n"
    assert found({"a.py": stub, "b.py": stub}) == []


def test_a_shared_block_is_shown_with_its_lines(found, repo, cli):
    block = steps(0, 8)
    files = {
        "a.py": f"def f():\n{steps(1, 20)}    pass\n{block}    pass\n{steps(2, 20)}",
        "b.py": f"def g():\n{steps(3, 10)}    return\n{block}    return\n{steps(4, 20)}",
    }
    (group,) = found(files)
    assert group["b.py"] < 0.5
    text = cli("copies", repo).out
    assert "2 functions share a block: about 8 lines" in text
    assert "a.py:23-30" in text
    assert "b.py:13-20" in text


def test_groups_come_by_worth_and_path_chooses_among_them(found, repo):
    long = f"def f():\n{steps(0, 40)}"
    files = {"app/a.py": TOTAL, "lib/b.py": TOTAL, "lib/c.py": long, "lib/d.py": long}
    assert [set(group) for group in found(files)] == [
        {"lib/c.py", "lib/d.py"},
        {"app/a.py", "lib/b.py"},
    ]
    assert found({}, repo.path / "app") == [{"app/a.py": 1, "lib/b.py": 1}]
    assert found({}, repo, "--top=1") == [{"lib/c.py": 1, "lib/d.py": 1}]


def test_functions_on_one_line_keep_their_names(repo):
    one_line = " ".join(MERGE.split())
    repo.write({"a.cc": f"int tiny() {{ return 1; }} {one_line} {one_line.replace('merge', 'm')}"})
    assert faultrank.copies(repo.path)["name"].tolist() == ["merge", "m"]


def test_equal_functions_are_compared_once_each(found, monkeypatch):
    compared, matches = [], Comparer.matches

    def counting(self, body, others):
        compared.extend(others)
        return matches(self, body, others)

    monkeypatch.setattr(Comparer, "matches", counting)
    near = "".join(f"def f():\n{steps(0, 20)}{steps(n, 1)}" for n in range(100))
    assert len(found({"a.py": TOTAL * 200, "b.py": near})) == 2
    assert len(compared) == 199 + 99


def test_twins_agree_with_groups_and_follow_edits(repo):
    repo.commit({"a.py": TOTAL, "b.py": renamed(TOTAL), "c.py": "def f(): pass\n", "d.py": "\0"})
    repo.write({"b.py": "def g(): pass\n"})
    with Workspace(repo.path) as workspace:
        before, now = workspace.at("HEAD"), workspace.now()
        (group,) = groups_of(workspace, before)
        assert twins_of(workspace, before, [0, 2]) == {0: group.twins, 2: []}
        assert [twin.row for twin in twins_of(workspace, before, [1])[1]] == [0]
        assert twins_of(workspace, now, [0]) == {0: []}


def test_a_search_for_enough_twins_begins_in_the_same_folder(repo):
    repo.commit({"far/a.py": TOTAL * 500, "near/a.py": TOTAL * 2})
    with Workspace(repo.path) as workspace:
        twins = twins_of(workspace, workspace.now(), [500], enough=10)[500]
    assert 10 <= len(twins) < 500
    assert 501 in {twin.row for twin in twins}


def test_the_function_gives_the_command_s_table(repo, cli):
    repo.commit({"a.py": TOTAL, "b.py": TOTAL.replace("> 100", ">= 100")})
    frame = faultrank.copies(repo.path, rev="HEAD")
    assert list(frame) == ["group", "name", "path", "line", "sloc", "similarity"]
    assert frame.to_dict("records") == cli("copies", repo, "--format=json").json


def test_other_languages_are_said_not_to_be_searched(repo, cli):
    repo.write({"a.go": "package a\nfunc f() int { return 1 }\n", "b.py": TOTAL})
    assert "not in go." in cli("copies", repo, "--language=all").err
    assert cli("copies", repo, "--language=go").code == 2


def test_files_that_were_read_for_copies_are_not_parsed_again(project, cli, monkeypatch):
    expected = cli("metrics", project, "--no-cache", "--format=csv").rows
    assert cli("copies", project).code == 0
    monkeypatch.delattr("faultrank_extractor.tokens.front_end.FrontEnd.read_batch")
    assert cli("metrics", project, "--format=csv").rows == expected


def test_groups_that_overlap_say_so(repo, cli):
    repo.commit({"a.py": TOTAL, "b.py": TOTAL, "c.py": TOTAL})
    with Workspace(repo.path) as workspace:
        listing = copies(workspace)
    assert "several groups" not in cli("copies", repo).out
    assert "several groups" in " ".join(copies_lines(replace(listing, groups=listing.groups * 2)))
