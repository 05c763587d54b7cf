"""Scripts are read, and no other source is passed over in silence."""

import pytest

import faultrank
from support import python_class

A = python_class("A")
QT = '<?xml version="1.0"?>\n<TS/>'
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


@pytest.mark.parametrize("options", [[], ["--rev=HEAD"]])
def test_every_source_file_is_listed_and_counted(repo, cli, options):
    files = {
        "a.py": (A, "read"),
        "big.cpp": (POINTER, "LFS-pointer"),
        "bin/rotate": ("#!/usr/bin/env -S python3.12 -u\n" + A, "read"),
        "bin/setup": ("#!/bin/sh\n", "unsupported-language"),
        "bin/sync": ("#!/usr/bin/env -S uv run --script\n" + A, "read"),
        "binary.py": ("\0", "unreadable"),
        "config.h.in": ("", "unsupported-language"),
        "include/vector": ("// -*- C++ -*-\n", "unsupported-language"),
        "lang/app.ts": (QT, "translation"),
        "lang/app_de.ts": (QT, "translation"),
        "lang/app_pt_BR.ts": (QT, "translation"),
        "lang/main.ts": ("let a = 1", "other-language"),
        "lib.hs": ("", "unsupported-language"),
        "study.ipynb": ("{}", "notebook"),
    }
    (repo.path / "link.py").symlink_to("a.py")
    repo.commit({path: text for path, (text, _) in files.items()} | {"NEWS": "", "a.txt": ""})
    commit = repo.git("rev-parse", "HEAD").strip()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},libs/fmt")
    repo.git("commit", "--message=Add fmt")
    expected = {path: status for path, (_, status) in files.items()}
    expected |= {"link.py": "symbolic-link", "libs/fmt": "submodule"}
    listed = cli("files", repo, "--format=csv", *options)
    assert {row["path"]: row["status"] for row in listed.rows} == expected
    assert (
        "Read 3 files; left out 12 (1 notebook, 3 translation, 1 submodule, 1 symbolic-link, "
        "1 LFS-pointer, 4 unsupported-language, 1 other-language: see --language). "
        "`faultrank files` says why."
    ) in cli("metrics", repo, *options).err


def test_files_are_listed_even_if_none_is_read(repo, cli):
    repo.commit({"tests/a.py": A, "work/a.ipynb": "{}"})
    assert faultrank.files(repo.path).to_numpy().tolist() == [
        ["tests/a.py", "test", "the name of tests/"],
        ["work/a.ipynb", "notebook", "a Jupyter notebook"],
    ]
    assert "(1 notebook): see `faultrank files`" in cli("rank", repo.path / "work").refusal


def test_the_gate_judges_a_script(project, cli):
    shebang = "#!/usr/bin/python3\n"
    project.commit({"bin/old": shebang + python_class("Old", 30, 40)})
    project.write({"bin/old": shebang + python_class("Old", 30, 40) + "\nOld()\n"})
    project.write({"bin/new": shebang + python_class("New", 31, 41)})
    project.git("add", "--all")
    assert {finding.path for finding in faultrank.check(project.path).findings} == {"bin/new"}


@pytest.mark.parametrize("name", ["study.ipynb", "lib.hs", "config.h.in"])
def test_no_result_replaces_source_that_is_not_read(project, cli, name):
    project.write({name: "precious"})
    assert "is source code" in cli("metrics", project, "-o", project.path / name).refusal
