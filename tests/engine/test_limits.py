"""Extreme input is measured, or refused by name. A quadratic path would make these tests hang."""

import pytest

from faultrank_extractor.model.limits import MAX_FILE_BYTES, MAX_LINES, MAX_NESTING, MAX_TOKENS
from support.engine import by_name, facts_of, project_of, read_sources

MANY = 100_000


def numbered(template, count):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


@pytest.mark.parametrize("language", ["cpp", "python"])
@pytest.mark.parametrize(
    ("piece", "times", "problem"),
    [
        (b"x", MAX_FILE_BYTES + 1, "larger than 20 MB"),
        (b";", MAX_TOKENS + 1, "more than 4,000,000 tokens"),
        (b"\n", MAX_LINES + 1, "more than 1,000,000 lines"),
        (b"(", MANY, "brackets nest more than 200 deep"),
        (b")", MANY, "more than 10,000 unbalanced brackets"),
    ],
)
def test_a_file_past_a_limit_is_refused_alone(language, piece, times, problem):
    before, refused, after = read_sources(language, [b"x = 1;", piece * times, b"x = 1;"])
    assert (refused.problem, refused.counts) == (problem, b"")
    assert before == after == read_sources(language, [b"x = 1;"])[0]


@pytest.mark.parametrize(
    ("path", "piece", "times", "problem"),
    [
        ("a.py", 'f"{', MANY, "f-strings nest more than 200 deep"),
        ("a.py", 'f"' + "{}" * 1000 + '"\n', 501, "more than 500,000 f-string fields"),
        ("a.cpp", "#if A\n", MANY, "#if nests more than 200 deep"),
        ("a.py", "# coding: klingon\n", 1, "unknown encoding: klingon: save it as UTF-8"),
    ],
    ids=["f-strings", "fields", "conditionals", "encoding"],
)
def test_refusals_of_one_language(path, piece, times, problem):
    assert facts_of(path, piece * times).problem == problem


@pytest.mark.parametrize(
    ("path", "opening", "piece", "problem"),
    [
        ("a.py", 'class A: pass\n"""', "text\n", "unclosed string at line 2"),
        ("a.py", 'class A: pass\n"', '\\"\\\n', "unclosed string at line 2"),
        ("a.cpp", 'class A {};\n"', '\\"\\\n', "unclosed string at line 2"),
        ("a.cpp", 'class A {};\nR"(', "text\n", "unclosed string at line 2"),
        ("a.cpp", "class A {};\n", "/* ", "unclosed comment at line 2"),
    ],
)
def test_what_precedes_an_unclosed_string_or_comment_is_kept(path, opening, piece, problem):
    facts = facts_of(path, (opening + piece * MANY + "x").encode())
    assert (facts.problem, [found.name for found in facts.classes]) == (problem, ["A"])


def test_nesting_up_to_the_limit_is_read():
    depth = MAX_NESTING - 1
    python = "".join(" " * level + "class A:\n" for level in range(depth)) + " " * depth + "pass"
    project = project_of({"a.py": python, "a.cpp": "struct B {" * depth + "};" * depth})
    assert len(by_name(project, "class")) == 2 * depth


def test_cycles_of_bases_and_aliases_end():
    project = project_of(
        {
            "a.py": "from b import B, x\nclass A(B): z = A.missing\nclass Aliased(x): pass",
            "b.py": "from a import A, x\nclass B(A): pass",
            "c.h": "struct C : D { C::missing z; }; struct D : C {};"
            "typedef x y; typedef y x; struct Typedefed : x {};",
        }
    )
    classes = by_name(project, "class")
    assert [classes[name]["noc"] for name in "ABCD"] == [1, 1, 1, 1]
    assert classes["Aliased"]["dit"] == classes["Typedefed"]["dit"] == 1


@pytest.mark.parametrize(
    ("path", "first", "link"),
    [
        ("a.py", "class A0: pass\n", "class A{next}(A{n}): x = A{n}.A0\n"),
        ("a.h", "struct A0 {};", "struct A{next} : A{n} {{ A0 *x; }};"),
    ],
)
def test_a_long_chain_of_bases_is_followed(path, first, link):
    classes = by_name(project_of({path: first + numbered(link, 3000)}), "class")
    assert classes["A3000"]["dit"] == 3000


@pytest.mark.parametrize(
    "preamble",
    [
        pytest.param("namespace " + "a::" * 2000 + "a { struct B { A *a; }; }", id="namespaces"),
        pytest.param(numbered("#define M{n}" + " M{next}" * 60 + "\n", 8) + "M0;", id="macros"),
        pytest.param("call() " * 1600 + ";", id="calls"),
        pytest.param("a < " * 2400 + ";", id="angles"),
        pytest.param('void f(char *a = R"(\n' + "/* " * MANY + ')") {}', id="parameters"),
    ],
)
def test_a_class_is_found_after_hostile_cpp(preamble):
    project = project_of({"a.h": preamble + "\nstruct A { void f() {} };"})
    assert by_name(project, "class")["A"]["nom"] == by_name(project, "function")["A::f"]["cc"] == 1
