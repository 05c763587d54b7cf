"""What a change takes in from other people is not its own, but what it adds to that is."""

import subprocess

import pytest
import yaml

import faultrank
from faultrank_extractor.git.branches import main_branch_point
from faultrank_extractor.git.repository import find_repository
from support import FAULTRANK, ROOT
from support.hook import function, stage

THEIRS = {"app/theirs.py": function("theirs", 40), "notes.txt": "theirs"}
MINE = {"app/mine.py": function("mine", 40)}


def blamed(repo, **options):
    return [finding.name for finding in faultrank.check(repo.path, **options).findings]


@pytest.fixture
def parted(app):
    """We are on `topic`. `main` has a tangle of someone else's, and conflicts in notes.txt."""
    app.git("branch", "topic")
    app.commit({"readme.txt": "first"})
    app.commit(THEIRS, "Add theirs")
    app.git("switch", "--quiet", "topic")
    app.commit({"notes.txt": "mine"})
    return app


@pytest.mark.parametrize(
    "command",
    [
        "merge main",
        "merge --squash main",
        "cherry-pick main",
        "cherry-pick --no-commit main",
        "rebase topic main",
        "rebase --apply topic main",
    ],
)
def test_commit_that_ends_an_operation(parted, command):
    with pytest.raises(subprocess.CalledProcessError):
        parted.git(*command.split())
    stage(parted, {"notes.txt": "both"})
    assert (faultrank.check(parted.path).files, blamed(parted)) == (1, [])
    stage(parted, MINE | {"app/theirs.py": function("theirs", 65)})
    findings = faultrank.check(parted.path).findings
    assert [(found.name, found.added) for found in findings] == [("mine", 40), ("theirs", 25)]


def test_revert_of_a_deletion(app):
    app.commit({"app/tangle.py": None})
    app.git("revert", "--no-commit", "HEAD")
    assert (faultrank.check(app.path).files, blamed(app)) == (1, [])


def test_commit_that_a_rebase_stopped_at(app, monkeypatch):
    app.commit(THEIRS)
    monkeypatch.setenv("GIT_SEQUENCE_EDITOR", "sed -i.bak s/^pick/edit/")
    app.git("rebase", "--quiet", "--interactive", "HEAD~")
    stage(app, {"app/theirs.py": function("theirs", 65)})
    assert blamed(app) == ["theirs"]
    app.git("reset", "--quiet", "--soft", "HEAD~")
    stage(app, THEIRS)
    assert blamed(app) == []


@pytest.mark.parametrize("command", ["rebase", "merge"])
def test_push_after_taking_in_main(parted, tmp_path, monkeypatch, command):
    parted.commit({"app/accepted.py": function("accepted", 40)})
    clone = parted.clone(tmp_path / "clone")
    clone.git(command, "--quiet", "--strategy-option=ours", "origin/main")
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    clone.commit({"app/small.py": function("small", 3)})
    assert blamed(clone, from_ref="origin/topic") == []
    clone.commit(MINE)
    assert blamed(clone, from_ref="origin/topic") == ["mine"]


def test_gitlab_job_in_each_kind_of_pipeline(parted, monkeypatch):
    job = yaml.safe_load((ROOT / "examples/gitlab-check.yml").read_text())["faultrank-check"]

    def reported():
        script = "\n".join(job["script"][1:]).replace("faultrank check", '"$@" check')
        subprocess.run(["sh", "-c", script, "sh", *FAULTRANK], cwd=parted.path)
        report = parted.path / job["artifacts"]["reports"]["codequality"]
        issues = yaml.safe_load(report.read_text())
        report.unlink()
        return [issue["location"]["path"] for issue in issues]

    parted.commit(MINE)
    assert reported() == []  # as on the target branch
    base = parted.git("merge-base", "main", "topic")
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", base)
    monkeypatch.setenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")
    assert reported() == ["app/mine.py"]
    parted.git("merge", "--quiet", "--strategy-option=ours", "main")
    monkeypatch.setenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", parted.git("rev-parse", "main"))
    assert reported() == ["app/mine.py"]
    assert blamed(parted, from_ref=base) == ["mine"]  # as the first release's recipe asks


def test_main_branch_is_the_target_or_else_the_nearest(app, tmp_path, monkeypatch):
    def point(repo):
        return main_branch_point(find_repository(repo.path))

    first = app.git("rev-parse", "HEAD")
    assert point(app) == ("main", first)
    clone = app.clone(tmp_path / "clone")
    second = clone.commit()
    assert point(clone) == ("origin/main", first)
    clone.git("branch", "develop")
    clone.git("switch", "--quiet", "--create", "topic")
    clone.git("branch", "--force", "main", first)
    clone.commit()
    assert point(clone) == ("develop", second)
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    assert point(clone) == ("origin/main", first)
    app.git("branch", "--move", "other")
    assert point(app) is None
