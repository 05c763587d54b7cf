"""Each Python function's cognitive complexity according to complexipy."""

import ast
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import decode_source, find_spec

from benchmarks.agreement.oracle import Findings, Key, Rows, Subject


def ask_complexipy(subject: Subject) -> Findings | None:
    paths = [path for path in subject.paths("python") if path.endswith(".py")]
    if not paths or not find_spec("complexipy"):
        return None
    rows: Rows = []
    unparsed = 0
    for path in paths:
        try:
            rows += _rows(path, decode_source((subject.root / path).read_bytes()))
        except (SyntaxError, ValueError):
            unparsed += 1
    reported = {key[:3] for key, _ in rows}
    notes = [
        f"{unparsed:,} of {len(paths):,} files could not be parsed.",
        "It has no row for a nested function, which counts toward the one around it.",
    ]
    return Findings(f"complexipy {version('complexipy')}", rows, lambda k: k[:3] in reported, notes)


def _rows(path: str, text: str) -> Iterator[tuple[Key, dict[str, float]]]:
    from complexipy import code_complexity

    # Its functions begin at their first decorator.
    functions = {
        min(part.lineno for part in (node, *node.decorator_list)): node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }
    for found in code_complexity(text, no_ignore=True).functions:
        node = functions[found.line_start]
        if not any(ast.unparse(one).endswith("overload") for one in node.decorator_list):
            yield Key("function", path, node.lineno, ""), {"cognitive": found.complexity}
