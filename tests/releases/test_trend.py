import pytest

import faultrank
from faultrank.render.trend import sparkline
from support import python_class

CSV = ("--format", "csv")


def test_the_projects_figures(cli, released):
    outcome = cli("trend", released, *CSV)
    assert outcome.column("classes") == ["13", "12", "13"]
    assert outcome.column("max_cc") == ["13", "13", "21"]
    assert (outcome.column("appeared"), outcome.column("gone")) == (
        ["0", "0", "1"],
        ["0", "1", "0"],
    )
    functions = faultrank.metrics(released.path, level="function")
    last = faultrank.trend(path=released.path).iloc[-1]
    assert (last.cc, last.complex_functions) == (functions.cc.sum(), (functions.cc > 10).sum())


@pytest.mark.parametrize("name", ["Book", "Ledger", "book", "books/book.py:2"])
def test_a_class_is_found_by_any_name_that_it_had(cli, released, name):
    assert cli("trend", name, released, *CSV).column("name") == ["Ledger", "Book", "Book"]


def test_ranks_are_those_without_history(cli, released):
    for row in cli("trend", "Part07", released, *CSV).rows:
        ranked = cli("rank", released, "--rev", row["release"], "--no-history", *CSV).column("name")
        assert (ranked.index("Part07") + 1, len(ranked)) == (int(row["rank"]), int(row["of"]))


def test_a_class_that_comes_back_is_the_same_class(cli, released):
    assert "Gone since v1.10" in cli("trend", "Part02", released).out
    released.commit({"app/part02.py": python_class("Part02", 3, 2)})
    released.git("tag", "v2.1")
    assert cli("trend", "Part02", released, *CSV).column("release") == ["v1.9", "v2.1"]


def test_the_text_has_sparklines_and_former_names(cli, released):
    assert "2  ▁▁█   420  +20,900%" in cli("trend", "Part01", released).out
    assert "Until v1.9: Ledger in app/ledger.py" in cli("trend", "Book", released).out
    assert "3 releases, v1.9 to v2.0" in cli("trend", released).out


def test_an_unknown_name_gets_suggestions(cli, released):
    assert "did you mean Ledger" in cli("trend", "Ledgr", released).refusal


def test_a_project_without_classes(cli, repo):
    repo.commit({"a.py": "def f():\n    pass\n"})
    repo.git("tag", "v1")
    outcome = cli("trend", repo)
    assert (outcome.code, "no classes: see --level" in outcome.err) == (0, True)
    assert cli("trend", "f", repo, "--level", "function", *CSV).column("cc") == ["1"]


def test_sparklines_keep_their_ends_and_their_proportion():
    assert sparkline([0, 0]) == "▁▁"
    assert sparkline([100, 101]) == "▁▁"
    line = sparkline(range(200))
    assert (len(line), line[0], line[-1]) == (32, "▁", "█")


def test_name_of_a_function_points_to_the_level(cli, released):
    assert cli("trend", "Book.post", released).refusal.endswith("see --level")


def test_the_working_tree_can_end_a_trend_of_all_classes(released):
    released.write({"app/late.py": python_class("Late", 4)})
    released.commit()
    report = faultrank.report(released.path)
    late = report.tables["class"].columns.name.index("Late")
    assert report.trends.rows["wmc"][late] == [None, None, 0, 4]
