import os

import pytest

from faultrank_extractor.model.limits import MAX_FILE_BYTES
from support import Repo, python_class, write_files

A, B = python_class("A"), python_class("B")


@pytest.fixture
def paths(cli):
    return lambda *arguments: cli("metrics", "--format=csv", *arguments).column("path")


def test_working_tree_is_read_as_it_is_less_what_git_ignores(repo, cli):
    repo.commit({"a.py": A, "gone.py": B, ".gitignore": "out/\n"})
    repo.git("update-index", "--assume-unchanged", "a.py")
    repo.write({"a.py": python_class("Edited"), "gone.py": None, "new.py": B, "out/c.py": A})
    assert cli("metrics", repo, "--format=csv").column("name") == ["Edited", "B"]


def test_paths_are_relative_to_the_repository_from_anywhere(repo, paths, monkeypatch):
    repo.commit({"lib/a.py": A, "lib/b.py": B, "lib2/b.py": B, "[l]ib/c.py": A})
    monkeypatch.chdir(repo.path / "lib")
    assert paths() == paths("--rev=HEAD") == ["lib/a.py", "lib/b.py"]
    assert paths("b.py") == paths("b.py", "--rev=HEAD") == ["lib/b.py"]
    assert paths("../[l]ib") == paths("../[l]ib", "--rev=HEAD") == ["[l]ib/c.py"]


def test_plain_and_ignored_folders_are_their_own_root(repo, tmp_path, paths):
    repo.commit({".gitignore": "out/\n", "out/src/a.py": A})
    assert paths(repo.path / "out") == ["src/a.py"]
    assert paths(repo.path / "out/src") == ["a.py"]
    assert paths(write_files(tmp_path / "plain", {"src/a.py": A})) == ["src/a.py"]


def test_revision_comes_from_objects_also_in_a_bare_repository(repo, tmp_path, paths):
    repo.commit({"old/a.py": A})
    repo.git("tag", "--annotate", "--message=First", "v1")
    repo.git("mv", "old", "new")
    repo.commit()
    assert paths(repo, "--rev=v1") == paths(repo.path / "old", "--rev=v1") == ["old/a.py"]
    bare = repo.clone(tmp_path / "bare.git", "--bare")
    assert paths(bare, "--rev=v1") == ["old/a.py"]
    assert paths(bare) == ["new/a.py"]


def test_linked_worktree_and_sha256_repository(tmp_path, paths):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.commit({"a.py": A})
    repo.git("worktree", "add", "--quiet", tmp_path / "linked")
    assert paths(tmp_path / "linked") == paths(repo, "--rev=HEAD") == ["a.py"]


def test_a_hooks_variables_do_not_redirect_git(repo, tmp_path, paths, monkeypatch):
    repo.commit({"a.py": A})
    monkeypatch.setenv("GIT_DIR", str(Repo.create(tmp_path / "other").path / ".git"))
    assert paths(repo, "--rev=HEAD") == ["a.py"]


def test_links_and_pipes_are_not_followed(repo, paths):
    (repo.path / "link.py").symlink_to("a.py")
    repo.commit({"a.py": A, "pipe.py": B})
    repo.write({"pipe.py": None})
    os.mkfifo(repo.path / "pipe.py")
    assert paths(repo) == ["a.py"]
    assert paths(repo, "--rev=HEAD") == ["a.py", "pipe.py"]


def test_odd_file_names(repo, paths):
    repo.commit({"größe.py": A, 'a "b"\n.py': A, os.fsdecode(b"caf\xe9.py"): A})
    expected = ['a "b"\n.py', "caf\\xe9.py", "größe.py"]
    assert paths(repo) == paths(repo, "--rev=HEAD") == expected


@pytest.mark.parametrize("damage", [None, b"not zlib"])
def test_missing_or_damaged_object_is_named_and_the_rest_is_read(repo, cli, damage):
    repo.commit({"a.py": A, "b.py": B})
    blob = repo.object_file("HEAD:a.py")
    blob.unlink()
    if damage:
        blob.write_bytes(damage)
    outcome = cli("metrics", repo, "--rev=HEAD", "--format=csv")
    assert outcome.column("name") == ["B"]
    assert "a.py: not read: its git object is missing" in outcome.err


def test_partial_clone_is_never_made_to_fetch(repo, tmp_path, cli):
    repo.commit({"a.py": A + "# padding\n" * 200, "b.py": B, "c.py": B + "# padding\n" * 200})
    clone = repo.clone(tmp_path / "clone", "--bare", "--filter=blob:limit=1k")
    before = clone.git("count-objects", "-v")
    outcome = cli("metrics", clone, "--format=csv")
    assert outcome.column("path") == ["b.py"]
    assert outcome.err.count("not read") == 2
    assert clone.git("count-objects", "-v") == before


@pytest.mark.parametrize("source", [[], ["--rev=HEAD"]])
def test_binary_and_oversized_files_are_named(repo, cli, source):
    repo.commit({"big.py": b"#" * (MAX_FILE_BYTES + 1), "binary.cc": bytes(range(256)), "z.py": A})
    outcome = cli("metrics", repo, "--format=csv", "--level=file", *source)
    assert outcome.column("path") == ["z.py"]
    assert "big.py: not read: larger than" in outcome.err
    assert "binary.cc: not read" in outcome.err


def test_programs_that_the_repository_configures_are_not_run(project, tmp_path, cli):
    project.commit({".gitattributes": "*.py diff=x filter=x\nlib/** linguist-vendored\n"})
    project.commit({"app/part01.py": A})
    program, marker = tmp_path / "hooks/post-index-change", tmp_path / "ran"
    write_files(tmp_path, {"hooks/post-index-change": f"#!/bin/sh\ntouch {marker}\n"})
    program.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.x.textconv",
        "filter.x.clean",
    ):
        project.git("config", key, program)
    project.git("config", "core.hooksPath", program.parent)
    project.git("config", "hook.mine.command", program)  # known to git 2.54 and later
    project.git("config", "hook.mine.event", "post-index-change")
    assert cli("rank", project).code == cli("rank", project, "--rev=HEAD", "--no-cache").code == 0
    assert not marker.exists()


def test_python_in_another_encoding_is_read_or_named_with_the_remedy(repo, cli):
    source = "class Café: ...\n"
    declared = f"# coding: latin-1\n{source}".encode("latin-1")
    repo.commit(
        {
            "a.py": declared,
            "b.py": source.encode("utf-16"),
            "c.py": f"\n\n{source}".encode("latin-1"),
        }
    )
    outcome = cli("metrics", repo)
    assert outcome.column("name") == ["Café"]
    assert outcome.err.count("save it as UTF-8") == 2
