"""`--from-ref` and `--to-ref`."""

import pytest

from support.hook import function


@pytest.fixture
def branched(app):
    """`topic` adds a tangle in small steps, while `main` simplifies the one that it had."""
    app.git("switch", "--quiet", "--create", "topic")
    for size in (15, 22, 30):
        app.commit({"app/new.py": function("parse", size)})
    app.git("switch", "--quiet", "main")
    app.commit({"app/tangle.py": function("tangle", 5)})
    return app


def test_branch_is_judged_as_a_whole_from_its_merge_base(branched, cli):
    assert cli("check", branched, "--from-ref", "topic~", "--to-ref", "topic").code == 0
    outcome = cli("check", branched, "--from-ref", "main", "--to-ref", "topic", "--format", "json")
    assert (outcome.code, [row["name"] for row in outcome.json]) == (1, ["parse"])


def test_to_ref_defaults_to_head_even_in_a_bare_repository(branched, cli, tmp_path):
    bare = branched.clone(tmp_path / "bare", "--bare", "--branch", "topic")
    assert cli("check", bare, "--from-ref", "main").code == 1
    assert "--from-ref" in cli("check", bare).refusal


def test_nothing_to_compare_is_said(branched, cli):
    assert "nothing to compare: no change is staged" in cli("check", branched).out
    assert "nothing to compare: HEAD changes" in cli("check", branched, "--from-ref", "main").out


def test_bad_usage_is_refused(branched, cli, tmp_path):
    assert "needs --from-ref" in cli("check", branched, "--to-ref", "topic").refusal
    assert "unknown revision 'mian'" in cli("check", branched, "--from-ref", "mian").refusal
    assert "not kept in a git repository" in cli("check", tmp_path).refusal
    shallow = branched.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch")
    assert "shallow" in cli("check", shallow, "--from-ref", "origin/topic").refusal
