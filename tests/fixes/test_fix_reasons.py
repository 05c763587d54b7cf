import pytest

from faultrank.signals.fixes import fix_reasons
from faultrank.workspace.settings import Settings
from faultrank_extractor.git.repository import find_repository
from faultrank_extractor.running.cache import Cache, cache_folder

NOTES = "# Changes\n\n## 1.1\n\n### Added\n\n- Colours.\n\n### Fixed\n\n- Lost rows.\n"


def reasons(repo, tip="HEAD", only=None, **settings):
    """By subject."""
    log = repo.git("log", "--no-merges", "--format=%H %s", tip)
    subjects = dict(line.split(" ", 1) for line in log.splitlines())
    repository, tips = find_repository(repo.path), [repo.git("rev-parse", tip)]
    with Cache(cache_folder()) as cache:
        found = fix_reasons(repository, tips, only or list(subjects), Settings(**settings), cache)
    return {subjects[commit]: reason for commit, reason in found.items()}


def merge(repo, title, *commits, subject="Merge pull request #7 from ann/work"):
    repo.git("checkout", "--quiet", "-B", "work")
    ids = [repo.commit(files, message) for message, files in commits]
    repo.git("checkout", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "work", "-m", f"{subject}\n\n{title}")
    return ids


@pytest.fixture
def noted(repo):
    repo.commit({"CHANGELOG.md": NOTES.replace("- Lost rows.\n", ""), "a.py": ""}, "Start")
    return repo


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("changelog/12.bugfix.rst", "Rows.", "changelog: bugfix"),
        ("src/app/newsfragments/12.bugfix", "", "changelog: bugfix"),
        ("unreleased_history/bug_fixes/new_rows.md", "Rows.", "changelog: bug fixes"),
        (
            "doc/changelog/next/12.rst",
            ".. change::\n  :tags: orm, bug\n\n  Rows.",
            "changelog: bug",
        ),
        ("releasenotes/notes/rows-1f.yaml", "---\nfixes:\n  - |\n    Rows.\n", "changelog: fixes"),
        ("CHANGELOG.md", NOTES, "changelog: Fixed"),
        ("NEWS", "\ufeffBug Fixes\r\n---------\r\n\r\n* Rows.\r\n", "changelog: Bug Fixes"),
        ("HISTORY.md", "**Bugfixes**\n- Rows.\n", "changelog: Bugfixes"),
        ("Changelog", "v2\n    - BUGFIX: Rows\n", "changelog: BUGFIX"),
        ("CHANGES.rst", "Changes\n=======\n\n- A crash is gone.\n", 'changelog says "crash"'),
        ("news/fix.bug.py", "", None),
    ],
)
def test_an_entry_makes_a_fix(noted, path, text, reason):
    noted.commit({path: text, "a.py": "fixed"}, "Add a row")
    assert reasons(noted).get("Add a row") == reason


def test_an_entry_of_another_kind_outweighs_the_message(noted):
    noted.commit({"changelog/1.feature.rst": "Rows.", "a.py": "rows"}, "Fix rows")
    noted.commit(
        {"CHANGELOG.md": NOTES.replace("Lost rows", "").replace("- C", "- Bold.\n- C"), "b.py": ""},
        "Fix bold",
    )
    assert reasons(noted) == {}


def test_moving_or_gathering_entries_is_no_fix(noted):
    noted.commit({"changelog/1.bugfix.rst": "Rows.", "a.py": "fixed"}, "Rows")
    noted.commit(
        {"changelog/1.bugfix.rst": None, "changelog/2.bugfix.rst": "Rows.", "b.py": ""}, "Renumber"
    )
    gathered = NOTES + "".join(f"- Row {n}.\n" for n in range(20))
    noted.commit({"CHANGELOG.md": gathered, "changelog/2.bugfix.rst": None, "c.py": ""}, "Gather")
    noted.commit({"CHANGELOG.md": gathered + "- Late.\n"}, "Catch up")
    assert list(reasons(noted)) == ["Rows"]


def test_a_pull_request_speaks_for_its_commits(noted):
    merge(noted, "Fix lost rows", ("Count from one", {}), ("Address review", {}))
    merge(noted, "Add colours", ("Paint", {}), ("Fix the red", {}))
    merge(noted, "Fix the end", ("Tidy", {}), ("Fix the last row", {}))
    merge(noted, "", ("Close it", {}), subject="Merge branch 'hotfix/open-file' into main")
    assert reasons(noted) == {
        "Count from one": 'pull request "Fix lost rows"',
        "Fix the last row": 'says "Fix"',
        "Close it": 'branch "hotfix/open-file"',
    }


def test_an_entry_elsewhere_in_the_pull_request_counts_whatever_is_asked(noted):
    ids = merge(noted, "Rows", ("Note it", {"news/1.bugfix": ""}), ("Count from one", {}))
    assert reasons(noted, only=ids[1:]) == reasons(noted) == {"Count from one": "changelog: bugfix"}


def test_a_long_branch_does_not(noted):
    merge(noted, "Fix it all", *((f"Step {n}", {}) for n in range(11)))
    assert reasons(noted) == {}


def test_later_records_count_only_from_their_own_time(noted):
    before_release = noted.commit({}, "Count from one (#5)")
    [before_merge] = merge(noted, "Fix the end", ("Stop early", {}))
    noted.commit({}, "Fix bold (#6)")
    assert reasons(noted, before_merge) == {}
    assert set(reasons(noted)) == {"Stop early", "Fix bold (#6)"}
    listed = NOTES.replace("rows", "rows, since #6 (#5)").replace("Colours", "Bold (#6)")
    noted.commit({"CHANGELOG.md": listed, "a.py": "version = 1.1"}, "chore: release")
    assert reasons(noted) == {
        "Count from one (#5)": "changelog: Fixed",
        "Stop early": 'pull request "Fix the end"',
    }
    assert reasons(noted, before_release) == {}


def test_the_users_patterns_decide(noted):
    noted.commit({"changelog/1.bugfix.rst": "Rows.", "a.py": "fixed"}, "WIP rows")
    noted.commit({}, "Fix the tests")
    noted.commit({}, "Guard it\n\nDefect: D-12")
    assert reasons(noted, fix_pattern="^defect:") == {"Guard it": "matches fix-pattern"}
    assert set(reasons(noted, not_fix_pattern="^wip")) == {"Fix the tests", "Guard it"}
    assert len(reasons(noted, not_fix_pattern="")) == 3


def test_a_new_commit_does_not_read_the_old_ones_again(noted):
    noted.commit({"CHANGELOG.md": NOTES, "a.py": "fixed"}, "Rows")
    reasons(noted)
    noted.object_file("HEAD~:CHANGELOG.md").unlink()
    noted.commit({}, "Fix bold")
    assert set(reasons(noted)) == {"Rows", "Fix bold"}


@pytest.mark.parametrize("lack", ["--filter=blob:none", "--filter=tree:0", "--depth=1"])
def test_what_a_partial_clone_finds_is_not_kept(noted, tmp_path, lack):
    noted.commit({}, "Fix bold")
    noted.commit({"CHANGELOG.md": NOTES, "a.py": "fixed"}, "Rows")
    partial = reasons(noted.clone(tmp_path / "clone", "--bare", lack))
    assert set(partial) == (set() if "depth" in lack else {"Fix bold"})
    assert set(reasons(noted)) == {"Rows", "Fix bold"}


@pytest.mark.parametrize(
    "subject",
    [
        "Version number -> 1.1",
        "bumped version to 1.1.0",
        "Add release notes for app 1.1",
        "Prepare the 1.1 bugfix release",
    ],
)
def test_the_notes_in_a_release_s_pull_request_tell_of_other_commits(noted, subject):
    notes, version = ("Write it up", {"CHANGELOG.md": NOTES}), (subject, {"a.py": "v = 1.1"})
    merge(noted, "Next", notes, version, ("Tidy", {}), ("Fix a crash", {}))
    assert list(reasons(noted)) == ["Fix a crash"]
