import numpy as np
import pytest

import faultrank
from faultrank.features.rank.budget import within_budget
from support import python_class
from support.backtest import change, path_of


@pytest.mark.parametrize("budget", [5, 100, 400, 10**6])
def test_the_rows_fit_the_budget(project, cli, budget):
    outcome = cli("rank", project, "--budget", budget, "--format", "csv")
    lines = sum(map(int, outcome.column("sloc")))
    assert 0 < lines <= budget
    assert faultrank.rank(project.path, budget=budget).name.tolist() == outcome.column("name")
    assert f"{lines:,} of {budget:,} lines" in cli("rank", project, "--budget", budget).out


def test_a_budget_of_the_whole_project_lists_everything(project):
    everything = faultrank.rank(project.path)
    assert len(faultrank.rank(project.path, budget=int(everything.sloc.sum()))) == len(everything)


def test_a_busy_class_of_middle_size_comes_before_a_huge_or_a_quiet_tiny_one(project):
    project.commit({path_of(40): python_class("Part40", 40, 40)})
    for _ in range(2):
        change(project, [9, 40], "Change")
    assert faultrank.rank(project.path, budget=10**6).name[0] == "Part09"
    assert faultrank.rank(project.path, budget=10**6, history=False).name[0] == "Part12"


def test_past_fixes_count_for_more_than_other_commits(project):
    change(project, [7], "Fix a crash")
    change(project, [8], "Add an option")
    change(project, [8], "Add another")
    assert faultrank.rank(project.path, budget=1000).name[:2].tolist() == ["Part07", "Part08"]


def test_a_row_too_large_is_passed_over_but_the_last_lines_are_not_padded():
    sloc = np.array([2000, 950, 300, 2, 2])
    assert within_budget(np.arange(5), sloc, 1000) == [1]


def test_a_budget_that_nothing_fits(project, cli):
    assert "it takes 5 lines" in cli("rank", project, "--budget", 4).refusal
    with pytest.raises(faultrank.InputError, match="at least 1"):
        faultrank.rank(project.path, budget=0)


def test_a_function_that_keeps_being_fixed_comes_before_its_twins(project):
    for _ in range(3):
        change(project, [6])
    ranked = faultrank.rank(project.path, level="function").set_index("name")
    assert ranked.risk["Part06.step0"] > ranked.risk["Part06.step1"]
    assert faultrank.rank(project.path, level="function", budget=100).name[0] == "Part06.step0"
