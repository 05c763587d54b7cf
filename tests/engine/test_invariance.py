"""Edits that do not change a program leave alone the metrics that are not about its layout."""

import ast
import io
import random
import re
import tokenize

import pytest

from faultrank_extractor.metrics.registry import LEVELS, columns
from support.engine import FIXTURES, by_name, project_of, rows, sources_in

COMMENT_METRICS = {"loc", "comment_lines", "comment_ratio", "mi"}
LINE_METRICS = COMMENT_METRICS | {"sloc", "blank_lines"}
HALSTEAD_METRICS = {metric for metric in columns("file") if metric.startswith("h_")}
MISLEADING_TEXT = ["if (a && b) {", "class Ghost:", "}", "it's", '"', "def f(", "for ?", "'''"]

# What must stay on its line, or a place where C++ allows any white space.
CPP_PIECE = re.compile(
    r"""R"(\w*)\(.*?\)\1" | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\\n])' | /\*.*?\*/
      | (?://|\#)(?:\\\n|[^\n])* | (?P<gap>[;{},])""",
    re.VERBOSE | re.DOTALL,
)


def text_cases(language):
    """The fixtures that are plain ASCII, and that this interpreter can parse if they are Python."""
    for folder in sorted(FIXTURES.glob("*/*/")):
        sources = sources_in(folder)
        is_python = any(path.endswith(".py") for path in sources)
        is_plain = all(s.isascii() and b"\r" not in s for s in sources.values())
        if folder.parent.name in ("cases", "worked", "python") and is_plain and sources:
            texts = {path: source.decode() for path, source in sources.items()}
            if language == ("python" if is_python else "cpp") and all(map(parses, texts.items())):
                yield pytest.param(texts, id=folder.name)


def parses(source):
    path, text = source
    try:
        return not path.endswith(".py") or ast.parse(text)
    except SyntaxError:
        return False


CPP, PYTHON = list(text_cases("cpp")), list(text_cases("python"))


def assert_unchanged(texts, edit, but=()):
    edited = {path: edit(text) for path, text in texts.items()}
    assert edited != texts
    before, after = (project_of({p: t.encode() for p, t in s.items()}) for s in (texts, edited))
    for level in LEVELS:
        kept = [metric for metric in columns(level) if metric not in but]
        old, new = ([{m: row[m] for m in kept} for row in rows(p, level)] for p in (before, after))
        assert new == old, level


def fill_cpp_gaps(text, fillers):
    chance = random.Random(0)
    return CPP_PIECE.sub(lambda m: m[0] + chance.choice(fillers) if m["gap"] else m[0], text)


def python_tokens(text):
    return list(tokenize.generate_tokens(io.StringIO(text).readline))


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize("texts", CPP + PYTHON)
def test_line_endings(texts, ending):
    assert_unchanged(texts, lambda text: text.replace("\n", ending))


@pytest.mark.parametrize("texts", CPP)
def test_reformatting_cpp(texts):
    spaces = ["  ", "\t", "\n ", "\n\n  ", " \\\n "]
    assert_unchanged(texts, lambda text: fill_cpp_gaps(text, spaces), but=LINE_METRICS)


@pytest.mark.parametrize("texts", CPP)
def test_comments_in_cpp(texts):
    comments = [f" /* {text} */ " for text in MISLEADING_TEXT]
    assert_unchanged(texts, lambda text: fill_cpp_gaps(text, comments))


@pytest.mark.parametrize("texts", PYTHON)
def test_reformatting_python(texts):
    def reformat(text):
        return ast.unparse(ast.parse(text)).replace("    ", "\t")

    # `unparse` also adds and drops parentheses and commas, which are Halstead's operators.
    assert_unchanged(texts, reformat, but=LINE_METRICS | HALSTEAD_METRICS)


@pytest.mark.parametrize("texts", PYTHON)
def test_comments_in_python(texts):
    chance = random.Random(0)

    def comment(text):
        lines = text.split("\n")
        for token in python_tokens(text):
            if token.type in (tokenize.NEWLINE, tokenize.NL) and token.line.strip():
                margin = " " * chance.randrange(10)
                beside, below = chance.sample(MISLEADING_TEXT, 2)
                lines[token.start[0] - 1] += f" # {beside}\n{margin}# {below}"
        return "\n".join(lines)

    assert_unchanged(texts, comment, but=COMMENT_METRICS)


@pytest.mark.parametrize("texts", CPP + PYTHON)
def test_renaming(texts):
    facts = [file.facts for file in project_of(texts).files]
    defined = {found.name for file in facts for found in (*file.classes, *file.functions)}
    names = {name for name in defined if re.fullmatch(r"[A-Za-z]\w*[a-z]", name)}
    names -= {*re.findall(r"\w+", " ".join(texts)), "self", "with_metaclass"}
    chance = random.Random(0)
    new = {name: name + "x" * chance.randint(2, 20) for name in sorted(names)}
    assert_unchanged(texts, lambda text: re.sub(r"\w+", lambda m: new.get(m[0], m[0]), text))


@pytest.mark.parametrize("seed", range(20))
def test_moving_methods_out_of_line(seed):
    chance = random.Random(seed)
    statements = [
        "a += n;",
        "if (n && b) return this->c;",
        "for (;;) { while (n) log(n--); }",
        "Part part; part.a = m0(n);",
        "b = n ? Tool::make() : 0;",
    ]
    bodies = [" ".join(chance.choices(statements, k=chance.randint(0, 4))) for _ in range(6)]

    def measure(moved):
        inside = [";" if m in moved else f" {{ {body} }}" for m, body in enumerate(bodies)]
        methods = "".join(f"int m{m}(int n){rest}\n" for m, rest in enumerate(inside))
        header = f"struct Part {{}}; struct Tool {{}}; class Box {{ int a, b, c; {methods} }};"
        outside = "".join(f"int lib::Box::m{m}(int n) {{ {bodies[m]} }}\n" for m in moved)
        project = project_of(
            {"box.h": f"namespace lib {{ {header} }}", "box.cpp": f'#include "box.h"\n{outside}'}
        )
        box, functions = by_name(project, "class")["lib::Box"], by_name(project, "function")
        # A declaration stays behind, with its lines, tokens and statement.
        kept = set(columns("class")) - LINE_METRICS - HALSTEAD_METRICS - {"statements"}
        return {m: box[m] for m in kept}, {name: row["cc"] for name, row in functions.items()}

    assert measure(chance.sample(range(6), chance.randint(1, 6))) == measure([])
