import json

import pytest

import faultrank
from faultrank_predictor.names import PREDICTORS
from support import python_class

FUNCTIONS = "".join(f"def f{n}(x):\n" + "    x = x or 1\n" * n for n in range(1, 30))


def test_heaviest_class_is_first_with_its_place_and_reasons(project, cli):
    lines = cli("rank", project, "--top=3").out.splitlines()
    assert lines[0] == "The top 3 of 12 classes, ranked by metrics"
    assert lines[2] == "1* Part12  app/part12.py:1"
    reasons = (
        "complexity 156, top 9%; worst method complexity 13, top 9%; 313 lines of code, top 9%"
    )
    assert lines[3].strip() == reasons


def test_rows_are_in_rank_order_with_the_top_tenth_flagged(project, cli):
    outcome = cli("rank", project, "--format=csv")
    assert list(outcome.rows[0])[:4] == ["language", "path", "line", "name"]
    assert outcome.column("rank") == [str(n) for n in range(1, 13)]
    assert outcome.column("flagged") == ["1"] * 2 + ["0"] * 10
    risks = list(map(float, outcome.column("risk")))
    assert risks == sorted(risks, reverse=True)


def test_api_and_json_agree(project, cli):
    rows = json.loads(cli("rank", project, "--format=json").out)
    assert rows == json.loads(faultrank.rank(project.path).to_json(orient="records"))


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_each_predictor_ranks_and_explains(project, cli, predictor):
    names = cli("rank", project, "--predictor", predictor, "--format=csv").column("name")
    assert names.index("Part12") < names.index("Part01")
    assert (
        predictor == "consensus"
        or predictor in cli("explain", "Part12", project, "--predictor", predictor, "--details").out
    )


def test_table_fits_100_columns(project, cli):
    project.commit({"long_folder/" * 12 + "a.py": python_class("Wide" * 30, 20, 20)})
    out = cli("rank", project).out
    assert max(map(len, out.splitlines())) == 100
    assert "long_folder/a.py:1" in out


def test_project_without_classes_gets_its_functions_ranked(repo, cli):
    repo.commit({"a.py": FUNCTIONS})
    outcome = cli("rank", repo, "--format=csv")
    assert outcome.column("name")[0] == "f29"
    assert "no classes, so its functions are ranked" in outcome.err
    assert "try --level function" in cli("rank", repo, "--level=class").refusal


def test_much_code_outside_classes_is_pointed_out(project, cli):
    assert "--level" not in cli("rank", project).err
    project.write({f"app/free{n}.py": FUNCTIONS for n in range(4)})
    assert "outside classes: see --level" in cli("rank", project).err


def test_files_can_be_ranked(project):
    assert faultrank.rank(project.path, level="file", top=1).path.tolist() == ["app/part12.py"]


def test_unbalanced_file_is_named_and_the_rest_ranked(project, cli):
    project.write({"app/broken.cc": "class Broken { void f() { if (x) {\n"})
    outcome = cli("rank", project, "--format=csv")
    assert outcome.column("name")[0] == "Part12"
    assert "app/broken.cc: " in outcome.err
    with pytest.warns(faultrank.SourceWarning, match="app/broken.cc"):
        faultrank.metrics(project.path)


def test_c_project_gets_its_functions_ranked_and_not_its_structs(repo, cli):
    structs = "struct point { int x; };\nstruct size { int w, h; };\n"
    functions = "int one() { return 1; }\nint sign(int x) { return x < 0 ? -1 : x > 0; }\n"
    repo.commit({"a.c": structs + functions})
    outcome = cli("rank", repo, "--format=csv")
    assert outcome.column("name") == ["sign", "one"]
    assert "functions are ranked: see --level" in outcome.err
    assert cli("rank", repo, "--level=class", "--format=csv").column("name") == ["size", "point"]
