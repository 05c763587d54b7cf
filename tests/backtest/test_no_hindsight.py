"""Nothing that happens after a release may change its ranking."""

import pytest

from support import python_class, sample_project
from support.backtest import change, path_of

RANKED = (
    "name",
    "path",
    "line",
    "wmc",
    "commits",
    "activity",
    "rank",
    "risk",
    "flagged",
    "reasons",
)


@pytest.fixture
def past(repo):
    """A release whose ranking rests on history, a rename, attributes and settings."""
    settings = {"faultrank.toml": "exclude = ['part02.py']"}
    attributes = {".gitattributes": "part03.py linguist-vendored\n"}
    with_crlf = {"app/old.py": python_class("Moved", 6, 2).replace("\n", "\r\n")}
    repo.commit(sample_project() | settings | attributes | with_crlf)
    for day, number in enumerate([4, 4, 5, 9, 4], start=1):
        change(repo, [number], day=30 * day)
    repo.commit({"app/old.py": None, "app/new.py": python_class("Moved", 6, 2)}, day=200)
    repo.git("tag", "v1.0")
    repo.day = 210
    return repo


def fixes(repo):
    for number in (1, 1, 6):
        change(repo, [number], f"Fix crash {number}")


def backdated_fixes(repo):
    change(repo, [1], day=100)
    change(repo, [6], day=-3000)


def a_commit_from_the_far_future(repo):
    change(repo, [1], day=20000)


def an_older_branch_merged_later(repo):
    repo.git("switch", "--quiet", "--create", "side", "v1.0~3")
    change(repo, [1], day=120)
    repo.git("switch", "--quiet", "main")
    repo.day = 220
    repo.git("merge", "--quiet", "--message", "Merge", "side")


def moves_and_deletions(repo):
    repo.commit({path_of(4): None, path_of(9): None, "lib/nine.py": python_class("Part09", 9, 9)})


def attributes(repo):
    marks = "part1*.py linguist-generated\npart03.py -linguist-vendored\n*.py -diff\n"
    repo.commit({".gitattributes": marks, "app/.gitattributes": "part04.py linguist-vendored\n"})


def settings(repo):
    changed = "exclude = ['part04.py']\nhistory = false\ncutoff = 90\npredictor = 'size'"
    repo.commit({"faultrank.toml": changed, "app/faultrank.toml": "include = ['part01.py']"})


def ignored_files(repo):
    repo.git("rm", "--quiet", "-r", "app")
    repo.commit({".gitignore": "app\n*.py\n"})


def a_mailmap(repo):
    repo.commit({".mailmap": "Other <other@example.com> <tester@example.com>\n"})


def tags(repo):
    change(repo, [1])
    repo.git("tag", "v0.9")
    repo.git("tag", "v1.1", "v1.0~2")
    repo.git("branch", "v1.0-maintenance")


@pytest.mark.parametrize("scope", ["", "app"])
@pytest.mark.parametrize(
    "later",
    [
        fixes,
        backdated_fixes,
        a_commit_from_the_far_future,
        an_older_branch_merged_later,
        moves_and_deletions,
        attributes,
        settings,
        ignored_files,
        a_mailmap,
        tags,
    ],
)
def test_no_later_commit_changes_a_past_ranking(past, cli, tmp_path, later, scope):
    def ranking(*arguments):
        rows = cli("rank", past.path / scope, "--no-cache", "--format", "csv", *arguments).rows
        return [[row[column] for column in RANKED] for row in rows]

    at_the_time = ranking()
    later(past)
    assert ranking("--rev", "v1.0") == at_the_time

    export = tmp_path / "export.csv"
    tested = cli("backtest", past.path / scope, "--tags", "v1.0", "--no-cache", "--export", export)
    tested.out = export.read_text()
    assert [[row[column] for column in RANKED] for row in tested.rows] == at_the_time


@pytest.mark.parametrize("change_made", [fixes, moves_and_deletions, attributes, settings])
def test_the_same_commits_do_change_a_later_ranking(past, cli, change_made):
    change_made(past)
    before, after = (
        cli("rank", past, "--rev", r, "--format", "csv").rows for r in ("v1.0", "main")
    )
    assert before != after
