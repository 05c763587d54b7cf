import subprocess

import pytest

from support import sample_project, write_files

CSV = ("--format", "csv")
OVER_RELEASES = [("metrics", "--releases", "--format", "json"), ("trend",)]
ALL_COMMANDS = [*OVER_RELEASES, ("diff", "v1.9", "v2.0")]


@pytest.mark.parametrize("command", OVER_RELEASES)
def test_no_usable_tags(cli, project, command):
    assert "no tags: run `git fetch --tags`" in cli(*command, project).refusal
    project.git("tag", "nightly")
    assert "no tag holds a version" in cli(*command, project).refusal
    project.git("tag", "v0.1", "HEAD:app/part01.py")
    assert "v0.1, which names a blob" in cli(*command, project).refusal
    project.git("tag", "v1.0rc1")
    assert "add --pre-releases" in cli(*command, project).refusal
    assert "no tag matches 'v2*'" in cli(*command, project, "--tags", "v2*").refusal


@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_a_plain_folder(cli, tmp_path, command):
    folder = write_files(tmp_path, sample_project())
    assert "not kept in a git repository" in cli(*command, folder).refusal


@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_a_shallow_clone_without_tags(cli, released, tmp_path, command):
    clone = released.clone(tmp_path / "clone", "--depth=1", "--no-tags")
    assert "git fetch --unshallow --tags" in cli(*command, clone).refusal


def test_a_shallow_clone_with_some_tags_says_so(cli, released, tmp_path):
    outcome = cli("trend", released.clone(tmp_path / "clone", "--depth=1"), *CSV)
    assert outcome.column("release") == ["v2.0"]
    assert "may lack releases" in outcome.err


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_a_partial_clone_is_refused_and_its_remedy_works(cli, released, tmp_path, command, kind):
    clone = released.clone(tmp_path / "clone", f"--filter={kind}")
    refusal = cli(*command, clone).refusal
    assert "partial clone lacks files of v1.9" in refusal
    if (
        b"refetch"
        not in subprocess.run(["git", "fetch", "-h"], cwd=clone.path, capture_output=True).stdout
    ):
        pytest.skip("the remedy takes git 2.36")
    subprocess.run(refusal.split("`")[1], shell=True, cwd=clone.path, check=True)
    assert cli(*command, clone).out == cli(*command, released).out


def test_tags_on_a_blob_or_a_lost_commit_are_named_and_skipped(cli, released):
    released.git("tag", "--annotate", "--message", "Key", "v3.0", "HEAD:app/late.py")
    assert "names no commit" in cli("diff", "v3.0", released).refusal
    (released.path / ".git/refs/tags/v4.0").write_text("1" * 40 + "\n")
    outcome = cli("trend", released, *CSV)
    assert outcome.column("release") == ["v1.9", "v1.10", "v2.0"]
    assert "v3.0, which names a blob" in outcome.err
    assert "v4.0, whose object is missing" in outcome.err


def test_a_missing_blob_is_named_and_its_gap_is_not_cached(cli, released):
    file = released.object_file("v1.9:app/part01.py")
    lost = file.rename(file.with_suffix(".lost"))
    outcome = cli("trend", released, *CSV)
    assert (
        "app/part01.py: not read: its git object is missing or damaged (in v1.9, v1.10)"
        in outcome.err
    )
    assert "git fsck" in outcome.err
    changes = cli("diff", "v1.10", "v2.0", released, *CSV)
    assert (changes.column("name"), "git fsck" in changes.err) == (["Late"], True)
    lost.rename(file)
    assert cli("trend", released, *CSV).column("classes") == ["13", "12", "13"]


@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_a_missing_tree(cli, released, command):
    released.object_file("v1.9:app").unlink()
    refusal = cli(*command, released).refusal
    assert "cannot list the files of v1.9" in refusal
    assert "git fsck" in refusal


def test_no_source_in_any_release_or_a_revision_as_well(cli, released):
    assert "no C++ or Python source" in cli("metrics", released.path / "nil", "--releases").refusal
    assert "--rev" in cli("metrics", released, "--releases", "--rev", "v2.0").refusal


def test_the_repository_is_never_touched(cli, released):
    def state():
        files = (path for path in released.path.rglob("*") if path.is_file())
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}

    released.write({"app/part03.py": "class Dirty:\n    pass\n"})
    before = state()
    for command in (*ALL_COMMANDS, ("diff", "v1.9")):
        assert cli(*command, released).code == 0
    assert state() == before
