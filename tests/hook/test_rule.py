"""What blocks a commit."""

import pytest

import faultrank
from support.hook import (
    LEGACY_CLASS,
    cpp_class,
    cpp_function,
    cpp_methods,
    cpp_project,
    function,
    method,
    stage,
)


def found(repo, files, **options):
    stage(repo, files)
    return [(f.name, f.before, f.after) for f in faultrank.check(repo.path, **options).findings]


def test_finding_says_where_how_much_and_what_to_do(app, cli):
    stage(app, {"app/new.py": "import os\n" + function("parse", 31)})
    outcome = cli("check", app)
    assert outcome.code == 1
    assert outcome.out.splitlines() == [
        "app/new.py:2: New function parse has cognitive complexity 31; the limit is 25.",
        "  That is above 99% of the project's functions.",
        "  This change adds 31, in 31 new branches.",
        "  Split it into smaller functions,",
        "  or accept it with `# faultrank: ignore` at app/new.py:2.",
        "faultrank: 1 finding in 1 changed file.",
    ]


def test_pass_is_one_line(app, cli):
    stage(app, {"app/new.py": function("parse", 15)})
    outcome = cli("check", app)
    assert (outcome.code, outcome.out + outcome.err) == (0, "faultrank: passed, 1 changed file.\n")


@pytest.mark.parametrize(
    ("before", "after", "is_blocked"),
    [
        (0, 25, False),
        (0, 26, True),
        (6, 26, True),
        (7, 26, False),
        (60, 79, False),
        (60, 80, True),
        (150, 172, False),
        (150, 173, True),
        (60, 40, False),
    ],
)
def test_function_must_grow_by_a_step_and_pass_the_tolerance(app, before, after, is_blocked):
    app.commit({"app/new.py": function("parse", before)})
    expected = [("parse", before, after)] * is_blocked
    assert found(app, {"app/new.py": function("parse", after)}) == expected
    # Each such case is the least that blocks, so the limit that is printed must be one less.
    assert [one.limit for one in faultrank.check(app.path).findings] == [after - 1] * is_blocked


def nest(depth, word, indent=4):
    lines = [f"if {word}_{n}():" for n in range(depth)] + ["pass"]
    return "".join(" " * (indent + 4 * n) + line + "\n" for n, line in enumerate(lines))


def test_nesting_is_blocked_and_a_longer_flat_run_is_not(app, cli):
    deep = "def deep():\n" + nest(7, "deep")
    assert found(app, {"app/new.py": deep + function("flat", 24)}) == [("deep", None, 28)]
    assert "Return early" in cli("check", app).out


def test_old_branches_that_are_nested_deeper_count(app):
    app.commit({"app/new.py": function("parse", 7)})
    assert found(app, {"app/new.py": "def parse(value):\n" + nest(7, "parse")}) == [
        ("parse", 7, 28)
    ]


def test_inner_function_is_named_alone_and_can_be_ignored(app):
    source = "def outer():\n    def inner():{}\n" + nest(8, "deep", 8) + "    return 1\n"
    assert found(app, {"app/new.py": source.format("")}) == [("outer.inner", None, 36)]
    assert found(app, {"app/new.py": source.format("  # faultrank: ignore")}) == []


def test_limit_follows_the_project_as_it_was(app):
    heavy = {f"app/heavy{n}.py": function(f"heavy{n}", 45) for n in range(6)}
    assert len(found(app, heavy)) == 6
    app.commit()
    assert found(app, {"app/new.py": function("parse", 45)}) == []
    assert faultrank.check(app.path).limits == {"python": {"class": 92, "function": 51}}


def test_heavy_class_that_gets_clearly_worse_names_the_method(app):
    grown = LEGACY_CLASS + method("small", 20) + method("large", 22) + method("last", 20)
    assert found(app, {"app/hub.py": grown}) == [("Hub", 120, 182)]
    (finding,) = faultrank.check(app.path).findings
    assert (finding.method, finding.method_written) == ("Hub.large", 22)
    assert grown.splitlines()[finding.line - 1] == "    def large(self):"


def test_out_of_line_methods_count_for_a_class_in_untouched_files(store):
    extra = '#include "store/builder.h"\nnamespace store {\n' + cpp_methods("Builder", 10, 8) + "}"
    assert found(store, {"src/more.cc": extra}) == [("store::Builder", 36, 116)]
    (finding,) = faultrank.check(store.path).findings
    assert (finding.path, finding.line) == ("src/more.cc", 3)
    assert (finding.defined_in, finding.defined_at) == ("include/store/builder.h", 2)


def test_namesakes_macros_and_distant_usings_are_linked_as_in_metrics(store):
    store.commit(
        cpp_class("Builder", "net", size=2)
        | {
            "config.h": "#define OPEN_STORE namespace store {\n#define CLOSE_STORE }\n",
            "src/macro.cc": "OPEN_STORE\n" + cpp_function("Builder::Open", 5) + "CLOSE_STORE\n",
            "using.h": '#include "store/builder.h"\nusing namespace store;\n',
            "common.h": '#include "using.h"\n',
        }
    )
    findings = found(store, {"src/more.cc": '#include "common.h"\n' + cpp_methods("Builder", 8, 8)})
    measured = faultrank.metrics(store.path).set_index("name")["cognitive"]
    assert findings == [("store::Builder", 41, measured["store::Builder"])]
    assert measured["store::Builder"] == 105


def test_namesake_does_not_hide_a_new_function(app):
    app.commit({"app/new.py": function("parse", 15)})
    twice = function("parse", 15) + function("parse", 30, "other")
    assert found(app, {"app/new.py": twice}) == [("parse", None, 30)]


def test_deleting_other_code_buys_nothing(app):
    files = {"app/tangle.py": function("parse", 31)}
    assert found(app, files) == [("parse", None, 31)]


def test_a_copy_is_new_code(app):
    files = {"app/tangle.py": function("tangle", 58), "app/copy.py": function("copy", 55, "tangle")}
    assert found(app, files) == [("copy", None, 55)]


def test_a_move_does_not_hide_growth(app):
    files = {"app/tangle.py": None, "lib/knot.py": function("knot", 80, "tangle")}
    assert found(app, files) == [("knot", 60, 80)]


def test_tests_generated_and_excluded_files_are_not_judged(app):
    files = {
        "tests/test_parse.py": function("test_parse", 50),
        "app/tables.py": "# @generated\n" + function("lookup", 50),
        "legacy/old.py": function("old", 50),
        "faultrank.toml": 'exclude = ["legacy/"]',
    }
    assert found(app, files) == []
    assert len(found(app, {}, default_excludes=False)) == 2


def test_each_language_has_its_own_limits(app):
    app.commit(cpp_project() | {f"src/h{n}.cc": cpp_function(f"H{n}", 45) for n in range(6)})
    files = {"src/new.cc": cpp_function("Parse", 40), "app/new.py": function("parse", 40)}
    assert found(app, files) == [("parse", None, 40)]


def test_first_commit_and_tiny_project_pass_and_say_why(repo, cli):
    stage(repo, {"a.py": function("first", 90)})
    outcome = cli("check", repo)
    assert (outcome.code, "no commit yet" in outcome.out) == (0, True)
    repo.commit()
    stage(repo, {"b.py": function("second", 120)})
    outcome = cli("check", repo)
    assert (outcome.code, "too few to learn limits from" in outcome.out) == (0, True)


def test_tolerance_and_warn_only_are_settings(app, cli):
    stage(app, {"app/new.py": function("parse", 31), "faultrank.toml": "tolerance = 60"})
    assert cli("check", app).code == 0
    assert cli("check", app, "--tolerance", "30").code == 1
    app.write({"faultrank.toml": "warn-only = true"})
    outcome = cli("check", app)
    assert (outcome.code, "complexity 31" in outcome.out) == (0, True)
    app.write({"faultrank.toml": "tolerance = -1"})
    assert "tolerance cannot be -1" in cli("check", app).refusal


@pytest.mark.parametrize(
    ("source", "is_ignored"),
    [
        (function("parse", 31, head="  # faultrank: ignore"), True),
        ("# faultrank: ignore\n# It mirrors the grammar.\n@cache\n" + function("parse", 31), True),
        ("@retry(  # faultrank: ignore\n    3\n)\n" + function("parse", 31), True),
        (function("parse", 31, head="\n    # faultrank: ignore"), True),
        (function("other", 1, head="  # faultrank: ignore") + function("parse", 31), False),
        ("def other(): pass  # faultrank: ignore\n" + function("parse", 31), False),
        ("# faultrank: ignore\nimport os\n" + function("parse", 31), False),
        (function("parse", 31, head='\n    log("faultrank: ignore")'), False),
        ("class New:  # faultrank: ignore\n" + method("one", 40) + method("two", 40), True),
        ("class New:\n    # faultrank: ignore\n" + method("one", 80) + method("two", 9), True),
        ("class New:\n    # faultrank: ignore\n" + method("one", 80) + method("two", 40), False),
    ],
)
def test_ignore_comment(app, source, is_ignored):
    assert (found(app, {"app/new.py": source}) == []) == is_ignored


@pytest.mark.parametrize(
    "above",
    [
        "\ufeff// faultrank: ignore\ntemplate <class T>\n",
        "/* faultrank: ignore\n   It mirrors the grammar.\n*/\n",
        "/** Parses.\n * faultrank: ignore\n */\n\n",
    ],
)
def test_cpp_ignore_comment_covers_the_next_definition_alone(store, above):
    source = above + cpp_function("Parse", 40) + cpp_function("Print", 40)
    assert found(store, {"src/new.cc": source.replace("\n", "\r\n")}) == [("Print", None, 40)]


def test_ignore_comment_in_a_header_covers_out_of_line_methods(store):
    header, source = "include/store/builder.h", "src/store/builder.cc"
    files = cpp_project()
    store.commit({header: files[header].replace("class", "// faultrank: ignore\nclass")})
    assert found(store, {source: files[source] + cpp_methods("Builder", 3, 40)}) == []


def test_ignore_comment_in_utf_16(store):
    source = "// faultrank: ignore\n" + cpp_function("one", 60) + cpp_function("two", 60)
    stage(store, {"src/new.cc": source.encode("utf-16")})
    assert [breach.name for breach in faultrank.check(store.path).findings] == ["two"]


@pytest.mark.parametrize(
    "comment", ["-- faultrank: ignore\n-- It is a table.\n\n", "--[[ faultrank: ignore\n]]\n"]
)
def test_ignore_comment_in_lua(repo, comment):
    def lua(name, cc):
        body = "".join(f"  if {name}{n}() then x = {n} end\n" for n in range(cc - 1))
        return f"function {name}(x)\n{body}end\n"

    repo.commit({"old.lua": "".join(lua(f"f{n}", 2) for n in range(30))})
    stage(repo, {"new.lua": comment + lua("one", 60) + lua("two", 60)})
    assert [b.name for b in faultrank.check(repo.path, language="lua").findings] == ["two"]
