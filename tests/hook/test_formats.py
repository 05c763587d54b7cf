import json

import jsonschema
import pytest

from support.hook import LEGACY_CLASS, LEGACY_FUNCTION, function, method, stage
from support.tables import DATA, needs_data

ODD_PATH = "app/50% größe,a:b.py"


@pytest.fixture
def staged(app):
    hub = LEGACY_CLASS + method("one", 20) + method("two", 20) + method("six", 20)
    stage(app, {ODD_PATH: function("parse", 31), "app/hub.py": hub})
    return app


@needs_data
def test_sarif_follows_the_schema(staged, cli):
    schema = json.loads((DATA / "sarif-schema-2.1.0.json").read_text())
    for results in (2, 0):
        log = cli("check", staged, "--format", "sarif").json
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
        assert len(log["runs"][0]["results"]) == results
        staged.commit()


def test_sarif_file(staged, cli, tmp_path):
    outcome = cli("check", staged, "-o", tmp_path / "out.sarif")
    assert (outcome.code, "New function parse" in outcome.err) == (1, True)
    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    result = run["results"][0]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "function-complexity"
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "app/50%25%20gr%C3%B6%C3%9Fe%2Ca%3Ab.py"
    assert list(result["partialFingerprints"]) == ["faultrank/v1"]


def test_gitlab(staged, cli):
    issue = cli("check", staged, "--format", "gitlab").json[0]
    assert issue["location"] == {"path": ODD_PATH, "lines": {"begin": 1}}
    assert (issue["check_name"], issue["severity"]) == ("function-complexity", "major")
    assert "cognitive complexity 31" in issue["description"]


def test_github_annotations_are_escaped(staged, cli):
    first, second = cli("check", staged, "--format", "github", "--warn-only").out.splitlines()
    assert first.startswith("::warning file=app/50%25 größe%2Ca%3Ab.py,line=1,title=")
    assert "99%25 of" in first
    assert "::Class Hub grew from cognitive complexity 120 to 180" in second


def test_fingerprints_survive_shifts_and_growth_and_tell_namesakes_apart(app, cli):
    def fingerprints(source):
        stage(app, {"app/new.py": source})
        return [issue["fingerprint"] for issue in cli("check", app, "--format", "gitlab").json]

    first = fingerprints(function("parse", 31))
    assert len(first) == 1
    assert fingerprints("import os\n\n" + function("parse", 40)) == first
    assert len(set(fingerprints(function("parse", 31) + function("parse", 31, "other")))) == 2


@pytest.mark.parametrize("path", ["app/tangle.py", "lib/moved.py"])
def test_finding_is_anchored_on_a_changed_line(app, cli, path):
    added = "".join(function("f", 21, "added").splitlines(keepends=True)[1:])
    source = "import os\n" + LEGACY_FUNCTION.replace("    return value\n", added)
    stage(app, {"app/tangle.py": None} | {path: source})
    (row,) = cli("check", app, "--format", "json").json
    assert (row["path"], row["defined_at"]) == (path, 2)
    assert source.splitlines()[row["line"] - 1] == "    if added_0():"


def test_text_fits_100_columns(staged, cli):
    assert max(map(len, cli("check", staged).out.splitlines())) <= 100
