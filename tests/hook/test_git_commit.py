"""The hook that `init` installs, under the real `git commit`."""

import os
import subprocess

import pytest

from support import Repo
from support.hook import LEGACY_CLASS, function, method, python_project, stage

BAD = {"app/part1.py": function("parse", 31)}
GOOD = {"app/part2.py": function("tidy", 3)}


@pytest.fixture
def hooked(app, cli):
    assert cli("init", app).code == 0
    app.git("config", "user.name", "Tester")
    app.git("config", "user.email", "tester@example.com")
    return app


def git(repo, *arguments):
    return subprocess.run(["git", *arguments], cwd=repo.path, capture_output=True, text=True)


def is_blocked(repo, *options):
    head = repo.git("rev-parse", "HEAD")
    done = git(repo, "commit", "--message", "Try", *options)
    assert "faultrank: " in done.stderr
    assert bool(done.returncode) == (repo.git("rev-parse", "HEAD") == head)
    assert bool(done.returncode) == ("the limit is" in done.stderr), done.stderr
    return bool(done.returncode)


def force(repo, files):
    stage(repo, files)
    repo.git("commit", "--quiet", "--no-verify", "--message", "Accepted")


def test_commit_all(hooked):
    hooked.write(BAD)
    assert is_blocked(hooked, "--all")


def test_commit_of_a_path_judges_that_path_alone(hooked):
    stage(hooked, BAD)
    hooked.write(GOOD)
    assert not is_blocked(hooked, *GOOD)
    hooked.git("reset", "--quiet")
    assert is_blocked(hooked, *BAD)


def test_partial_staging_judges_what_is_staged(hooked):
    harmless = {"app/part1.py": function("parse", 3)}
    stage(hooked, BAD)
    hooked.write(harmless)
    assert is_blocked(hooked)
    stage(hooked, harmless)
    hooked.write(BAD | {"app/planned.py": function("planned", 50)})
    hooked.git("add", "--intent-to-add", "app/planned.py")
    assert not is_blocked(hooked)


def test_amend_judges_what_it_adds(hooked):
    force(hooked, BAD)
    assert not is_blocked(hooked, "--amend")
    stage(hooked, {"app/part1.py": function("parse", 55)})
    assert is_blocked(hooked, "--amend")


def test_worktree_with_non_ascii_paths(hooked, tmp_path):
    hooked.git("worktree", "add", "--quiet", "--detach", tmp_path / "zweig ü")
    worktree = Repo(tmp_path / "zweig ü")
    stage(worktree, {"app/größe 名.py": function("parse", 31)})
    assert "app/größe 名.py:1: New function parse" in git(worktree, "commit", "-amTry").stderr
    stage(hooked, GOOD)
    assert not is_blocked(hooked)


def test_repository_modules_are_not_imported(hooked):
    stage(hooked, {"click.py": "raise SystemExit('imported')\n"})
    assert not is_blocked(hooked)


def test_merge_is_judged_on_what_it_writes_itself(hooked, cli):
    def hub(first="", last=""):
        return {"app/hub.py": LEGACY_CLASS.replace("\n", "\n" + first, 1) + last}

    ours, theirs = method("ours", 40), method("theirs", 40)
    hooked.git("switch", "--quiet", "--create", "other")
    force(hooked, hub(last=theirs) | BAD | {"notes.txt": "theirs"})
    hooked.git("switch", "--quiet", "main")
    force(hooked, hub(first=ours) | {"notes.txt": "ours"})
    assert git(hooked, "merge", "other").returncode == 1
    assert "notes.txt has a merge conflict" in cli("check", hooked).refusal
    stage(hooked, hub(ours, theirs + method("smuggled", 65)) | {"notes.txt": "both"})
    assert [row["name"] for row in cli("check", hooked, "--format", "json").json] == [
        "Hub",
        "Hub.smuggled",
    ]
    assert is_blocked(hooked)
    stage(hooked, hub(ours, theirs))
    assert not is_blocked(hooked)


def test_merge_of_two_sides_that_grew_one_function(hooked):
    def grown(first, last):
        body = function("tangle", 60).splitlines(keepends=True)
        extra = [function("f", n, w).splitlines(True)[1:-1] for n, w in ((first, "a"), (last, "z"))]
        return {"app/tangle.py": "".join([body[0], *extra[0], *body[1:-1], *extra[1], body[-1]])}

    hooked.git("switch", "--quiet", "--create", "other")
    force(hooked, grown(0, 30))
    hooked.git("switch", "--quiet", "main")
    force(hooked, grown(30, 0))
    assert git(hooked, "merge", "--no-commit", "other").returncode == 0
    assert not is_blocked(hooked)


def test_index_of_the_hooks_repository_is_not_used_for_another(app, tmp_path, cli, monkeypatch):
    other = Repo.create(tmp_path / "other", "--object-format=sha256")
    other.commit(python_project())
    stage(other, BAD)
    monkeypatch.chdir(app.path)
    monkeypatch.setenv("GIT_INDEX_FILE", str(app.path / ".git/index"))
    assert cli("check", other).code == 1


def test_undecodable_path_and_symbolic_link(app, cli):
    os.symlink("tangle.py", app.path / "app/link.py")
    stage(app, {os.fsdecode(b"app/caf\xe9.py"): function("parse", 31, head="  # why")})
    assert cli("check", app).out.startswith("app/caf\\xe9.py:1: New function parse")


def test_whole_repository_is_checked_from_a_subfolder(app, cli, monkeypatch):
    stage(app, {"lib/new.py": function("parse", 31)})
    monkeypatch.chdir(app.path / "app")
    assert cli("check").code == 1
    assert cli("check", ".").code == 0
