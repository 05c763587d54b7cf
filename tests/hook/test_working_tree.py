"""With nothing staged, and for an editor or a review."""

import pytest

import faultrank
from faultrank.features.check.checking import Gate
from faultrank.workspace.workspace import Workspace
from support import Repo
from support.hook import LEGACY_FUNCTION, function, python_project, stage

BAD = function("parse", 31)


def names(verdict):
    return [finding.name for finding in verdict.findings]


def test_it_is_judged_by_hand_if_nothing_is_staged(app, cli, monkeypatch):
    app.write({"app/part1.py": BAD, "app/untracked.py": function("other", 31)})
    outcome = cli("check", app)
    assert (outcome.code, "2 findings" in outcome.out, "working tree" in outcome.out) == (1, 1, 1)
    monkeypatch.chdir(app.path)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # as when a commit is reworded
    assert "no change is staged" in cli("check").out


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_line_ends_are_no_change_and_no_filter_runs(tmp_path, algorithm):
    repo = Repo.create(tmp_path / "repo", f"--object-format={algorithm}")
    repo.commit(python_project() | {".gitattributes": "*.py filter=spy\n"})
    repo.git("config", "filter.spy.clean", "touch ran; cat")
    repo.write({path: text.replace("\n", "\r\n") for path, text in python_project().items()})
    repo.write({"app/new.py": BAD})
    verdict = faultrank.check(repo.path)
    assert (verdict.files, names(verdict)) == (1, ["parse"])
    assert not (repo.path / "ran").exists()


def test_unsaved_buffers_in_a_gate_that_is_kept(app):
    with Workspace(app.path) as workspace:
        gate = Gate(workspace)
        edits = {"app/part1.py": b"\n" + BAD.encode(), "app/unsaved.py": function("b", 31).encode()}
        assert names(gate.working_tree(edits=edits)) == ["parse", "b"]
        (finding,) = gate.working_tree(edits=edits, only=["app/part1.py"]).findings
        assert (finding.name, finding.line) == ("parse", 2)
        assert names(gate.working_tree()) == []
        app.write({"app/tangle.py": ""})
        moved = {"app/part1.py": b"import os\n" + LEGACY_FUNCTION.encode()}
        assert names(gate.working_tree(edits=moved, only=moved)) == []
        app.write({"app/tangle.py": LEGACY_FUNCTION})
        assert names(gate.working_tree(edits=moved, only=moved)) == ["tangle"]


def test_branch_with_its_uncommitted_work(app):
    base = app.git("rev-parse", "HEAD")
    app.commit({"app/new.py": function("parse", 12)})
    stage(app, {"app/new.py": function("parse", 20)})
    app.write({"app/new.py": function("parse", 28)})
    with Workspace(app.path) as workspace:
        assert names(Gate(workspace).working_tree()) == []
        assert names(Gate(workspace).working_tree(base)) == ["parse"]
