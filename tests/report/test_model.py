import json
import re

import jsonschema
import msgspec
import pytest

import faultrank
from support import ROOT, Repo, python_class, sample_project, write_files
from support.report import FILES, knot, write_all

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())


def test_schema_is_current():
    assert msgspec.json.schema(faultrank.Report) == SCHEMA, "run scripts/write-schema"


@pytest.mark.parametrize("level", ["class", "function", "file"])
def test_tables_are_the_ranking(released, report, cli, level):
    made = report(released, "--level", level)
    jsonschema.validate(made, SCHEMA)
    ranked = cli("rank", released, "--level", level, "--format", "json").json
    table = made["tables"][level]
    for name in ("name", "path", "line", "risk", "flagged"):
        assert table["columns"][name] == [row[name] for row in ranked]
    assert table["metrics"]["sloc"] == [row["sloc"] for row in ranked]
    assert ["; ".join(entry["reasons"]) for entry in made["riskiest"]] == [
        row["reasons"] for row in ranked[:10]
    ]


def test_structure_is_that_of_explain(project, report, cli):
    hub = "from app.part03 import Part03\n" + python_class("Hub(Part03)", 2, 1)
    hub += "    def both(self):\n        return self.field0 if self.a else self.b or self.c\n"
    project.commit({"app/hub.py": hub, "app/user.py": "from app.hub import Hub\nclass U(Hub): 1\n"})
    explained, tables = (
        cli("explain", "Hub", project, "--format=json").json,
        report(project)["tables"],
    )
    classes, functions = (tables[level]["columns"]["name"] for level in ("class", "function"))
    of_hub = {
        part: rows[classes.index("Hub")] for part, rows in tables["class"]["structure"].items()
    }
    for part, names in {"methods": functions, "uses": classes, "used_by": classes}.items():
        assert [names[at] for at in of_hub[part]] == [row["name"] for row in explained[part]] != []
    groups = [[functions[at] for at in group] for group in of_hub["method_groups"]]
    assert groups == explained["method_groups"]


def test_changes_trends_and_totals(released, report):
    made = report(released)
    verdicts = {change["name"]: change["verdict"] for change in made["changes"]["rows"]}
    assert verdicts.pop("Part11") in ("worse", "became_risky")
    assert verdicts == {"Part10": "improved", "Fresh": "appeared", "Part01": "gone"}
    assert made["trends"]["labels"] == ["v1.0", "v1.1", "now"]
    complexity = dict(
        zip(made["tables"]["class"]["columns"]["name"], made["trends"]["rows"]["wmc"], strict=True)
    )
    assert (complexity["Part11"], complexity["Fresh"]) == ([132, 143, 247], [None, None, 0])
    assert (made["totals"]["classes"], made["left_out"]) == (13, {"test": 1})
    assert report(released, "--last", 1)["trends"]["labels"] == ["v1.1", "now"]


def test_backtest_stands_beside_size(released, report, cli):
    for number in (3, 7, 12):
        part = {f"app/part{number:02}.py": python_class(f"Part{number:02}", number, number + 1)}
        released.commit(part, "Fix a crash", day=40)
    released.commit(day=800)
    assert report(released)["backtest"] is None
    made = report(released, "--backtest")
    jsonschema.validate(made, SCHEMA)
    means = {
        row["order"]: row["auc"]
        for row in cli("backtest", released, "--format", "json").json
        if row["release"] == "mean"
    }
    assert {order: score["auc"] for order, score in made["backtest"]["means"].items()} == {
        order: pytest.approx(means[order], abs=1e-6) for order in ("default", "size", "random")
    }
    by_cla = report(released, "--backtest", "--predictor", "cla")["backtest"]
    assert by_cla["order"] == next(iter(by_cla["means"])) == "cla"
    assert by_cla["means"]["cla"]["auc"] == pytest.approx(means["cla"], abs=1e-6)
    for output_format in ("html", "markdown"):
        assert (
            "Largest first" in cli("report", released, "--backtest", "--format", output_format).out
        )


def test_shallow_clone_says_what_is_missing(released, report, tmp_path):
    shallow = released.clone(tmp_path / "shallow", "--depth=1")
    for options in ([], ["--since", "1 day"]):
        made = report(shallow, "--backtest", *options)
        assert len(made["riskiest"]) == 10
        assert list(made["missing"]) == ["changes", "trends", "backtest"]
        assert all("--unshallow" in why for why in made["missing"].values())


def test_partial_clone_says_what_is_missing(released, report, tmp_path):
    made = report(released.clone(tmp_path / "partial", "--filter=blob:none"))
    assert "partial clone" in made["missing"]["changes"]
    assert "partial clone" in made["missing"]["trends"]


def test_projects_with_little_in_them(cli, report, repo, tmp_path):
    functions = "def a(x):\n    return x or 1\ndef b(): pass\n"
    for name, source in {"none": functions, "one": functions + "class Only: pass\n"}.items():
        folder = write_files(tmp_path / name, {"a.py": source})
        made = json.loads(write_all(cli, folder, tmp_path / "out")["r.json"])
        assert (made["level"], "class" in made["tables"]) == ("function", name == "one")
    repo.write({"a.h": "struct A { int a; };\nstruct B { int b; };\n"})
    assert report(repo)["missing"]["changes"] == "there are no commits yet"


def test_subfolder_and_bare_repository(released, report, tmp_path):
    assert report(released.path / "lib")["totals"]["classes"] == 2
    bare = released.clone(tmp_path / "app.git", "--bare")
    made = report(bare)
    assert (made["subject"]["name"], made["changes"]) == ("app", report(released)["changes"])


def test_same_bytes_whatever_the_cache_jobs_or_place(released, cli, tmp_path, monkeypatch):
    first = write_all(cli, released, tmp_path / "cold")
    assert write_all(cli, released, tmp_path / "warm", "--jobs", 2) == first
    monkeypatch.setenv("FAULTRANK_CACHE_DIR", str(released.path / "app/part02.py/no-folder"))
    assert write_all(cli, released.clone(tmp_path / "other/repo"), tmp_path / "none") == first


def test_failed_run_leaves_the_last_report_whole(released, cli, tmp_path):
    write_all(cli, released, tmp_path / "out")
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    outputs = [f"--output={file}" for file in before]
    assert "no revision" in cli("report", released, "--since", "nonsense", *outputs).refusal
    assert "no C++" in cli("report", write_files(tmp_path / "e", {"a": ""}), *outputs).refusal
    assert "no folder" in cli("report", released, *outputs, "-o", tmp_path / "no/r.md").refusal
    assert {file: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before


def test_python_api(released, cli, tmp_path):
    write_all(cli, released, tmp_path / "command", "--since", "v1.0")
    made = faultrank.report(released.path, since="v1.0")
    assert (made.riskiest[0].name, made.changes.since) == ("Part11", "v1.0")
    for name in FILES:
        made.write(tmp_path / name)
        assert (tmp_path / name).read_bytes() == (tmp_path / "command" / name).read_bytes()
    made.write(tmp_path / "r.csv", "markdown")
    assert (tmp_path / "r.csv").read_bytes() == (tmp_path / "r.md").read_bytes()
    with pytest.raises(faultrank.InputError, match="unknown format"):
        made.write(tmp_path / "r.pdf", "pdf")
    broken = Repo.create(tmp_path / "broken")
    broken.commit(sample_project() | {"a.py": "f(\n"})
    with pytest.warns(faultrank.SourceWarning, match=r"a\.py: partly read"):
        faultrank.report(broken.path)


def test_do_first_is_the_plan(repo, report, cli):
    repo.commit(sample_project() | {"app/knot.py": knot("one")})
    made = report(repo)
    assert made["plan"] == cli("plan", repo, "--format", "json").json["actions"]
    (at,) = (at for at, action in enumerate(made["plan"]) if action["name"] == "Knot.run")
    step = made["first_steps"][at]
    assert (step["action"], step["entry"]["name"]) == ("Simplify", "Knot")
    assert step["why"] == made["plan"][at]["advice"] + "."


def test_own_history_is_that_of_explain(released, report, cli):
    released.commit({"app/part11.py": python_class("Part11", 13, 19)}, "Fix a crash", day=31)
    explained, made = cli("explain", "Part11", released, "--format=json").json, report(released)
    table = made["tables"]["class"]
    row = table["columns"]["name"].index("Part11")
    commits = [(made["commits"][at], *lines) for at, *lines in table["own"]["commits"][row]]
    assert [(c["id"], c.get("is_fix", False), *lines) for c, *lines in commits] == [
        (e["commit"], bool(e["fix_reason"]), e["added"], e["removed"]) for e in explained["history"]
    ]
    assert [c.get("is_new", False) for c, *_ in commits] == [True, True, False, False]
    assert table["own"]["past_fixes"][row] == made["riskiest"][row]["past_fixes"] == 1


def test_fixes_of_a_release_are_those_to_the_source_shown(released, report):
    released.commit({"lib/fresh.py": "class Fresh:\n    size = 2\n"}, "Fix a crash")
    released.commit({"tests/test_app.py": "assert 1\n"}, "Fix a crash")
    whole, part = (report(path)["trends"] for path in (released.path, released.path / "app"))
    assert (whole["commits"], whole["fixes"]) == ([None, 1, 3], [None, 0, 1])
    assert (part["commits"], part["fixes"]) == ([None, 1, 2], [None, 0, 0])


def test_left_out_names_the_folders(project, cli):
    project.commit({"tests/a/test_a.py": "", "tests/test_b.py": "", "app/test_c.py": ""})
    line = "- 3 test files: `tests/` (2), `app/test_c.py`\n"
    assert line in cli("report", project, "--format", "markdown").out


def test_advice_names_only_options_that_report_has(released, cli):
    advice = cli("report", released, "--backtest", "--format", "markdown").out
    options = set(re.findall(r"--[a-z][a-z-]+", advice))
    assert "--fixes" in options
    assert options <= set(re.findall(r"--[a-z][a-z-]+", cli("report", "--help").out))


def test_report_of_the_first_release_still_opens(tmp_path):
    stored = (ROOT / "tests/report/version_1.json").read_bytes()
    jsonschema.validate(json.loads(stored), SCHEMA)
    made = msgspec.json.decode(stored, type=faultrank.Report)
    for name in FILES:
        made.write(tmp_path / name)
        assert made.riskiest[0].name in (tmp_path / name).read_text()


def test_functions_come_first_where_classes_are_only_structs(repo, report):
    functions = "".join(f"int f{n}(int x) {{\n  return x ? {n} : 0;\n}}\n" for n in range(10))
    repo.commit({"a.c": "struct A { int a; };\nstruct B { int b; };\n" + functions})
    assert report(repo)["level"] == "function"
    assert report(repo, "--level", "class")["level"] == "class"
