import pytest

from support import python_class, sample_project, write_files


@pytest.mark.parametrize(
    ("since", "commit"),
    [
        ("v1.0", "v1.0"),
        ("HEAD~1", "HEAD~1"),
        ("1 day", "HEAD~1"),
        ("yesterday", "HEAD~1"),
        ("24h", "HEAD~1"),
        ("2 Weeks ago", "v1.1"),
        ("3.weeks.ago", "v1.0"),
        ("2020-09-25", "v1.1"),
        ("2020-09-25T10:00+02:00", "v1.1"),
        ("999 years", "v1.0"),
    ],
)
def test_since(released, report, since, commit):
    made = report(released, "--since", since)
    assert made["changes"]["commit"] == released.git("rev-parse", commit)


@pytest.mark.parametrize("since", ["v9", "", "--all", "1 fortnight", "2020-13-45"])
def test_since_that_means_nothing(released, cli, since):
    assert "is no revision, day" in cli("report", released, f"--since={since}").refusal


def test_since_needs_git(cli, tmp_path):
    folder = write_files(tmp_path / "plain", sample_project())
    assert "not kept in git" in cli("report", folder, "--since", "1 day").refusal


def test_old_commits_that_were_merged_today_are_news(project, report):
    project.git("switch", "--quiet", "--create", "topic")
    project.commit({"app/part02.py": python_class("Part02", 5, 15)}, day=1)
    project.git("switch", "--quiet", "main")
    project.day = 9
    project.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    (change,) = report(project, "--since", "1 day")["changes"]["rows"]
    assert change["name"] == "Part02"


def test_a_release_is_compared_with_the_one_before(released, report):
    made = report(released, "--rev", "v1.1")
    assert (made["changes"]["since"], made["trends"]["labels"]) == ("v1.0", ["v1.0", "v1.1"])


def test_release_on_a_branch_is_the_last_one(released, report):
    released.git("switch", "--quiet", "--create", "release", "HEAD~1")
    released.commit(message="Set the version", day=25)
    released.git("tag", "v1.2")
    changes = report(released, "--rev", "main")["changes"]
    assert changes["since"] == "v1.2"
    assert changes["fork"]["commit"] == released.git("rev-parse", "main~1")
    assert report(released, "--since", "v1.1")["changes"]["fork"] is None


def test_maintenance_branch_follows_its_own_release(released, report):
    released.git("switch", "--quiet", "--create", "maintenance", "v1.0")
    released.commit(message="Backport", day=40)
    released.git("tag", "v1.0.1")
    released.commit(message="Backport more", day=41)
    assert report(released)["trends"]["labels"] == ["v1.0", "v1.0.1", "now"]


def test_without_tags_it_is_the_last_thirty_days(project, report):
    baseline = project.commit({"app/part03.py": python_class("Part03", 4, 4)}, day=10)
    project.commit({"app/part02.py": python_class("Part02", 3, 3)}, day=50)
    made = report(project)
    assert made["changes"]["commit"] == baseline
    assert "the last 30 days" in made["notes"][-1]
    assert "it has no tags" in made["missing"]["trends"]


def test_tags_choose_the_releases(released, report):
    released.git("tag", "v1.2-rc1", "HEAD~1")
    assert report(released)["changes"]["since"] == "v1.1"
    assert report(released, "--pre-releases")["changes"]["since"] == "v1.2-rc1"
    assert report(released, "--tags", "v1.0*")["changes"]["since"] == "v1.0"


def test_a_first_tag_is_not_compared_with_itself(project, report):
    project.git("tag", "v1.0")
    assert report(project)["missing"]["changes"] == "this is the first commit"
    first = project.git("rev-parse", "HEAD")
    project.commit({"app/part03.py": python_class("Part03", 4, 4)}, day=50)
    project.git("tag", "--force", "v1.0")
    assert report(project)["changes"]["commit"] == first


def test_uncommitted_edits_come_after_the_commits_release(released, report, cli):
    released.git("tag", "v1.2")
    released.git("remote", "add", "origin", "https://github.com/o/r")
    released.write({"app/part02.py": python_class("Part02", 2, 2).replace("\n", "\r\n")})
    released.write({"notes.txt": "no source"})
    assert report(released)["trends"]["labels"] == ["v1.0", "v1.1", "v1.2"]
    released.write({"app/part12.py": "\n" + python_class("Part12", 12, 12), "lib/fresh.py": None})
    made = report(released)
    assert made["subject"]["edited"] == ["app/part12.py", "lib/fresh.py"]
    assert (made["changes"]["since"], made["trends"]["labels"][-2:]) == ("v1.2", ["v1.2", "now"])
    text = cli("report", released, "--format", "markdown").out
    assert "with uncommitted edits to 2 files" in text
    assert "part11.py#L" in text
    assert "part12.py#L" not in text
