import gc
import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import faultrank
from faultrank.features.backtest import run
from faultrank.features.backtest.scores import ORDERS, score
from faultrank_extractor.model.units import UnitTable
from support.backtest import change, edit, fixes_of, release_parts


@pytest.fixture
def history(repo):
    """Fifty classes, of which the largest 12 and the smallest 4 are fixed after v1.0."""
    release_parts(repo, 50)
    change(repo, range(39, 51), day=10)
    change(repo, [1, 2, 3, 4, 50], "Fix more")
    repo.commit(day=400)
    return repo


def test_scores_and_the_closing_sentence(history, cli):
    rows = json.loads(cli("backtest", history, "--format", "json").out)
    scores = {row["order"]: row for row in rows if row["release"] == "v1.0"}
    assert tuple(scores) == ORDERS
    measures = ("hits_in_top_10", "hits_in_top_20", "auc", "fixes_in_top_tenth")
    assert [scores["size"][m] for m in measures] == pytest.approx([10, 12, 0.75, 6 / 17], abs=1e-6)
    assert [scores["random"][m] for m in measures] == pytest.approx([3.2, 6.4, 0.5, 0.1])
    assert cli("backtest", history).out.splitlines()[-1] == (
        "In v1.0, 12 of the 20 classes ranked riskiest later needed a fix, "
        "against 12 of the largest and 6.4 of a random pick."
    )


def test_ties_count_in_proportion():
    risk, fixes = np.repeat([3.0, 2, 1], [8, 4, 18]), np.tile([1, 0], 15)
    result = score(risk, fixes)
    assert (result.hits_in_top_10, result.hits_in_top_20) == pytest.approx((5, 10))
    assert result.auc == pytest.approx(roc_auc_score(fixes, risk))


@pytest.mark.parametrize("fixed", [[], [1], [1, 2, 3, 4]])
def test_too_few_fixes_to_tell(released, cli, fixed):
    change(released, fixed)
    assert cli("backtest", released).out.splitlines()[-1].startswith("Too few fixes to tell")
    assert "v1.0 is recent" in cli("backtest", released, "--format", "csv").err


def test_releases_are_chosen_so_that_they_share_no_fixes(project):
    for number, day in enumerate([0, 200, 400, 600, 800, 1000, 1200]):
        project.commit(day=day)
        project.git("tag", f"v1.{number}")

    def tested(**options):
        return [test.release for test in faultrank.backtest(project.path, **options).releases]

    assert tested() == ["v1.0", "v1.2", "v1.4"]
    assert tested(last=2) == ["v1.2", "v1.4"]
    assert tested(tags="v1.*", last=2) == ["v1.5", "v1.6"]


def test_the_export_serves_evaluate_and_kdc(history, cli, tmp_path):
    export = tmp_path / "fixes.csv"
    backtest = cli("backtest", history, "--export", export, "--format", "csv").rows
    evaluated = faultrank.evaluate(export, "clami").set_index("method").auc
    expected = {row["order"]: float(row["auc"]) for row in backtest}
    assert evaluated["clami"] == pytest.approx(expected["clami"], abs=1e-4)

    ranked = cli("rank", history, "--predictor", "kdc", "--train", export, "--format", "csv")
    # Only the labels can tell that the smallest classes are at risk too.
    assert {"Part01", "Part50"} <= set(ranked.column("name")[:16])
    labelled = faultrank.backtest(history.path).labelled
    assert faultrank.rank(history.path, train=labelled).name.tolist() == ranked.column("name")


def test_kdc_without_usable_labels(project, cli, tmp_path):
    assert "backtest --export" in cli("rank", project, "--predictor", "kdc").refusal
    table = tmp_path / "table.csv"
    table.write_text("name,width,bugs\na,1,0\nb,5,1\nc,3,0\n")
    assert "no class has here (width)" in cli("rank", project, "--train", table).refusal
    assert "no labels" in cli("rank", project, "--train", table, "--predictor", "size").refusal
    table.write_text("name,sloc,bugs\na,1,0\nb,5,0\n")
    assert "both defective and clean" in cli("rank", project, "--train", table).refusal


def test_the_repository_is_left_as_it_was(history, cli):
    def state():
        return {path: path.read_bytes() for path in history.path.rglob("*") if path.is_file()}

    before = state()
    cold, warm = cli("backtest", history, "--jobs", "1"), cli("backtest", history)
    assert (cold.code, cold) == (0, warm)
    assert state() == before


def test_shortfall_is_counted_in_the_scored_releases(released, cli):
    change(released, [1, 2, 3, 4])
    assert "4 classes were fixed after 1 scored release, and" in cli("backtest", released).out


def test_each_release_is_freed_before_the_next_is_read(released, monkeypatch):
    for tag in ("v1.1", "v1.2", "v1.3"):
        change(released, [1])
        released.git("tag", tag)
    alive, test_release = [], run._test_release

    def counting(*arguments):
        alive.append(sum(type(one) is UnitTable for one in gc.get_objects()))
        return test_release(*arguments)

    monkeypatch.setattr(run, "_test_release", counting)
    gc.disable()  # as good as the command's thresholds
    try:
        faultrank.backtest(released.path, tags="v*")
    finally:
        gc.enable()
    assert alive == alive[:1] * 4


def test_a_c_project_is_tested_by_its_functions(repo):
    structs = "struct a { int x; };\nstruct b { int y; };\n"
    repo.commit({"a.c": structs + "int f() { return 1; }\nint g() { return 2; }\n"})
    repo.git("tag", "v1.0")
    repo.commit(edit(repo, "a.c", "return 2", "return 3"), "Fix a crash", day=1)
    assert fixes_of(repo) == {"g": 1}


def test_a_kept_test_follows_new_commits_settings_and_options(released, cli):
    change(released, [1, 2, 3])
    first = cli("backtest", released)
    assert cli("backtest", released) == first == cli("backtest", released, "--no-cache")
    change(released, [4])
    assert len(fixes_of(released)) == 4
    assert len(fixes_of(released, exclude=["part04.py"])) == 3
    released.write({"faultrank.toml": "fix-pattern = 'never'"})
    assert fixes_of(released) == {}
