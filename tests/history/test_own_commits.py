"""Which commits are a definition's own."""

import random
import subprocess

import pytest

import faultrank
from support import Repo, python_class


def function(name, *extra):
    steps = [f"    {name}_total = compute_{name}({n}, value)\n" for n in range(4)]
    return "".join([f"def {name}(value):\n", *steps, *(f"    {line}\n" for line in extra), "\n\n"])


def subjects(repo, name, **options):
    return faultrank.log(name, repo.path, **options).subject.tolist()


def replace(repo, path, old, new, message):
    text = (repo.path / path).read_text()
    assert old in text
    return repo.commit({path: text.replace(old, new, 1)}, message, repo.day + 1)


@pytest.fixture
def three(repo):
    repo.commit({"m.py": function("one") + function("two", "return 2") + function("three")}, "Add")
    replace(repo, "m.py", "compute_two(1", "compute_two(11", "Fix two")
    return repo


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("return 2", "return 3", True),
        ("    return 2\n", "", True),
        ("    two_total = compute_two(0, value)\n", "", True),
        ("    return 2\n", "    return 2\n    cleanup()\n", True),
        ("return 2", "return 2  # why", False),
        ("    return 2", "    # why\n\n    return 2", False),
        ("def two(value):\n", 'def two(value):\n    """Adds.\n\n    Twice.\n    """\n', False),
        ("compute_two(0, value)", "compute_two(\n        0,\n        value,\n    )", False),
        (function("three"), "", False),
        (function("one"), "", False),
        ("def three", function("between") + "def three", False),
    ],
)
def test_what_counts(three, old, new, counts):
    replace(three, "m.py", old, new, "Edit")
    assert subjects(three, "two") == ["Edit"] * counts + ["Fix two", "Add"]


def test_a_space_in_a_string_is_code_but_its_quotes_are_not(three):
    for old, new, message in [
        ("return 2", "return 'a,b'", "Text"),
        ("'a,b'", '"a,b"', "Quotes"),
        ("a,b", "a, b", "Space"),
    ]:
        replace(three, "m.py", old, new, message)
    assert subjects(three, "two") == ["Space", "Text", "Fix two", "Add"]


def test_lines_inside_a_long_comment_do_not_count(repo):
    python = 'def f():\n    """One.\n\n    two\n    three\n    four\n    """\n    return 1\n'
    cpp = "int g() {\n  /* One\n   * two\n     three\n   */\n"
    cpp += "#if A\n  a();\n#else\n  b();\n#endif\n}\n"
    repo.commit({"a.py": python, "a.cc": cpp}, "Add")
    for path, old, new in [
        ("a.py", "two", "2"),
        ("a.py", "    three\n", ""),
        ("a.cc", "   * two\n", ""),
        ("a.cc", "three", "3"),
    ]:
        replace(repo, path, old, new, "Reword")
    replace(repo, "a.cc", "b()", "c()", "Other branch")
    assert (subjects(repo, "f"), subjects(repo, "g")) == (["Add"], ["Other branch", "Add"])


def test_log_gives_the_lines_and_why_it_is_a_fix(three, cli):
    replace(three, "m.py", "    return 2\n", "    a()\n    b()\n", "Extend")
    rows = cli("log", "two", "--path", three, "--format=csv").rows
    assert [(r["subject"], r["fix"], r["added"], r["removed"]) for r in rows] == [
        ("Extend", "0", "2", "1"),
        ("Fix two", "1", "1", "1"),
        ("Add", "0", "6", "0"),
    ]
    assert [bool(row["fix_reason"]) for row in rows] == [False, True, False]
    assert subjects(three, "two", fixes=True) == subjects(three, None, fixes=True) == ["Fix two"]
    assert (
        subjects(three, "two", since="HEAD~1")
        == subjects(three, None, since="2020-09-15")
        == ["Extend"]
    )
    assert (
        "3 commits to its own code in 3 years, with 1 fix" in cli("log", "two", "--path", three).out
    )
    assert "is no revision" in cli("log", "--path", three, "--since", "then").refusal


def test_since_reaches_past_three_years(three):
    three.commit({"other.py": function("other")}, "Much later", day=2000)
    assert subjects(three, "two") == []
    assert subjects(three, "two", since="2020-01-01") == ["Fix two", "Add"]
    assert faultrank.explain("two", three.path).past_fixes == 0


def test_a_function_keeps_its_commits_through_two_moves(three):
    two = function("two", "return 2").replace("two(1,", "two(11,")
    three.commit(
        {"m.py": function("one") + function("three"), "n.py": function("four") + two}, "Move", 5
    )
    replace(three, "n.py", "return 2", "return 22", "Fix again")
    two = two.replace("return 2", "return 22")
    three.commit(
        {"n.py": function("four"), "m.py": two + function("one") + function("three")}, "Back", 7
    )
    assert subjects(three, "two") == ["Fix again", "Fix two", "Add"]
    assert subjects(three, "one") == subjects(three, "three") == ["Add"]


def test_over_a_thousand_files_moved_and_indented_anew(repo):
    files = {f"old/m{n}.py": function(f"f{n}") for n in range(1100)}
    repo.commit(files, "Add")
    replace(repo, "old/m7.py", "(1,", "(11,", "Fix")
    moved = {
        p.replace("old/m", "new/x"): (repo.path / p).read_text().replace("    ", "\t") + "x = 1\n"
        for p in files
    }
    repo.commit(dict.fromkeys(files) | moved, "Move")
    assert subjects(repo, "f7") == ["Fix", "Add"]


def test_both_sides_of_a_merge_count_and_a_cherry_pick_once(three):
    three.git("switch", "--quiet", "--create", "side")
    replace(three, "m.py", "return 2", "return 3", "On the side")
    picked = replace(three, "m.py", "three(3", "three(33", "Picked")
    three.git("switch", "--quiet", "main")
    replace(three, "m.py", "def one", "import os\n\n\ndef one", "Import")
    replace(three, "m.py", "two(0", "two(100", "On main")
    three.git("cherry-pick", picked)
    three.git("mv", "m.py", "renamed.py")
    three.commit(message="Rename")
    three.git("merge", "--quiet", "--no-edit", "side")
    assert subjects(three, "two") == ["On main", "On the side", "Fix two", "Add"]
    assert subjects(three, "three") == ["Picked", "Add"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_uncommitted_edits_and_moves_keep_the_history(three, line_end):
    text = (three.path / "m.py").read_text().replace("\n", line_end)
    three.write({"m.py": text})
    assert subjects(three, "two") == ["Fix two", "Add"]
    three.write({"m.py": None, "lib/new.py": function("zero") + text})
    assert (subjects(three, "two"), subjects(three, "zero")) == (["Fix two", "Add"], [])


def test_commits_listed_as_reformatting_do_not_count(three):
    commit = replace(three, "m.py", "return 2", "return (2)", "Reformat")
    three.commit({".git-blame-ignore-revs": f"# black\r\n{commit.upper()}\r\n"})
    assert subjects(three, "two") == ["Fix two", "Add"]


@pytest.mark.parametrize("day", [-9000, 9000])
def test_a_wrong_clock_hides_nothing(three, day):
    three.commit({"x.py": ""}, day=day)
    three.day = 1
    replace(three, "m.py", "return 2", "return 3", "Later")
    assert subjects(three, "two") == ["Later", "Fix two", "Add"]


def test_git_replace_is_noticed(three):
    replace(three, "m.py", "return 2", "return 3", "Later")
    assert len(subjects(three, "two")) == 3
    three.git("replace", "--graft", "HEAD", "HEAD~2")
    assert subjects(three, "two") == ["Later", "Add"]


def test_other_languages_and_encodings(repo):
    def sources(value, remark):
        return {
            "a.cc": f"int f() {{\n  return {value}; // {remark}\n}}\n".encode("utf-16"),
            "a.lua": f"function g()\n  -- {remark}\n  return {value}\nend\n",
            "A.java": f"class A {{\n  int h() {{\n    return {value}; /* {remark} */\n  }}\n}}\n",
        }

    for day, (message, *parts) in enumerate([("Add", 1, "a"), ("Fix", 2, "a"), ("Reword", 2, "b")]):
        repo.commit(sources(*parts), message, day)
    for name in "fgh":
        assert subjects(repo, name, language="all") == ["Fix", "Add"]


def test_people_go_by_mailmap_and_bots_are_none(repo):
    authors = [
        "Ann <ann@a.org>",
        "annie <ann@b.org>",
        "Ann <ann@c.org>",
        "Bo <bo@a.org>",
        "dependabot[bot] <x@y.org>",
    ]
    repo.write({".mailmap": "Ann <ann@a.org> <ann@b.org>\n", "b.py": python_class("B")})
    for step, author in enumerate(authors):
        repo.day = 400 * (step > 2) + step
        repo.write({"a.py": python_class("A", 1, step + 1)})
        repo.git("add", "--all")
        repo.git("commit", "--quiet", "--message=Fix it", f"--author={author}")
    row = faultrank.rank(repo.path).set_index("name").loc["A"]
    assert (row.authors, row.main_share, row.past_fixes, row.own_commits) == (2, 0.75, 5, 2)
    assert "one person made 75% of its commits and is no longer active" in row.reasons
    people = faultrank.explain("A", repo.path).contributors
    assert [(one.name, one.is_active) for one in people] == [("Ann", False), ("Bo", True)]


def test_each_commit_is_laid_to_the_function_that_it_edited_with_or_without_the_cache(repo):
    chance = random.Random(1)
    bodies = {f"f{n}": [f"start_{n}()", f"finish_{n}()"] for n in range(5)}
    expected = dict.fromkeys(bodies, 1)

    def commit(day):
        text = "\n\n".join(
            f"def {name}():\n" + "".join(f"    {line}\n" for line in body)
            for name, body in bodies.items()
        )
        repo.commit({"m.py": text}, day=day)

    commit(0)
    for day in range(1, 25):
        name = chance.choice(sorted(bodies))
        body, at = bodies[name], chance.randrange(len(bodies[name]))
        body[at : at + chance.randint(0, 1)] = [f"step_{day}()"] * (
            chance.random() < 0.6 or len(body) < 3
        ) or []
        before = repo.git("rev-parse", "HEAD^{tree}")
        commit(day)
        expected[name] += before != repo.git("rev-parse", "HEAD^{tree}")
        if day % 8 == 0:
            for cache in (True, False):
                ranking = faultrank.rank(repo.path, cache=cache)
                assert dict(zip(ranking.name, ranking.own_commits, strict=True)) == expected


def test_a_blobless_clone_says_what_it_cannot_tell(three, tmp_path, cli):
    replace(three, "m.py", "return 2", "return 3", "Later")
    clone = three.clone(tmp_path / "clone", "--filter=blob:none")
    outcome = cli("rank", clone, "--format=csv")
    assert (outcome.column("commits"), outcome.column("own_commits")) == (["3"] * 3, [""] * 3)
    assert "lacks old blobs" in outcome.err
    assert "clone without --filter" in cli("log", "two", "--path", clone).refusal


@pytest.mark.parametrize("strategy", ["--no-ff", "--strategy-option=theirs"])
def test_a_merge_after_a_cached_run_gives_what_a_fresh_run_does(three, strategy):
    three.git("switch", "--quiet", "--create", "side")
    replace(three, "m.py", "return 2", "return 3", "On the side")
    three.git("switch", "--quiet", "main")
    edit = ("one(1", "one(11") if strategy == "--no-ff" else ("return 2", "return 4")
    replace(three, "m.py", *edit, "On main")
    subjects(three, "two")
    three.git("merge", "--quiet", "--no-edit", strategy, "side")
    assert (
        subjects(three, "two")
        == subjects(three, "two", cache=False)
        == ["On the side", "Fix two", "Add"]
    )


@pytest.mark.parametrize(
    "author", [b"<>", b"Caf\xe9 <a@b>", b"No Address", b"a <b> <c@d>", b"-x <-y>"]
)
def test_a_malformed_author_spoils_nothing(three, author):
    git = ["git", "-C", three.path]
    raw = subprocess.check_output([*git, "cat-file", "commit", "HEAD"])
    rewritten = raw.replace(b"author Tester <tester@example.com>", b"author " + author)
    store = [*git, "hash-object", "--literally", "-t", "commit", "-w", "--stdin"]
    three.git(
        "update-ref", "HEAD", subprocess.check_output(store, input=rewritten).decode().strip()
    )
    assert subjects(three, "two") == ["Fix two", "Add"]


def test_sha256_repository_with_an_edit(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.commit({"m.py": function("one") + function("two")}, "Add")
    replace(repo, "m.py", "two(1", "two(11", "Fix two")
    assert subjects(repo, "two") == ["Fix two", "Add"]
    replace(repo, "m.py", "one(1", "one(11", "Fix one")
    repo.write({"m.py": function("zero") + (repo.path / "m.py").read_text()})
    assert subjects(repo, "one") == ["Fix one", "Add"]


def test_what_a_shallow_clone_saw_does_not_outlive_its_deepening(three, tmp_path):
    clone = tmp_path / "clone"
    three.git("clone", "--quiet", "--depth=1", three.path.as_uri(), str(clone))
    assert faultrank.log(path=clone).subject.tolist() == ["Fix two"]
    three.git("-C", str(clone), "fetch", "--quiet", "--unshallow")
    assert faultrank.log("one", clone).subject.tolist() == ["Add"]


def test_a_name_is_the_same_without_its_accents_but_not_with_others(repo):
    names = ["Adrián Ruiz", "Adrian Ruiz", "Lê Hùng", "Lê Hưng"]
    for step, name in enumerate(names):
        repo.write({"a.py": python_class("A", 1, step + 1), "b.py": python_class("B")})
        repo.git("add", "--all")
        repo.git("commit", "--quiet", "--message=Grow", f"--author={name} <{step}@a.org>")
    assert [one.commits for one in faultrank.explain("A", repo.path).contributors] == [2, 1, 1]


def test_a_commit_to_prose_tests_or_ci_alone_is_no_fix(three):
    aside = {"README.md": "x", "tests/test_m.py": "", ".github/workflows/ci.yml": ""}
    three.commit(aside, "Fix a syntax error in the upload", three.day + 1)
    three.commit({"README.md": "y", "schema.sql": ""}, "Fix the key", three.day + 1)
    assert subjects(three, None, fixes=True) == ["Fix the key", "Fix two"]
    assert len(subjects(three, None, fixes=True, fix_pattern="^Fix")) == 3


def test_a_shallow_clone_does_not_lay_every_path_to_its_oldest_commit(three, tmp_path):
    three.commit({"other.py": "x = 1\n"}, "Add another")
    replace(three, "m.py", "return 2", "return 3", "Count on")
    clone = three.clone(tmp_path / "clone", "--depth=2")
    assert faultrank.log(path=clone.path / "m.py").subject.tolist() == ["Count on"]


def test_code_that_is_not_yet_committed_is_not_called_unchanged(three, cli):
    three.write({"new.py": function("four")})
    assert "no commit to its own code in 3 years" in cli("explain", "four", three).out
