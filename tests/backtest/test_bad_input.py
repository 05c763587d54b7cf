import pytest

from support.backtest import change, path_of


@pytest.fixture
def fixed(released):
    change(released, [1, 2, 3])
    change(released, [1, 4], "Fix more")
    return released


def test_no_tags(project, cli):
    assert "git fetch --tags" in cli("backtest", project).refusal


def test_a_plain_folder(tmp_path, cli):
    assert "not kept in a git repository" in cli("backtest", tmp_path).refusal


def test_a_shallow_clone(fixed, cli, tmp_path):
    clone = fixed.clone(tmp_path / "clone", "--depth=1")
    assert "git fetch --unshallow" in cli("backtest", clone).refusal


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone(fixed, cli, tmp_path, kind):
    clone = fixed.clone(tmp_path / "clone", f"--filter={kind}")
    assert "clone without --filter" in cli("backtest", clone).refusal


def test_a_bare_clone_gives_the_same(fixed, cli, tmp_path):
    clone = fixed.clone(tmp_path / "clone", "--bare")
    assert cli("backtest", clone, "--format", "csv").rows == (
        cli("backtest", fixed, "--format", "csv").rows
    )


def test_a_tag_on_a_blob(fixed, cli):
    fixed.git("tag", "v2.0", f"HEAD:{path_of(1)}")
    outcome = cli("backtest", fixed)
    assert (outcome.code, "v2.0, which names a blob" in outcome.err) == (0, True)
    assert "must name a commit" in cli("backtest", fixed, "--tags", "v2.0").refusal


@pytest.mark.parametrize("revision", ["v1.0", "HEAD~1"])
def test_a_missing_blob_is_named(fixed, cli, revision):
    fixed.object_file(f"{revision}:{path_of(1)}").unlink()
    outcome = cli("backtest", fixed)
    assert outcome.code == 0
    assert f"({path_of(1)}): run `git fsck`" in outcome.err


@pytest.mark.parametrize("name", ["v1.0:app", "HEAD~1:app", "HEAD~1"])
def test_a_missing_tree_or_commit(fixed, cli, name):
    fixed.object_file(name).unlink()
    assert "git fsck" in cli("backtest", fixed).refusal


def test_a_release_without_classes_is_skipped(repo, cli):
    repo.commit({"a.py": "def f(): pass\n"})
    repo.git("tag", "v0.1")
    assert "v0.1: too little to rank" in cli("backtest", repo).refusal
    repo.commit({"a.py": "class A: pass\nclass B: pass\n"})
    repo.git("tag", "v0.2")
    assert "Skipped v0.1" in cli("backtest", repo, "--tags", "v*").err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--fix-pattern", "(", "not a regular expression"),
        ("--fixes", "note", "there is no file note"),
        ("--fix-days", "0", "cannot be 0"),
        ("--export", "nowhere/out.csv", "no folder"),
    ],
)
def test_bad_options(fixed, cli, option, value, cause):
    assert cause in cli("backtest", fixed, option, value).refusal
