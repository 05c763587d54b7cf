import json

import pytest

import faultrank
from support.clang import write_project

SOURCE = "struct Base {};\nstruct Leaf : PARENT { int f(int n) { return n ? 1 : 0; } };\n"


@pytest.fixture
def built(repo):
    write_project(repo.path, {"src/a.cc": SOURCE}, "-DPARENT=Base")
    repo.commit()
    repo.git("tag", "v1.0")
    return repo


def test_rank_and_explain_name_the_engine(cli, built):
    option = f"--compile-commands={built}/build/compile_commands.json"
    assert cli("rank", built, option, "--format=csv").column("engine") == ["libclang"] * 2
    assert "src/a.cc:2 (libclang)" in cli("rank", built, option).out
    explained = json.loads(cli("explain", "Leaf", built, option, "--format=json").out)
    assert (explained["engine"], explained["uses"][0]["name"]) == ("libclang", "Base")


def test_the_library_takes_a_path(built):
    frame = faultrank.metrics(built.path, compile_commands=built.path / "build")
    assert frame[["noc", "engine"]].to_numpy().tolist() == [[1, "libclang"], [0, "libclang"]]
    assert "engine" not in faultrank.metrics(built.path)


@pytest.mark.parametrize("history", ["--rev=HEAD", "--releases"])
def test_a_database_is_never_mixed_with_a_revision(cli, built, history):
    refused = cli("metrics", built, history, "--compile-commands", built.path / "build")
    assert "describes the working tree" in refused.refusal

    built.commit({"faultrank.toml": 'compile-commands = "build"\n'})
    outcome = cli("metrics", built, history, "--format=csv")
    assert "engine" not in outcome.rows[0]
    assert "Read C++ by tokens" in outcome.err


def test_a_saved_path_starts_at_the_settings_file(cli, built):
    built.write({"faultrank.toml": 'compile-commands = "build"\n'})
    assert cli("metrics", built.path / "src", "--format=csv").column("engine") == ["libclang"] * 2
