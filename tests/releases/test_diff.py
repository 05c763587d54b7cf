import json

import pytest

import faultrank
from support import python_class

CSV = ("--format", "csv")


def verdicts(outcome):
    return {row["name"]: row["change"] for row in outcome.rows}


def test_each_kind_of_change(cli, released):
    edits = {
        "app/part05.py": python_class("Part05", 5, 12),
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
    assert (worse["old_wmc"], worse["wmc"]) == ("30", "65")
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
    assert "is new: cognitive complexity 20" in text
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
    repo.commit({"a.py": python_class("First", 2, 20), "b.py": "class Second:\n    pass\n"})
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
    released.commit({"app/part05.py": python_class("Part05", 5, 12)})
    assert verdicts(cli("diff", "main...topic", released, *CSV)) == {"Part05": "became_risky"}
    assert faultrank.diff("main...", path=released.path).name.tolist() == ["Part05"]
    assert verdicts(cli("diff", "main..topic", released, *CSV))["Late"] == "gone"
    assert "unknown revision 'mian'" in cli("diff", "mian...topic", released).refusal
    released.git("checkout", "--quiet", "--orphan", "apart")
    released.commit()
    assert "no commit in common" in cli("diff", "main...apart", released).refusal


def method(name, branches=0, statements=0):
    lines = [f"if x == {n}: x += {name}_{n}" for n in range(branches)] + ["x += 1"] * statements
    return "".join(f"        {line}\n" for line in lines).join(
        [f"    def {name}(x):\n", "        return x\n"]
    )


WORST = method("worst", 40)


@pytest.mark.parametrize(
    ("before", "after", "change", "why"),
    [
        (
            method("run", 36),
            method("run") + method("a", 18) + method("b", 18),
            "improved",
            "run: cognitive complexity 36 → 0",
        ),
        (
            method("run", 0, 300),
            method("run", 0, 99) + method("a", 0, 100) + method("b", 0, 100),
            "improved",
            "run: 302 → 101 statements",
        ),
        (method("run", 8), method("run", 30), "worse", "run: cognitive complexity 8 → 30"),
        ("", method("run", 25), "worse", "run is new: cognitive complexity 25"),
        ("", "".join(method(f"new{n}", 3, 5) for n in range(20)), None, None),
        (method("run", 20), method("run", 22), None, None),
        (method("run", 30), method("renamed", 29), None, None),
        (method("close"), "", None, None),
    ],
)
def test_better_and_worse_go_by_single_functions(cli, project, before, after, change, why):
    for tag, methods in (("v1.0", before), ("v2.0", after)):
        project.commit({"app/big.py": "class Big:\n" + WORST + methods})
        project.git("tag", tag)
    rows = cli("diff", "v1.0", "v2.0", project, "--no-history", *CSV).rows
    found = [(row["change"].replace("became_risky", "worse"), row["why"]) for row in rows]
    assert found == [(change, why)] * bool(change)
    last = cli("trend", "Big", project, *CSV).rows[-1]
    assert (last["change"], last["why"]) == (change or "", why or "")


def test_a_class_in_a_partly_read_file_gets_no_verdict(cli, project):
    project.commit({"app/big.py": "class Big:\n" + WORST})
    project.write({"app/big.py": "class Big:\n" + method("worst") + "    x = (\n" + WORST})
    outcome = cli("diff", "HEAD", project, *CSV)
    assert (outcome.rows, "partly read" in outcome.err) == ([], True)


def test_code_that_moves_into_a_left_out_folder_is_said_to(cli, project):
    project.write({"app/part07.py": None, "examples/seven.py": python_class("Part07", 7, 7)})
    (row,) = cli("diff", "HEAD", project, *CSV).rows
    assert (row["change"], row["why"]) == (
        "left_out",
        "now in examples/seven.py, which is left out (example)",
    )
