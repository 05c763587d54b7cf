import json

import pytest

from support.languages import java_class, java_project

JAVA = "--language=java"


@pytest.fixture
def java(repo):
    """Two releases, and then a commit in which Job3 grows."""
    for day in (1, 2):
        repo.commit(java_project(22 + day), day=day)
        repo.git("tag", f"v{day}.0")
    repo.commit({"src/Job3.java": java_class("Job3", 14)}, day=3)
    return repo


def test_rank_and_explain_need_no_level(java, cli):
    assert cli("rank", java, JAVA, "--format=csv").column("name")[0] == "Job3.run"
    explained = cli("explain", "Job3.run", java, JAVA, "--format=json").json
    values = {standing["metric"]: standing["value"] for standing in explained["metrics"]}
    assert (explained["rank"], values["cc"]) == (1, 15)
    assert "statements" not in values


def test_classes_are_refused_with_a_remedy(java, cli):
    assert "try --level function" in cli("rank", java, JAVA, "--level=class").refusal
    assert "try --level function" in cli("backtest", java, JAVA, "--level=class").refusal


@pytest.mark.parametrize("level", ["function", "file"])
def test_mixed_run_ranks_by_what_all_rows_have(project, cli, tmp_path, level):
    heavy = "".join(java_class(f"Heavy{n}", 30 + n) for n in range(13))
    project.write({"Heavy.java": heavy, "Light.java": java_class("Light", 0)})
    table = tmp_path / "table.csv"
    options = (project, "--language=python,java", "--level", level)
    ranked = cli("rank", *options, "--format=csv")
    assert ranked.column("path")[0] == "Heavy.java"
    assert ranked.column("path").index("Light.java") > len(ranked.rows) * 0.7
    cli("metrics", *options, "-o", table)
    predicted = cli("predict", table, "--format=csv")
    assert sorted(predicted.column("risk"), key=float) == sorted(ranked.column("risk"), key=float)


@pytest.mark.parametrize("level", ["function", "file"])
def test_diff_and_trend(java, cli, monkeypatch, level):
    monkeypatch.chdir(java.path)
    java.write({"src/Job5.java": java_class("Job5", 5).replace("{ x", "{ // why\n x")})
    (change,) = cli("diff", "v2.0", JAVA, "--level", level, "--format=csv").rows
    assert (change["path"], change["old_cc"], change["cc"]) == ("src/Job3.java", "4", "15")
    trend = cli("trend", JAVA, "--level", level, "--format=csv")
    assert trend.column("functions") == ["23", "24"]
    assert trend.rows[0].keys().isdisjoint({"classes", "p90_fan_in"})
    assert cli("trend", JAVA, "--level", level).code == 0


def test_hook_blocks_accepts_and_lets_moves_pass(java, cli):
    def check(files, *options):
        java.write(files)
        java.git("add", "--all")
        return cli("check", java, *options)

    blocked = check({"src/Job3.java": java_class("Job3", 40)}, JAVA)
    assert blocked.code == 1
    assert "Job3.run grew from cc 15 to 41" in blocked.out
    assert "1 other-language file: see --language" in check({}, "--language=python").out
    assert check({"src/Job3.java": java_class("Job3", 40, "// faultrank: ignore")}, JAVA).code == 0
    java.commit({"src/Job3.java": java_class("Job3", 40)})
    renamed = java_class("Job3", 40).replace("run", "go")
    assert check({"src/Job3.java": None, "lib/Job3.java": renamed}, JAVA).code == 0


@pytest.mark.parametrize("level", ["function", "file"])
def test_report_shows_no_figure_that_lizard_lacks(java, cli, level):
    def report(output_format):
        outcome = cli("report", java, JAVA, "--level", level, "--format", output_format)
        assert outcome.code == 0, outcome.err
        return outcome.out

    model = json.loads(report("json"))
    assert model["riskiest"][0]["path"] == "src/Job3.java"
    assert "classes" not in model["totals"]
    assert model["tables"]["file"]["metrics"].keys().isdisjoint({"mi", "fan_in", "comment_lines"})
    assert "Job3" in report("markdown")
    assert "Job3" in report("html")
