"""The command and the function give the same answer, whatever folder is asked for."""

import csv
import inspect
import io
import json
from dataclasses import asdict
from datetime import date
from importlib import import_module

import msgspec
import pytest

import faultrank
from support import python_class

CSV = "--format=csv"


@pytest.fixture
def lived(project):
    """Two releases with fixes after each, a second package that uses the first, and an edit."""
    project.git("tag", "v1.0")
    for day, part in enumerate([12, 11, 10, 3, 12, 9], start=1):
        edited = python_class(f"Part{part:02}", part, part + day)
        project.commit({f"app/part{part:02}.py": edited}, f"Fix step {day}", day * 20)
    users = {
        f"web/user{n}.py": f"from app.part01 import Part01\nclass User{n}(Part01): ...\n"
        for n in range(3)
    }
    project.commit(users, day=400)
    project.git("tag", "v2.0")
    project.write({"app/part02.py": python_class("Part02", 9, 30)})
    project.git("add", "--all")
    return project


def as_rows(frame):
    return list(csv.DictReader(io.StringIO(frame.to_csv(index=False))))


def comparable(rows):
    def value(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    return [{name: value(cell) for name, cell in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("command", "before_path", "options"),
    [
        ("metrics", [], {"level": "function"}),
        ("metrics", [], {"last": 2}),
        ("files", [], {"rev": "v1.0"}),
        ("rank", [], {"top": 5, "predictor": "cla"}),
        ("rank", [], {"budget": 300}),
        ("rank", [], {"by": "folder"}),
        ("diff", ["v1.0", "v2.0"], {"top": 1}),
        ("trend", [], {}),
        ("trend", ["Part12"], {"predictor": "size"}),
    ],
)
def test_tables_are_the_same(lived, cli, command, before_path, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    outcome = cli(command, *before_path, lived, *flags, CSV)
    frame = getattr(faultrank, command)(*before_path, path=lived.path, **options)
    assert outcome.rows
    assert comparable(as_rows(frame)) == comparable(outcome.rows)
    assert frame.attrs["notes"] == outcome.err.splitlines()


@pytest.mark.parametrize("name", [[], ["Part12"]])
def test_logs_are_the_same(lived, cli, name):
    rows = cli("log", *name, "--path", lived, CSV).rows
    assert rows
    assert as_rows(faultrank.log(*name, path=lived.path)) == rows


def test_records_are_the_same(lived, cli):
    def plain(record):
        return json.loads(msgspec.json.encode(record))

    as_json = "--format=json"
    assert (
        plain(faultrank.explain("Part12", lived.path))
        == cli("explain", "Part12", lived, as_json).json
    )
    assert plain(faultrank.report(lived.path)) == cli("report", lived, as_json).json
    scores = faultrank.backtest(lived.path).scores
    assert comparable(as_rows(scores)) == comparable(cli("backtest", lived, CSV).rows)
    reviewed = faultrank.review(lived.path, from_ref="v1.0")
    printed = cli("review", lived, "--from-ref=v1.0", as_json).json
    assert plain(reviewed.definitions) == printed["definitions"] != []
    findings, printed = faultrank.check(lived.path).findings, cli("check", lived, as_json).json
    assert findings
    assert all(
        asdict(one).items() <= row.items() for one, row in zip(findings, printed, strict=True)
    )


@pytest.mark.parametrize(
    "command",
    [
        "metrics",
        "files",
        "rank",
        "explain",
        "diff",
        "trend",
        "backtest",
        "report",
        "check",
        "review",
        "plan",
    ],
)
def test_a_function_takes_its_commands_options_and_no_others(project, command):
    function = getattr(faultrank, command)
    with pytest.raises(faultrank.InputError, match="this function takes") as refusal:
        function(*["HEAD"] * (command in ("explain", "diff")), path=project.path, colour=3)
    taken = {
        *str(refusal.value).partition("takes ")[2].split(", "),
        *inspect.signature(function).parameters,
    }
    parameters = import_module(f"faultrank.commands.{command}").command.params
    offered = {
        option.opts[-1][2:].removeprefix("no-").replace("-", "_")
        for option in parameters
        if option.opts[0][0] == "-"
    }
    assert offered - taken <= {"format", "output", "export", "details", "all", "comment"}
    assert ("tolerance" in taken) == (command == "check")


def test_path_chooses_what_is_shown_not_what_is_known(lived, cli):
    whole = cli("rank", lived, CSV).rows
    assert cli("rank", lived.path / "app", CSV).rows == [
        r for r in whole if r["path"].startswith("app/")
    ]
    several = cli("rank", lived.path / "app/part01.py", lived.path / "web", CSV).rows
    assert several == [row for row in whole if row["name"] == "Part01" or "User" in row["name"]]
    assert cli("metrics", lived.path / "app/part01.py").column("noc") == ["3"]
    (row,) = (row for row in whole if row["name"] == "Part01")
    assert f"\n{row['rank']}  Part01" in cli("rank", lived.path / "app/part01.py").out
    report = faultrank.report(lived.path / "web")
    assert [(e.name, str(e.rank)) for e in report.riskiest] == [
        (r["name"], r["rank"]) for r in whole if "User" in r["name"]
    ]
    assert report.totals["classes"] == 3
    assert faultrank.trend(path=lived.path / "web")["classes"].tolist() == [3]
    assert faultrank.check(lived.path / "web").passed


def test_paths_of_two_repositories_are_refused(project, tmp_path, cli):
    assert "not in one repository" in cli("rank", project, tmp_path).refusal


def test_a_folder_that_is_left_out_is_read_when_named(project, cli):
    project.commit(
        {"tests/test_a.py": python_class("TestA"), "tests/vendor/b.py": python_class("B")}
    )
    assert "TestA" not in cli("metrics", project).column("name")
    assert cli("metrics", project.path / "tests").column("name") == ["TestA"]
    assert cli("metrics", project.path / "tests/vendor/b.py").column("name") == ["B"]


def test_sparse_checkout_is_the_revision_with_the_edits_on_disk(lived, cli):
    lived.commit()
    whole = cli("rank", lived, CSV).rows
    lived.git("sparse-checkout", "init", "--cone")
    lived.git("sparse-checkout", "set", "web")
    assert cli("rank", lived, CSV).rows == whole
    assert len(cli("rank", lived.path / "app", CSV).rows) == 12
    lived.write({"web/user0.py": None})
    assert [(r["change"], r["name"]) for r in cli("diff", "HEAD", lived, CSV).rows] == [
        ("gone", "User0")
    ]


def test_every_command_takes_functions_where_classes_hold_little(repo, cli):
    functions = "".join(f"def f{n}(x):\n" + "    x += 1\n" * (n + 5) for n in range(12))
    repo.commit({"a.py": functions + python_class("A") + python_class("B")})
    repo.git("tag", "v1.0")
    assert cli("rank", repo, CSV).column("name")[0] == "f11"
    assert faultrank.report(repo.path).level == "function"
    assert "p90_cc" in cli("trend", repo, CSV).rows[0]


def test_trend_ranks_by_the_projects_predictor(project, cli):
    long_but_plain = "class Long:\n" + "".join(f"    x{n} = 1\n" for n in range(900))
    project.commit({"faultrank.toml": 'predictor = "size"', "long.py": long_but_plain})
    project.git("tag", "v1.0")
    assert cli("trend", "Long", project, CSV).column("rank") == ["1"]
    assert cli("rank", project, "--no-history", CSV).column("name")[0] == "Long"


def test_log_takes_a_folder_for_its_name_and_a_date_for_its_start(lived, cli):
    rows = cli("log", lived, "--since=2000-01-01", CSV).rows
    assert as_rows(faultrank.log(str(lived), since=date(2000, 1, 1))) == rows != []
