import pytest

import faultrank
from support import python_class, sample_project, write_files


def edit(repo, path, day, message="Change"):
    text = (repo.path / path).read_text()
    return repo.commit({path: f"{text}# {message} on day {day}\n"}, message, day)


def subjects(name, repo):
    return [commit.subject for commit in faultrank.explain(name, repo.path).commits]


def test_activity_halves_each_year_and_stops_at_three(project):
    for day in (1000, 1365, 1730):
        edit(project, "app/part03.py", day)
    ranking = faultrank.rank(project.path).set_index("name")
    assert ranking.activity["Part03"] == 1 + 0.5 + 0.25
    assert ranking.commits["Part03"] == 1
    assert ranking.activity["Part04"] == 0


def test_a_class_gets_its_share_of_all_its_files_and_each_commit_once(repo):
    header = "class A {\n  void f();\n};\nclass B {\n  int x;\n};\n"
    repo.commit({"a.h": header, "a.cc": "void A::f() {\n}\n"})
    edit(repo, "a.h", day=0)
    repo.commit({"a.h": header, "a.cc": "void A::f() {\n} \n"})
    repo.commit({"a.cc": "void A::f() {\n}\n"})
    activity = faultrank.rank(repo.path).set_index("name").activity
    of_both = 2 / 2**0.5  # two of the commits touch two files
    expected = {"A": (of_both + 2) * 5 / 8, "B": (of_both + 1) * 3 / 6}
    assert activity.to_dict() == pytest.approx(expected)


def test_recent_work_lifts_a_class_unless_history_is_off(project):
    for day in (1, 2, 3):
        edit(project, "app/part11.py", day)
    ranking = faultrank.rank(project.path)
    assert ranking.name[0] == "Part11"
    assert (ranking.commits[0], ranking.own_commits[0]) == (4, 1)
    assert faultrank.rank(project.path, history=False).name[0] == "Part12"


def test_renames_are_followed_with_edits_and_across_branches(project):
    project.git("branch", "side")
    project.git("mv", "app/part05.py", "app/moved.py")
    edit(project, "app/moved.py", 1, "Move")
    project.git("switch", "--quiet", "side")
    text = sample_project()["app/part05.py"]
    project.commit({"app/part05.py": "# Note\n" + text}, "On the side", day=2)
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--no-edit", "side")
    project.commit({"app/part05.py": python_class("Newcomer")}, "Reuse the name", day=3)
    assert subjects("Part05", project) == ["On the side", "Move", "Change"]
    assert subjects("Newcomer", project) == ["Reuse the name"]


@pytest.mark.parametrize("absent", ["data.bin", "app/part05.py"])
def test_history_survives_absent_blobs(project, absent):
    project.commit({"data.bin": "x" * 1500})
    project.git("mv", "app/part05.py", "app/moved.py")
    project.write({"data.bin": None})
    edit(project, "app/moved.py", 1, "Move")
    project.object_file(f"HEAD~:{absent}").unlink()
    assert subjects("Part05", project) == (["Move", "Change"] if absent == "data.bin" else ["Move"])


def test_later_commits_cannot_change_a_revisions_ranking(project, cli):
    release = edit(project, "app/part07.py", 5)
    before = cli("rank", project, "--format=csv").rows
    edit(project, "app/part02.py", 4)
    edit(project, "app/part02.py", 900)
    assert cli("rank", project, "--format=csv", "--rev", release, "--no-cache").rows == before


def test_git_settings_do_not_change_the_history(project, cli):
    project.git("mv", "app/part05.py", "app/moved.py")
    edit(project, "app/moved.py", 1, "Größe")
    before = cli("explain", "Part05", project, "--no-cache", "--details")
    settings = {"log.showRoot": "false", "diff.renames": "copies", "color.ui": "always"}
    for key, value in (settings | {"i18n.logOutputEncoding": "latin1"}).items():
        project.git("config", key, value)
    assert "Größe" in before.out
    assert cli("explain", "Part05", project, "--no-cache", "--details") == before


def test_ranking_without_history_says_why(project, tmp_path, cli):
    assert "without history: fewer than two" in cli("rank", project).err
    edit(project, "app/part01.py", 1)
    assert "without history" not in cli("rank", project).err
    shallow = cli("rank", project.clone(tmp_path / "shallow", "--depth=1"))
    assert "without history: the clone is shallow" in shallow.err
    plain = cli("rank", write_files(tmp_path / "plain", sample_project()))
    assert "without history: this folder is not kept in git" in plain.err
    assert shallow.out == plain.out == cli("rank", project, "--no-history").out
