"""The classes and functions of Cython files, according to Cython's own parser."""

import re
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from typing import Any

import Cython
from Cython.Compiler import Errors, Main, Options, Parsing, Scanning

from benchmarks.agreement.oracle import Findings, Key, Rows, Subject, Values
from faultrank_extractor.languages.python.encoding import decode

_CLASSES = {"CClassDefNode": "class_name", "PyClassDefNode": "name", "CppClassNode": "name"}
_FUNCTIONS = {"DefNode", "CFuncDefNode"}
_DECISIONS = {
    *("IfClauseNode", "CondExprNode", "BoolBinopNode", "ExceptClauseNode"),
    *("WhileStatNode", "ForInStatNode", "AsyncForStatNode", "ForFromStatNode"),
}
# The parser acts on these as it reads. Each file is to stand alone, with all of its branches.
_INCLUDE = re.compile(r"""^([ \t]*)include[ \t]*["'].*""", re.MULTILINE)
_CONDITION = re.compile(r"^([ \t]*)(?:IF\b[^:\n]*|ELIF\b[^:\n]*|ELSE[ \t]*):", re.MULTILINE)
_CONSTANT = re.compile(r"^([ \t]*)DEF[ \t]+", re.MULTILINE)
_HEAD = re.compile(r"\s*(?:async|def|cdef|cpdef|class)\s")


def ask_cython(subject: Subject) -> Findings | None:
    paths = subject.paths("python", "cython")
    if not paths:
        return None
    trees = {path: tree for path in paths if (tree := _parse(subject, path))}
    rows = [row for path, tree in trees.items() for row in _rows(tree, path, "")]
    rows = _without_repeats(rows, subject.paths("python"))
    note = f"{len(paths) - len(trees):,} of {len(paths):,} files have syntax that it refuses."
    return Findings(f"Cython {Cython.__version__}", rows, lambda key: key.path in trees, [note])


def _parse(subject: Subject, path: str) -> Any:
    text = decode((subject.root / path).read_bytes())
    text = _CONSTANT.sub(r"\1", _CONDITION.sub(r"\1IF 1:", _INCLUDE.sub(r"\1pass", text)))
    options = Options.CompilationOptions(Options.default_options, language_level=2, cplus=True)
    context = Main.Context.from_options(options)
    Errors.init_thread()
    source = Scanning.StringSourceDescriptor(path, text)
    scope = context.find_submodule("module")
    scanner = Scanning.PyrexScanner(StringIO(text), source, None, scope, context, "utf-8")
    try:
        with redirect_stderr(StringIO()):
            return Parsing.p_module(scanner, path.endswith(".pxd"), "module")
    except Errors.CompileError:
        return None


def _children(node: Any) -> Iterator[Any]:
    for attribute in {*node.child_attrs, "loop", "result_expr"}:  # of generators and lambdas
        found = getattr(node, attribute, None)
        yield from filter(None, found if isinstance(found, list) else [found])


def _definition(node: Any) -> tuple[str, str] | None:
    """Its level and name. What lies outside Cython, or is declared ahead, is no definition."""
    kind = type(node).__name__
    if kind in _CLASSES:
        body = node.attributes if kind == "CppClassNode" else node.body
        is_defined = body is not None and getattr(node, "visibility", "") != "extern"
        return ("class", getattr(node, _CLASSES[kind])) if is_defined else None
    if kind not in _FUNCTIONS:
        return None
    return "function", node.name if kind == "DefNode" else node.declarator.declared_name()


def _rows(node: Any, path: str, prefix: str) -> Iterator[tuple[Key, Values]]:
    if definition := _definition(node):
        level, name = definition
        values: Values = {"cc": 1 + _decisions(node)} if level == "function" else {}
        yield Key(level, path, _line(node), prefix + name), values
        prefix += name + "."
    elif type(node).__name__ == "PropertyNode":
        prefix += node.name + "."
    for child in _children(node):
        yield from _rows(child, path, prefix)


def _line(node: Any) -> int:
    """That of its name. The parser gives that of a first decorator."""
    while base := getattr(node, "declarator", None) or getattr(node, "base", None):
        node = base
    source, line, _ = node.pos
    lines = source.get_lines()[line - 1 :]
    if not lines[0].lstrip().startswith("@"):
        return int(line)
    return next(number for number, text in enumerate(lines, line) if _HEAD.match(text))


def _decisions(node: Any) -> int:
    children = (child for child in _children(node) if not _definition(child))
    kind = type(node).__name__
    is_case = kind == "MatchCaseNode" and bool(node.guard or not node.pattern.is_irrefutable())
    return (kind in _DECISIONS or is_case) + sum(map(_decisions, children))


def _without_repeats(rows: Rows, plain_paths: list[str]) -> Rows:
    """Leave out each class of a .pxd that is defined elsewhere: the definition is its row."""
    defined = {key.name for key, _ in rows if key.level == "class" and key.path[-4:] != ".pxd"}
    plain = {path.removesuffix(".py") + ".pxd" for path in plain_paths}
    return [
        (key, values)
        for key, values in rows
        if not (key.level == "class" and key.path.endswith(".pxd"))
        or not (key.name in defined or key.path in plain)
    ]
