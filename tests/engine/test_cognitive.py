"""Each rule of cognitive complexity, and the blocks that it is the sum of."""

import pytest

from faultrank_extractor import LANGUAGES
from faultrank_extractor.model.blocks import Block
from support.engine import FIXTURES, by_name, project_of, rows, sources_in


def cognitive(path, source):
    return {
        n: row["cognitive"] for n, row in by_name(project_of({path: source}), "function").items()
    }


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a and b and c", 1),
        ("a and b and c or d or e and g", 3),
        ("a and (b and c)", 1),
        ("a and (b or c) and d", 3),
        ("a and not (b and c)", 2),
        ("a and g(b and c) and d", 2),
        ("a and (b and c) == d", 2),
        ("g(a and b, c and d)", 2),
    ],
)
def test_a_condition_costs_the_same_in_both_languages(condition, expected):
    signs = condition.replace("and", "&&").replace("or", "||").replace("not", "!")
    for text in (condition, signs):
        assert cognitive("a.cpp", f"int f() {{ return {text}; }}") == {"f": expected}
    assert cognitive("a.py", f"def f(): return {condition}") == {"f": expected}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (a) x(); else if (b) y(); else z();", 3),
        ("if (a) {} else { if (b) {} }", 4),
        ("for (;;) if (a) x(); else while (b) y(); if (c) z();", 8),
        ("if (a) if (b) x(); else y(); else z(); if (c) {}", 6),
        ("if (a) try {} catch (A) {} catch (B) {} if (b) {}", 6),
        ("if (a) do x(); while (b); else while (c);", 6),
        ("do {} while (a); while (b);", 2),
        ("if constexpr (a) [[likely]] { if (b) {} }", 3),
        ("if (a) run([] { x(); if (b) y(); }); if (c) {}", 5),
        ("auto g = [&]<class T>(T&& t) mutable -> int { return t ? 1 : 2; };", 2),
        ("int a[]{b ? 1 : 2};", 1),
        ("x = a ? 1 : b ? 2 : 3;", 3),
        ("g(a ? 1 : 2, b ? 3 : 4);", 2),
        ("a = b && c; d = e && g;", 2),
        ("return a && (b = g()) && c;", 1),
        ("return same<A, B>::value && same<C, D>() && e;", 1),
        ("while (a) { break; continue; return; }", 1),
        ("f();", 0),
        ("assert(a || b); CHECK(a, (b ? c : d)); x.GET(a && b);", 1),
        ("RUN([] { if (a && b) x(); });", 3),
    ],
)
def test_cpp(body, expected):
    assert cognitive("a.cpp", f"void f() {{ {body} }}") == {"f": expected}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("x = a if b else c if d else e", 3),
        ("x = (a if b else c) if d else e", 3),
        ("g(a if b else c, d if e else h)", 2),
        ("x = {a if b else c: d if e else h}", 2),
        ("x = lambda a, b=1: a if b else c", 2),
        ("x = [a for a in b if a]", 0),
        ("a or b\n (c or d)", 2),
        ("async for a in b: pass\n else:\n  if a: pass", 4),
        ("with a:\n  if b: pass", 1),
        ("try: pass\n except* A: pass\n finally:\n  if a: pass", 2),
        ("match a:\n  case 1 if b:\n   if c: pass\n  case _: pass", 3),
        ("f(); f()", 1),
        ("other.f()", 0),
    ],
)
def test_python(body, expected):
    assert cognitive("a.py", f"async def f():\n {body}\n") == {"f": expected}


def test_each_function_in_a_cycle_of_calls_pays_one():
    source = """
def enter(): even()
def even(): odd()
def odd(): even(); leave()
def leave(): pass
class Walk:
    def down(self): self.up()
    def up(self): self.down()
    def leave(self): leave()
"""
    paying = {name for name, value in cognitive("a.py", source).items() if value}
    assert paying == {"even", "odd", "Walk.down", "Walk.up"}


def test_cpp_blocks():
    source = b"""int f() {
      for (;;) {
        if (a) break;
        else {
          while (c) if (d) continue;
          run([] { return 1; });
        }
      }
    }"""
    (function,) = LANGUAGES["cpp"].blocks("a.cpp", source)
    assert function[:3] == ("f", 1, 11)
    assert function.blocks == [
        Block("for", False, 2, 8, 0, 11, 11, False),
        Block("if", False, 3, 7, 1, 10, 7, True),
        Block("if", True, 3, 3, 2, 0, 0, True),
        Block("else", True, 5, 6, 2, 7, 3, False),
        Block("while", False, 5, 5, 2, 7, 3, False),
        Block("if", False, 5, 5, 3, 4, 1, True),
        Block("if", True, 5, 5, 4, 0, 0, True),
    ]


def test_python_blocks():
    source = b"""def f():
    while a:
        for b in c:
            def g(): return 1
        else:
            break
    with d:
        yield
"""
    outer, inner = LANGUAGES["python"].blocks("a.py", source)
    assert inner == ("g", 4, 0, [])
    assert [block for block in outer.blocks if not block.is_body] == [
        Block("while", False, 2, 6, 0, 4, 4, False),
        Block("for", False, 3, 6, 1, 3, 2, True),
        Block("with", False, 7, 8, 0, 0, 0, True),
    ]


def test_blocks_belong_to_the_rows_of_the_table():
    sources = sources_in(FIXTURES / "worked")
    project = project_of(sources)
    found = [
        (file.path, function.line, function.cognitive)
        for file in project.files
        for function in LANGUAGES[file.language].blocks(file.path, sources[file.path])
    ]
    assert found == [(r["path"], r["line"], r["cognitive"]) for r in rows(project, "function")]


@pytest.mark.parametrize(("language", "source"), [("cpp", b"\0"), ("java", b"class A {}")])
def test_no_blocks_where_they_cannot_be_read(language, source):
    assert LANGUAGES[language].blocks("a", source) == []
