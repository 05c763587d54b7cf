import numpy as np
import pytest

import faultrank
from faultrank.budget import review_order, within_budget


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


def test_neither_the_largest_nor_the_tiniest_comes_first():
    risk, sloc = np.array([0.99, 0.9, 0.3]), np.array([3000, 150, 3])
    assert review_order(risk, sloc).tolist() == [1, 0, 2]


def test_a_row_too_large_is_passed_over_but_the_last_lines_are_not_padded():
    sloc = np.array([2000, 950, 300, 2, 2])
    assert within_budget(np.arange(5), sloc, 1000) == [1]


def test_a_budget_that_nothing_fits(project, cli):
    assert "it takes 5 lines" in cli("rank", project, "--budget", 4).refusal
    with pytest.raises(faultrank.InputError, match="nothing fits"):
        faultrank.rank(project.path, budget=0)
