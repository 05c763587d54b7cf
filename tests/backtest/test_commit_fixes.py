import pytest

from support import python_class
from support.backtest import change, edit, fixes_of, path_of, release_parts
from support.languages import java_project


def test_only_fixes_within_the_window_count(released):
    change(released, [1, 2])
    change(released, [1], "Fix another crash")
    change(released, [3], "Add a feature")
    change(released, [4], day=365)
    change(released, [5], day=366)
    assert fixes_of(released) == {"Part01": 2, "Part02": 1, "Part04": 1}
    assert fixes_of(released, fix_days=30) == {"Part01": 2, "Part02": 1}


def test_the_rule_can_be_replaced_in_the_settings(released):
    change(released, [1], "Fix a crash")
    change(released, [2], "Guard the test mode\n\nDefect: D-12")
    change(released, [3], "Revert a guard\n\nDefect: D-13")
    released.write({"faultrank.toml": "fix-pattern = '^defect:'\nnot-fix-pattern = '^revert'"})
    assert fixes_of(released) == {"Part02": 1}


def test_a_sweeping_commit_is_no_fix(repo):
    release_parts(repo, 16)
    change(repo, range(1, 17), "Fix everything", day=1)
    change(repo, range(1, 16), "Fix nearly everything")
    assert fixes_of(repo) == {f"Part{n:02}": 1 for n in range(1, 16)}


PYTHON = '''class Outer:
    """Holds things."""

    def run(self, a, b):
        if a:
            a -= 1
            b -= 1
        return max(a, b), "#1"  # the larger

    class Inner:
        size = 1


class Other:
    size = 2


def free():
    return 3
'''


@pytest.mark.parametrize(
    ("old", "new", "fixed"),
    [
        ("size = 2", "size = 4", ["Other"]),
        ("size = 1", "size = 4", ["Outer.Inner"]),
        ("max(a, b)", "max(b, a)", ["Outer"]),
        ("            b -= 1", "        b -= 1", ["Outer"]),
        ('"#1"', '"#2"', ["Outer"]),
        ("the larger", "the greater", []),
        ("Holds things.", "Holds\n    more things.", []),
        ("return 3", "return 4", []),
    ],
)
def test_a_fix_belongs_to_the_class_whose_code_changed(repo, old, new, fixed):
    repo.commit({"m.py": PYTHON})
    repo.git("tag", "v1.0")
    repo.commit(edit(repo, "m.py", old, new), "Fix it", day=1)
    assert list(fixes_of(repo)) == fixed


@pytest.mark.parametrize(
    ("level", "fixed"), [("function", {"Outer.run": 1, "free": 1}), ("file", {"m.py": 3})]
)
def test_functions_and_files_have_fixes_too(repo, level, fixed):
    repo.commit({"m.py": PYTHON, "quiet.py": "def quiet():\n    return 1\n"})
    repo.git("tag", "v1.0")
    edits = {"a -= 1": "a -= 2", "return 3": "return 4", "size = 2": "size = 3", "larger": "most"}
    for day, (old, new) in enumerate(edits.items(), 1):
        repo.commit(edit(repo, "m.py", old, new), "Fix a crash", day=day)
    assert fixes_of(repo, level=level) == fixed


def test_a_language_that_lizard_reads(repo):
    repo.commit(java_project(6))
    repo.git("tag", "v1.0")
    repo.commit(edit(repo, "src/Job3.java", "x > 1", "x >= 1"), "Fix a bound", day=1)
    repo.commit(edit(repo, "src/Job4.java", "return x;", "return x; // as is"), "Fix a crash")
    assert fixes_of(repo, language="java") == {"Job3.run": 1}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_comment_in_utf_16_is_no_fix(repo, encoding):
    def commit(comment, value, message, day):
        text = "\ufeff" + "".join(
            f"class {name} {{\r\n  // {words}\r\n  int get() {{ return {number}; }}\r\n}};\r\n"
            for name, words, number in (("Noted", comment, 1), ("Mended", "plain", value))
        )
        repo.commit({"a.h": text.encode(encoding)}, message, day)

    commit("first", 1, "Start", 0)
    repo.git("tag", "v1.0")
    commit("größer → 値", 1, "Fix a crash", 1)
    commit("größer → 値", 2, "Fix another crash", 2)
    assert fixes_of(repo) == {"Mended": 1}


def test_an_out_of_line_method_belongs_to_its_class(repo):
    header = (
        "namespace a { class Queue { int pop(); }; }\nnamespace b { class Queue { int pop(); }; }\n"
    )
    source = "int a::Queue::pop() {\n  return 1;\n}\nint b::Queue::pop() {\n  return 2;\n}\n"
    repo.commit({"q.h": header, "q.cc": source})
    repo.git("tag", "v1.0")
    repo.commit(edit(repo, "q.cc", "return 2", "return 3"), "Fix pop", day=1)
    repo.commit(edit(repo, "q.cc", "return 1;", "return  1; /* first */"), "Fix more")
    assert fixes_of(repo) == {"b::Queue": 1}


def test_a_class_is_followed_through_a_move_and_a_rename(released):
    moved = {path_of(9): None, "core/engine.py": python_class("Engine", 9, 9)}
    released.commit(moved, "Reorganise")
    released.commit(edit(released, "core/engine.py", "value -= 3", "value += 3"), "Fix a sign")
    released.commit({path_of(8): None, "core/eight.py": python_class("Part08", 8, 8)}, "Fix layout")
    assert fixes_of(released) == {"Part09": 1}


def test_a_class_that_moves_twice_keeps_the_fixes_between(released):
    path = path_of(9)
    for step, home in enumerate(["core/engine.py", "motor/main.py"]):
        released.commit({path: None, home: (released.path / path).read_text()}, "Reorganise")
        released.commit(edit(released, home, f"-= {step}", f"+= {step}"), f"Fix sign {step}")
        path = home
    assert fixes_of(released) == {"Part09": 2}


def test_a_backport_counts_once_and_not_in_the_release_that_has_it(released):
    fix = change(released, [1])
    released.git("switch", "--quiet", "--create", "stable", "v1.0")
    released.commit({"VERSION": "1.0.1"})
    released.git("cherry-pick", fix)
    released.git("tag", "v1.0.1")
    change(released, [2], "Fix the stable branch alone")
    released.git("tag", "v1.0.2")
    released.git("switch", "--quiet", "main")
    assert fixes_of(released) == {"Part01": 1, "Part02": 1}
    assert fixes_of(released, "v1.0.1") == {"Part02": 1}


def test_commits_with_wrong_dates_hide_no_fix(released):
    change(released, [1])
    for _ in range(8):
        released.commit(day=-5000)
    change(released, [2], day=20)
    assert fixes_of(released) == {"Part01": 1, "Part02": 1}
