"""Which functions a change edits, and what is said of each."""

import os
import subprocess

import pytest

from support import python_class
from support.review import commit_as, replaced

CART = "app/cart.py"


def figures(review, *names):
    return [tuple(one[name] for name in names) for one in review["definitions"]]


def test_a_branch_and_its_uncommitted_work_are_set_against_where_it_began(shop, review, cli):
    shop.commit(replaced(shop, "app/part12.py", "value -= 3", "value -= 33"), "Fix a step", day=2)
    ranks = {
        r["name"]: int(r["rank"])
        for r in cli("rank", shop, "--level=function", "--format=csv").rows
    }
    shop.git("checkout", "-qb", "topic")
    shop.commit(replaced(shop, "app/part12.py", "value -= 33", "value -= 34"), "Fix it again")
    shop.git("checkout", "-q", "main")
    shop.commit(replaced(shop, "app/part05.py", "value -= 1", "value -= 9"))
    shop.git("checkout", "-q", "topic")
    shop.write(replaced(shop, "app/part01.py", "value -= 0", "value -= 7"))
    shop.write({"app/fresh.py": "def fresh(a):\n    return a\n"})
    found = review()
    assert sorted(figures(found, "name", "rank", "past_fixes", "added", "removed")) == [
        ("Part01.step0", ranks["Part01.step0"], 0, 1, 1),
        ("Part12.step3", ranks["Part12.step3"], 1, 1, 1),
        ("fresh", None, 0, 2, 0),
    ]
    assert figures(found, "name", "class_rank")[0] == ("Part12.step3", 1)
    assert (found["size"]["added"], found["size"]["removed"]) == (4, 2)
    assert review() == found  # from the cache
    assert figures(review("--to-ref=topic"), "name") == [("Part12.step3",)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("amount = 0", "amount = 0  # to begin with"),
        ('"""The sum."""', '"""The sum\n        of all prices."""'),
        ("def total(self, prices):", "def total(\n        self,\n        prices,\n    ):"),
        ("amount = 0\n", "amount=0\r\n"),
        ("class Cart:", "# Don't edit lightly.\n\n\nclass Cart:"),
    ],
)
def test_a_change_that_edits_no_code_gets_one_line(shop, cli, old, new):
    shop.write(replaced(shop, CART, old, new) | {"README.md": "A good shop\n"})
    outcome = cli("review", shop)
    assert outcome.out == "Against main: no product code is edited in 2 changed files.\n"
    assert (outcome.code, outcome.err) == (0, "")


def test_to_move_a_function_or_a_file_is_harmless(shop, review):
    head, total, clear = (shop.path / CART).read_text().split("    def ")
    shop.write({CART: f"{head}    def {clear}\n    def {total}"})
    shop.git("mv", "app/part12.py", "app/last.py")
    assert review()["is_harmless"]
    assert review()["definitions"] == review()["deleted"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("        self.last_total = amount", "            self.last_total = amount"),
        (
            "self.last_total = amount\n        return amount",
            "return amount\n        self.last_total = amount",
        ),
    ],
)
def test_the_same_words_in_another_order_or_block_are_an_edit(shop, review, old, new):
    shop.write(replaced(shop, CART, old, new))
    assert figures(review(), "name", "added") == [("Cart.total", 1)]


def test_a_small_edit_to_quiet_code_gets_one_line(shop, cli):
    shop.write(replaced(shop, CART, "[]", "[None]"))
    assert (
        cli("review", shop).out
        == "Against main: +1 -1 lines of code in Cart.clear; nothing stands out.\n"
    )
    assert "Read in this order" in cli("review", shop, "--all").out


def test_a_large_change_fits_a_screen_and_never_fails(shop, cli, review):
    shop.write({f"app/part{n:02}.py": python_class(f"Part{n:02}", n, 40) for n in range(1, 13)})
    outcome = cli("review", shop)
    assert outcome.code == 0
    assert len(outcome.out.splitlines()) <= 24
    assert max(map(len, outcome.out.splitlines())) <= 100
    assert review()["findings"] == cli("check", shop, "--format=json").json != []
    assert figures(review(), "cognitive_before", "cognitive")[0][1] == 40


def test_a_new_method_has_the_namespace_that_a_header_gives_it(repo, review):
    body = "OPEN_LIB\nint Pump::rate() { return 1; }\n%sCLOSE_LIB\n"
    header = "#define OPEN_LIB namespace lib {\n#define CLOSE_LIB }\n"
    header += "OPEN_LIB\nclass Pump { int rate(); int flow(); };\nCLOSE_LIB\n"
    repo.commit({"pump.h": header, "pump.cc": '#include "pump.h"\n' + body % ""})
    repo.write({"pump.cc": '#include "pump.h"\n' + body % "int Pump::flow() { return 2; }\n"})
    assert figures(review(), "name", "class_name") == [("lib::Pump::flow", "lib::Pump")]


def test_lines_of_a_fix_are_named_unless_they_live_on(shop, review):
    guard = "        if prices is None:\n            return 0\n"
    fix = shop.commit(
        replaced(shop, CART, "        amount = 0\n", guard + "        amount = 0\n"),
        "Fix a crash",
        2,
    )
    shop.commit(replaced(shop, CART, "[]", "list()"), "Tidy", 3)
    fixed = (shop.path / CART).read_text()
    helper = "\ndef empty(prices):\n    if prices is None:\n        return 0\n"
    for text, lost in [
        (fixed.replace(guard, ""), [(fix, 2, 2)]),
        (fixed.replace("return 0", "return 1"), [(fix, 1, 2)]),
        (fixed.replace(guard, "") + helper, []),
        (fixed.replace(guard, "        if prices is None: return 0\n").replace("= 0", "= 1"), []),
        (fixed.replace("list()", "[]"), []),
    ]:
        shop.write({CART: text})
        assert [(f["commit"], f["lines"], f["of_lines"]) for f in review()["undone_fixes"]] == lost


def test_reviewers_are_active_people_other_than_the_authors(shop, review):
    people = {"Gone": 2, "Ada": 500, "Bob": 501, "dependabot[bot]": 502, "Tester": 503}
    for number, (author, shop.day) in enumerate(people.items()):
        commit_as(
            shop, author, replaced(shop, CART, f"amount = {number}", f"amount = {number + 1}")
        )
    shop.git("checkout", "-qb", "topic")
    commit_as(shop, "Bob", replaced(shop, CART, "+= price", "-= price"))
    shop.git("config", "user.email", "tester@example.com")
    assert [(one["name"], one["commits"]) for one in review()["reviewers"]] == [("Ada", 1)]


def test_size_is_set_among_the_projects_commits(shop, review):
    for number in range(18):
        shop.commit(replaced(shop, CART, f"amount = {number}", f"amount = {number + 1}"))
    shop.write(
        replaced(shop, CART, "items = []", "items = []\n        self.a = 1\n        self.b = 2")
    )
    assert review()["size"] == {"added": 2, "removed": 0, "percentile": 90, "files": 1}


def test_copies_that_are_added_or_left_behind(shop, review):
    steps = "".join(
        f"    if item.{word} {sign} limits[{n}]:\n        found.append({call}(item, '{word}'))\n"
        for n, (word, sign, call) in enumerate(
            [
                ("size", ">", "big"),
                ("age", "<", "young"),
                ("kind", "in", "odd"),
                ("id", "!=", "new"),
            ]
        )
    )
    text = (
        "def %s(item, limits):\n    found = [x for x in item.notes if x]\n"
        + steps
        + "    return sorted(found)\n"
    )
    shop.commit({"app/one.py": text % "audit", "app/two.py": text % "inspect"})

    def copies():
        return [
            (c["name"], c["is_new"], sorted(t["name"] for t in c["twins"]))
            for c in review()["copies"]
        ]

    shop.write(replaced(shop, "app/one.py", "size >", "size >="))
    assert copies() == [("audit", False, ["inspect"])]
    shop.write(replaced(shop, "app/two.py", "size >", "size >="))
    assert copies() == []
    shop.write({"app/three.py": text % "survey"})
    assert copies() == [("survey", True, ["audit", "inspect"])]


def test_only_a_coverage_report_can_say_that_lines_are_not_run(shop, review, cli, tmp_path):
    guard = (
        "        if not prices:\n            self.clear()\n            return 0\n        amount = 0"
    )
    shop.write(replaced(shop, CART, "        amount = 0", guard))
    hits = {1: 1, 2: 1, 4: 1, 5: 0, 6: 0, 7: 1, 8: 1, 9: 1, 10: 1, 11: 1, 13: 1, 14: 0}
    report = tmp_path / "lcov.info"
    report.write_text(
        f"SF:/ci/{CART}\n"
        + "".join(f"DA:{n},{ran}\n" for n, ran in hits.items())
        + "end_of_record\n"
    )
    assert review()["not_run"] is None
    assert (
        "app/cart.py:5  2 lines in Cart.total: 5-6" in cli("review", shop, "--coverage", report).out
    )


def test_a_file_that_cannot_be_read_is_not_taken_for_deleted_or_harmless(shop, review):
    shop.write({CART: b"\0\xff\0\1" * 50})
    found = review()
    assert (found["unread"], found["deleted"], found["is_harmless"]) == ([CART], [], False)


def test_code_in_another_language_is_not_called_harmless_without_a_word(shop, cli):
    shop.write({"web/cart.js": "function add(a, b) { return a + b; }\n"})
    assert "Passed over 1 other-language file" in cli("review", shop).out
    assert "in add;" in cli("review", shop, "--language=js").out


def test_a_file_that_git_keeps_through_a_filter_is_not_taken_for_changed(shop, review):
    shop.git("config", "filter.pointer.clean", "cksum")
    shop.write({".gitattributes": "*.bin filter=pointer\n", "large.bin": "content"})
    os.utime(shop.path / "large.bin", (1, 1))
    shop.commit()
    assert review()["changed_files"] == 0


def test_path_chooses_what_is_shown_even_if_it_is_new(shop, cli):
    shop.write(replaced(shop, CART, "[]", "[None]") | {"lib/tool.py": python_class("Tool")})
    assert figures(cli("review", shop.path / "lib", "--format=json").json, "name") == [
        ("Tool.step0",)
    ]


def test_young_and_odd_repositories(repo, cli, review, tmp_path):
    assert "nothing to review" in cli("review", repo).out
    repo.commit({"README.md": ""})
    repo.git("branch", "-m", "odd")
    repo.write({"a.py": python_class("First")})
    assert figures(review(), "name") == [("First.step0",)]
    assert "no main branch" in cli("review", repo).err
    assert "unknown revision" in cli("review", repo, "--from-ref=nothing").refusal
    repo.commit()
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    shallow.write(replaced(shallow, "a.py", "= value", "= -value"))
    assert figures(cli("review", shallow, "--format=json").json, "past_fixes") == [(None,)]


@pytest.mark.parametrize("command", ["review", "check"])
def test_a_path_that_never_was_does_not_pass_as_unchanged(shop, cli, command):
    shop.commit({CART: None})
    assert cli(command, shop.path / CART, "--from-ref=HEAD~").code == 0
    assert cli(command, shop.path / "ap", "--from-ref=HEAD~").refusal.rstrip().endswith(": ap")
    assert "with --from-ref" in cli(command, shop.path / "main", "--from-ref=HEAD~").refusal


def test_nothing_has_changed_only_where_it_looked(shop, cli):
    shop.write(replaced(shop, CART, "amount = 0", "amount = 1"))
    assert "nothing has changed in README.md," in cli("review", shop.path / "README.md").out


def test_conflict_markers_are_not_taken_for_code_in_silence(shop, cli):
    first = shop.commit(replaced(shop, CART, "amount = 0", "amount = 1"))
    shop.commit(replaced(shop, CART, "amount = 1", "amount = 2"))
    with pytest.raises(subprocess.CalledProcessError):
        shop.git("revert", "--no-edit", first)
    assert f"{CART} has a merge conflict" in cli("review", shop).refusal
    assert f"may be misread in {CART}." in cli("rank", shop).err


def test_a_clone_without_old_blobs_says_why_it_knows_no_fixes(shop, cli, tmp_path):
    for number in range(3):
        shop.commit(replaced(shop, CART, f"amount = {number}", f"amount = {number + 1}"), "Fix")
    clone = shop.clone(tmp_path / "clone", "--filter=blob:none")
    clone.write(replaced(clone, CART, "amount = 3", "amount = 4"))
    assert "blobs" in cli("review", clone).err
