"""What could be extracted from a function, and what the new function would take and return."""

from textwrap import dedent

import pytest

from faultrank_extractor import LANGUAGES

PADDING = {"python": "log()\n" * 4, "cpp": "log();\n" * 4}


def piece(language, source):
    """The one from the line marked `<` to that marked `>`. PAD stands for four plain lines."""
    lines = []
    for line in dedent(source).strip().split("\n"):
        margin = line[: len(line) - len(line.lstrip())]
        lines += [margin + x for x in PADDING[language].split()] if "PAD" in line else [line]
    first, last = (next(n for n, x in enumerate(lines, 1) if x.endswith(m)) for m in "<>")
    found = LANGUAGES[language].pieces("a", "\n".join(lines).encode(), 1)
    return next((one for one in found if (one.first_line, one.last_line) == (first, last)), None)


def python(inside, before="pass", after="pass"):
    body = dedent(inside).strip().replace("\n", "\n    ")
    head = "def f(self, a, b=c, *d):"
    return piece(
        "python", f"{head}\n    {before}\n\n    go() #<\n    PAD\n    {body} #>\n\n    {after}"
    )


def cpp(inside, before="go();", after="go();"):
    head = "int A::f(const Item& a, std::map<int, B>* b, int c = d) {"
    return piece("cpp", f"{head}\n{before}\n\ngo(); //<\nPAD\n{inside} //>\n\n{after}\n}}")


@pytest.mark.parametrize(
    ("inside", "before", "after", "inputs", "outputs"),
    [
        ("x = self.g(a, c, d)", "pass", "return x", "a d self", "x"),
        ("x = 1", "x = 0", "x = 2; g(x)", "", ""),
        ("x += 1", "x = 0", "g(x)", "x", "x"),
        ("if a:\n    x = 1", "x = 0", "g(x)", "a x", "x"),
        ("if a:\n    x = 1\nelse:\n    x = 2", "x = 0", "g(x)", "a", "x"),
        ("g(a=1, e=q.b)", "pass", "pass", "", ""),
        ("g([a for a in b], lambda d: d)", "pass", "g(a)", "b", ""),
        ("g(f'{a}')", "pass", "pass", "a", ""),
        ("with g() as (x, y):\n    pass", "pass", "g(x)", "", "x"),
        ("for x, y in a:\n    g(x)", "pass", "g(y)", "a", "y"),
        ("def h(a):\n    return a + b\ng(h)", "pass", "pass", "b", ""),
        ("g(x := 1)", "pass", "g(x)", "", "x"),
        ("if x := g():\n    pass", "x = 0", "g(x)", "", "x"),
        ("g(os)", "import os", "pass", "os", ""),
    ],
)
def test_python_variables(inside, before, after, inputs, outputs):
    found = python(inside, before, after)
    assert (found.inputs, found.outputs) == (inputs.split(), outputs.split())


@pytest.mark.parametrize(
    ("inside", "before", "after", "inputs", "outputs"),
    [
        ("auto x = g(a, *b, d);", "go();", "return x;", "a b", "x"),
        ("m_x = c;", "m_x = 0;", "g(m_x);", "c", ""),
        ("g(x, y, z);", "std::vector<int> x, *y = h(1, z);", "go();", "x y", ""),
        ("x = 1;", "int& x = h();", "go();", "x", ""),
        ("g(x);", "Item* restrict x = h();", "go();", "x", ""),
        ("emit changed(c);", "go();", "go();", "c", ""),
        ("g(y);", "const auto& [x, y] = h();", "go();", "y", ""),
        ("for (int c = 0; c < 3; ++c) g(c);", "go();", "g(c);", "", ""),
        ("if (a && g(c)) x++;", "int x = 0;", "g(x);", "a c x", "x"),
        ("run([&](int a) { return a + c; });", "go();", "go();", "c", ""),
        ("g(q.a, q->b, Q::c);", "go();", "go();", "", ""),
    ],
)
def test_cpp_variables(inside, before, after, inputs, outputs):
    found = cpp(inside, before, after)
    assert (found.inputs, found.outputs) == (inputs.split(), outputs.split())


@pytest.mark.parametrize(
    "inside",
    [
        "if (a) return 1;",
        "if (a) goto end;",
        "RETURN_IF_ERROR(g());",
        "std::lock_guard<std::mutex> lock(m);",
        "#ifdef A\ng();",
    ],
)
def test_what_cannot_be_lifted_out_of_cpp(inside):
    assert cpp("g();")
    assert cpp(inside, after="g();\n#endif" if "#" in inside else "g();") is None


@pytest.mark.parametrize(
    ("inside", "before", "after"),
    [
        ("g(x);", "auto x = [] { return 1; };", "go();"),
        ("g(x);", "struct { int n; } x{};", "go();"),
        ("g<x>();", "constexpr int x = 1;", "go();"),
        ("TRY(g());", "go();", "out: go();"),
    ],
)
def test_what_its_surroundings_hold_back(inside, before, after):
    assert cpp(inside)
    assert cpp(inside, before, after) is None


def test_a_return_on_every_path_is_passed_on():
    assert python("if a:\n    return 1\nelse:\n    raise b").returns
    assert python("if a:\n    return 1") is None
    assert python("yield a") is None
    assert python("if a:\n    raise") is None
    assert python("try:\n    go()\nexcept a:\n    raise")


def test_no_piece_where_variables_are_shared():
    assert python("def h():\n    nonlocal a\n    a = 1") is None
    assert python("b = 1", before="global b") is None


def test_unrelated_blocks_are_not_one_piece():
    assert python("if a:\n    x = go()\nif x:\n    stop(b)", before="x = 0")
    assert python("if a:\n    go()\nif b:\n    stop(a)") is None


def test_a_loops_body_and_what_its_next_round_reads():
    source = """
        def f(items):
            last = None
            for item in items:
                if item == last: #<
                    {}
                PAD
                last = item #>
    """
    found = piece("python", source.format("continue"))
    assert (found.inputs, found.outputs, found.continues) == (["item", "last"], ["last"], True)
    assert (found.body_of, found.cognitive, found.cognitive_alone) == ("for", 2, 1)
    assert piece("python", source.format("break")) is None


def test_a_counter_that_the_loops_head_declares():
    source = """
        void f() {
          for (int at = 0, kept = 0; at < size; ++at) {
            ++kept; //<
            PAD
            g(); //>
          }
        }"""
    assert piece("cpp", source).outputs == ["kept"]


@pytest.mark.parametrize(("head", "inputs"), [("self, cls", ["cls"]), ("cls, self", ["self"])])
def test_only_a_methods_first_parameter_goes_without_saying(head, inputs):
    source = f"class A:\n def f({head}):\n" + "  g(self, cls)\n" * 5
    (found,) = LANGUAGES["python"].pieces("a", source.encode(), 2)
    assert found.inputs == inputs


def test_a_lambdas_parameters_follow_its_captures():
    source = """
        void f() {
          run([held = std::move(item)](Alert* alert) {
            g(alert); //<
            PAD
            g(); //>
          });
        }"""
    assert piece("cpp", source).inputs == ["alert"]


def test_a_case_of_a_switch_with_its_comment():
    found = piece(
        "cpp",
        """
        void f(int a) {
          switch (a) {
            case A::one:
              // Why <
              while (a) { if (g()) break; }
              PAD
              g(); //>
              break;
          }
        }""",
    )
    assert (found.sloc, found.cognitive, found.cognitive_alone, found.has_heading) == (
        6,
        5,
        3,
        True,
    )


@pytest.mark.parametrize(("language", "source"), [("cpp", b"\0"), ("java", b"class A {}")])
def test_no_pieces_where_they_cannot_be_read(language, source):
    assert LANGUAGES[language].pieces("a", source, 1) == []
