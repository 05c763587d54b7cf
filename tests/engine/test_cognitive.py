"""Each rule of cognitive complexity."""

import pytest

from support.engine import by_name, project_of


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
