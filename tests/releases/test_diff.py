import json

import faultrank
from support import python_class

CSV = ("--format", "csv")


def verdicts(outcome):
    return {row["name"]: row["change"] for row in outcome.rows}


def test_each_kind_of_change(cli, released):
    edits = {
        "app/part05.py": python_class("Part05", 5, 6),
        "app/part06.py": python_class("Part06", 6, 1),
    }
    released.write(edits)
    outcome = cli("diff", "v1.9", released, *CSV)
    assert [(row["change"], row["name"]) for row in outcome.rows] == [
        ("became_risky", "Part01"),
        ("worse", "Part05"),
        ("improved", "Part06"),
        ("appeared", "Late"),
        ("gone", "Part02"),
        ("moved", "Book"),
    ]
    _, worse, _, appeared, gone, moved = outcome.rows
    assert (worse["old_wmc"], worse["wmc"]) == ("30", "35")
    assert (appeared["old_rank"], gone["rank"], gone["old_wmc"]) == ("", "", "6")
    assert (moved["old_name"], moved["old_path"]) == ("Ledger", "app/ledger.py")


def test_ranks_are_those_of_rank(cli, released):
    (row, *_) = json.loads(cli("diff", "v1.10", "v2.0", released, "--format", "json").out)
    for revision, key in (("v1.10", "old_rank"), ("v2.0", "rank")):
        ranked = cli("rank", released, "--rev", revision, *CSV).column("name")
        assert ranked[row[key] - 1] == row["name"]


def test_layout_and_comments_change_nothing(cli, released):
    text = python_class("Part09", 9, 9).replace("(self, value)", "(\n self,\n value,\n)")
    released.write({"app/part09.py": text.replace(":\n", ":  # why\n\n")})
    assert cli("diff", "HEAD", released, *CSV).rows == []
    assert "No class got better or worse" in cli("diff", "HEAD", released).out


def test_the_text_names_the_metrics_that_moved(cli, released, monkeypatch):
    monkeypatch.chdir(released.path)
    text = cli("diff", "v1.9..v2.0").out
    assert "1 became risky, 1 appeared, 1 went, 1 only moved or renamed" in text
    assert "complexity 2 → 420" in text
    assert "was Ledger in app/ledger.py" in text
    assert cli("diff", "v1.9", "v2.0").out == text


def test_a_branch_wins_over_a_folder_of_its_name(cli, released, monkeypatch):
    monkeypatch.chdir(released.path)
    released.git("branch", "app", "v1.10")
    assert verdicts(cli("diff", "v1.9", "app", *CSV)) == {"Part02": "gone", "Book": "moved"}
    assert verdicts(cli("diff", "v1.9", "./app", *CSV))["Book"] == "moved"


def test_an_old_revision_with_too_few_classes_to_rank(cli, repo):
    repo.commit({"main.py": "print(1)\n"})
    repo.commit({"a.py": python_class("First")})
    repo.commit({"a.py": python_class("First", 2), "b.py": "class Second:\n    pass\n"})
    assert set(verdicts(cli("diff", "HEAD~2", repo, *CSV)).values()) == {"appeared"}
    assert verdicts(cli("diff", "HEAD~", repo, *CSV)) == {
        "First": "became_risky",
        "Second": "appeared",
    }


def test_the_api_gives_numbers_with_gaps(released):
    frame = faultrank.diff("v1.9", "v2.0", released.path, level="function").set_index("name")
    assert frame.loc["Part01.step0", "cc"] - frame.loc["Part01.step0", "old_cc"] == 19
    assert frame["old_cc"].isna().sum() == 19
    assert frame["old_cc"].dtype == "Int64"


def test_three_dots_show_only_what_the_branch_did(cli, released):
    released.git("checkout", "--quiet", "-b", "topic", "v1.10")
    released.commit({"app/part05.py": python_class("Part05", 5, 6)})
    assert verdicts(cli("diff", "main...topic", released, *CSV)) == {"Part05": "worse"}
    assert faultrank.diff("main...", path=released.path).name.tolist() == ["Part05"]
    assert verdicts(cli("diff", "main..topic", released, *CSV))["Late"] == "gone"
    assert "unknown revision 'mian'" in cli("diff", "mian...topic", released).refusal
    released.git("checkout", "--quiet", "--orphan", "apart")
    released.commit()
    assert "no commit in common" in cli("diff", "main...apart", released).refusal
