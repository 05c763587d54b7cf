import pytest

import faultrank
from faultrank.signals.owners import Owners
from support import python_class

CSV = "--format=csv"


def classes_in(repo, counts):
    paths = [f"{folder}/m{n}.py" for folder, count in counts.items() for n in range(count)]
    repo.commit({path: python_class(f"C{at}", at + 1, 1) for at, path in enumerate(paths)})


def sizes(outcome, by):
    return {row[by]: int(row["classes"]) for row in outcome.rows}


def test_a_folder_that_holds_most_gives_way_to_its_subfolders(repo, cli):
    classes_in(repo, {"cli": 1, "lib": 1, "lib/io": 3, "lib/net/tcp": 2, "lib/net/udp": 1})
    whole = cli("rank", repo, "--by=folder", CSV)
    assert sizes(whole, "folder") == {"cli": 1, "lib": 1, "lib/io": 3, "lib/net": 3}
    assert whole.rows[0]["riskiest"] == "C7; C6; C5"
    assert whole.column("flagged") == ["1", "0", "0", "0"]
    assert set(whole.column("expected_fixes")) == {""}
    inside = cli("rank", repo.path / "lib/net", "--by=folder", CSV)
    assert sizes(inside, "folder") == {"lib/net/tcp": 2, "lib/net/udp": 1}
    text = cli("rank", repo, "--by=folder").out
    assert "lib (its own files)" in text
    assert "C7 (#1), C6 (#2), C5 (#3)" in text
    assert "expected" not in text


def test_files_at_the_root_are_a_folder_too(repo, cli):
    classes_in(repo, {".": 3, "lib": 1})
    assert sizes(cli("rank", repo, "--by=folder", CSV), "folder") == {".": 3, "lib": 1}


def test_expected_fixes_follow_where_fixes_were(repo, cli):
    classes_in(repo, {"a": 2, "b": 2})
    for n in range(2, 10):
        repo.commit({"a/m0.py": python_class("C0", 4, n)}, "Fix a crash", day=n * 40)
    groups = faultrank.rank(repo.path, by="folder")
    assert list(groups["folder"]) == ["a", "b"]
    assert groups["expected_fixes"][0] > groups["expected_fixes"][1] > 0
    assert 5 < groups["expected_fixes"].sum() < 12  # there were nine a year
    assert "expected fixes" in cli("rank", repo, "--by=folder").out


def test_a_class_counts_for_the_owners_of_each_of_its_files(repo, cli):
    classes_in(repo, {"a": 2, "b": 1})
    repo.commit(
        {
            "include/box.h": "struct Box { int open(); };\n",
            "src/box.cc": '#include "box.h"\nint Box::open() { return 1; }\n',
            ".github/CODEOWNERS": "\ufeff/a/ @ann @bob\r\n/src/ @Bob\r\n*.[ch] @eve\r\n",
            "CODEOWNERS": "* @unread\n",
        }
    )
    outcome = cli("rank", repo, "--by=owner", CSV)
    assert sizes(outcome, "owner") == {"'@ann": 2, "'@bob": 3, "(no owner)": 1}  # not formulas
    assert ".github/CODEOWNERS: skipped line 3, as GitHub does." in outcome.err
    assert sizes(cli("rank", repo.path / "src", "--by=folder", CSV), "folder") == {"src": 1}


@pytest.mark.parametrize(
    ("files", "remote", "owner"),
    [
        ({"docs/CODEOWNERS": "a/*.py @x"}, None, "(no owner)"),
        ({".gitlab/CODEOWNERS": "a/*.py @x"}, None, "@x"),
        ({"CODEOWNERS": "[Core] @x\na/*.py"}, None, "@x"),
        ({"CODEOWNERS": "a/*.py @x", ".gitlab-ci.yml": ""}, None, "@x"),
        ({"CODEOWNERS": "a/*.py @x", ".github/CODEOWNERS": "* @y"}, "git@gitlab.com:a/b", "@x"),
    ],
)
def test_the_host_is_told_by_the_place_the_remote_or_sections(repo, cli, files, remote, owner):
    classes_in(repo, {"lib/a": 2})
    repo.commit(files)
    if remote:
        repo.git("remote", "add", "origin", remote)
    assert list(faultrank.rank(repo.path, by="owner")["owner"]) == [owner]


def test_what_cannot_be_grouped_is_refused(project, cli):
    assert "names no owners: add .github/CODEOWNERS" in cli("rank", project, "--by=owner").refusal
    assert "--budget" in cli("rank", project, "--by=folder", "--budget=99").refusal
    with pytest.raises(faultrank.InputError, match="choose from folder, owner"):
        faultrank.rank(project.path, by="team")


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/b.py", True, True),
        ("**", "a/b.py", True, True),
        ("*.py", "a/.b.py", True, True),
        ("*.PY", "a/b.py", False, False),
        ("/*", "a/b.py", False, False),
        ("a/", "x/a/c/b.py", True, True),
        ("b.py/", "b.py", False, False),
        ("/a/", "x/a/b.py", False, False),
        ("a/*", "a/b.py", True, True),
        ("a/*", "a/c/b.py", False, False),
        ("a/b.py", "x/a/b.py", False, True),
        ("/a", "a/b.py", True, False),
        ("**/c", "a/c/b.py", True, False),
        ("/a/**", "a/c/b.py", True, False),
        ("/a/**/b.py", "a/b.py", True, True),
        ("/a/**/c/**/*_*.p?", "a/c/x/c/b_c_d.py", True, True),
        ("*.[a-ch]", "b.h", False, True),
        ("*.[!ch]", "b.h", False, False),
        (r"my\ code/", "my code/b.py", True, True),
        (r"\#b.py", "#b.py", False, True),
        ("*a" * 30 + "b", "a" * 200, False, False),
        ("**/a/" * 30 + "b", "a/" * 100 + "c", False, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_patterns_on_each_host(pattern, path, on_github, on_gitlab):
    found = [bool(Owners("", f"{pattern} @x", gitlab).of(path)) for gitlab in (False, True)]
    assert found == [on_github, on_gitlab]


def test_on_github_the_last_valid_line_wins_even_without_owners():
    text = "* @all\n/a/ @org/a me@example.com # not @you\n/a/free\n/a/ nobody\n!/a/ @x"
    owners = Owners("", text, is_gitlabs=False)
    assert owners.of("b.py") == ("@all",)
    assert owners.of("a/b.py") == ("@org/a", "me@example.com")
    assert owners.of("a/free/b.py") == ()


def test_on_gitlab_each_section_has_its_say():
    text = """
        * @all
        ^[Data base][2] @db @@maintainer
        /db/
        !/db/old/
        /db/setup.py junk @org/ops/eu
        [Unclosed
        /db/old/keep.py @never
        [DATA BASE] @cache
        /db/cache.py
    """
    owners = Owners("", text, is_gitlabs=True)
    assert owners.of("db/a.py") == ("@all", "@db", "@@maintainer")
    assert owners.of("db/setup.py") == ("@all", "@org/ops/eu")
    assert owners.of("db/old/keep.py") == ("@all",)
    assert owners.of("db/cache.py") == ("@all", "@cache")


def test_the_result_does_not_replace_codeowners(repo, cli):
    classes_in(repo, {"lib": 3})
    repo.commit({"CODEOWNERS": "* @ann\n"})
    assert "reads" in cli("rank", repo, "--by=owner", "-o", repo.path / "CODEOWNERS").refusal
    assert (repo.path / "CODEOWNERS").read_text() == "* @ann\n"
