"""What each kind of `ast` node adds to the counts.

Kinds go by name, since the running interpreter may lack the newer ones.
"""

import ast
from itertools import chain

DEFINITIONS = {"ClassDef", "FunctionDef", "AsyncFunctionDef"}
ONE_DECISION = {"If", "IfExp", "For", "AsyncFor", "While", "ExceptHandler"}
SOME_DECISIONS = {"BoolOp", "comprehension", "Match"}
CONTROL_BLOCKS = {"If", "For", "AsyncFor", "While", "Try", "TryStar", "With", "AsyncWith", "Match"}
# Listed so that a test fails when a new Python brings a kind that nobody has thought about.
NEUTRAL = set(
    chain.from_iterable(
        map(
            str.split,
            (
                "Module Interactive Expression FunctionType TypeIgnore",
                "Return Delete Assign TypeAlias AugAssign AnnAssign Raise Assert Import ImportFrom",
                "Global Nonlocal Expr Pass Break Continue",
                "NamedExpr BinOp UnaryOp Lambda Dict Set ListComp SetComp DictComp GeneratorExp",
                "Await Yield YieldFrom Compare Call FormattedValue Interpolation JoinedStr",
                "TemplateStr Constant Attribute Subscript Starred Name List Tuple Slice",
                "arguments arg keyword alias withitem match_case TypeVar ParamSpec TypeVarTuple",
                "MatchValue MatchSingleton MatchSequence MatchMapping MatchClass MatchStar MatchAs",
                "MatchOr Load Store Del And Or Invert Not UAdd USub Add Sub Mult MatMult Div Mod",
                "Pow LShift RShift BitOr BitXor BitAnd FloorDiv Eq NotEq Lt LtE Gt GtE Is IsNot In",
                "NotIn",
            ),
        )
    )
)


def kind(node: ast.AST) -> str:
    return type(node).__name__


def decisions(node: ast.AST) -> int:
    match node:
        case ast.BoolOp():
            return len(node.values) - 1
        case ast.comprehension():
            return 1 + len(node.ifs)
        case ast.Match():
            return len(node.cases) - _catches_all(node.cases[-1])
    return kind(node) in ONE_DECISION


def statements(node: ast.AST) -> int:
    """A node's own logical lines: itself, and its `else` and `finally`."""
    if not isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case) or _is_docstring(node):
        return 0
    otherwise = getattr(node, "orelse", [])
    has_else = bool(otherwise) and not is_elif(otherwise[0], node)
    return 1 + has_else + bool(getattr(node, "finalbody", []))


def is_elif(node: ast.AST, parent: ast.AST) -> bool:
    """The tree is the same for an `if` under an `else`, but that one is indented."""
    return (
        isinstance(node, ast.If)
        and isinstance(parent, ast.If)
        and node.col_offset == parent.col_offset
    )


def dotted_name(node: ast.AST) -> list[str]:
    """The parts of `a.b.c`; none for any other expression."""
    if isinstance(node, ast.Attribute):
        holder = dotted_name(node.value)
        return [*holder, node.attr] if holder else []
    return [node.id] if isinstance(node, ast.Name) else []


def last_word(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def strings_in(node: ast.AST) -> list[str]:
    found = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in found if isinstance(value, str)]


def _catches_all(case: ast.match_case) -> bool:
    return isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard)


def _is_docstring(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(str() | bytes())):
            return True
    return False
