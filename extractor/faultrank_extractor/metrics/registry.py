"""Every metric, once: its levels, its definition and the words for it."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from faultrank_extractor.languages.catalogue import MAY_HAVE_GAPS

LEVELS = ("class", "function", "file")
_CLASS, _FUNCTION, _FILE = ("class",), ("function",), ("file",)


class Metric(Struct, frozen=True):
    name: str
    levels: tuple[str, ...]
    label: str
    definition: str


_METRICS = (
    Metric("loc", LEVELS, "lines", "All lines: code, comments and blanks."),
    Metric("sloc", LEVELS, "lines of code", "Lines that hold code."),
    Metric("comment_lines", LEVELS, "comment lines", "Lines with only comment or docstring."),
    Metric("blank_lines", LEVELS, "blank lines", "Lines with only white space."),
    Metric(
        "comment_ratio",
        LEVELS,
        "comment ratio",
        "Comment lines as a share of the lines that are not blank.",
    ),
    Metric("statements", LEVELS, "statements", "Logical lines: statements and block heads."),
    Metric("params", _FUNCTION, "parameters", "Parameters, less `self` and `cls`."),
    Metric("nom", _CLASS, "methods", "Methods that the class declares."),
    Metric("npm", _CLASS, "public methods", "Public methods that the class declares."),
    Metric("nof", _CLASS, "fields", "Fields that the class declares."),
    Metric("functions", _FILE, "functions", "Functions and methods with a body in the file."),
    Metric(
        "cc",
        _FUNCTION + _FILE,
        "complexity",
        "McCabe's complexity: 1 plus each decision. A file sums its functions and top-level code.",
    ),
    Metric("max_cc", _CLASS + _FILE, "worst method complexity", "The largest `cc` in it."),
    Metric("avg_cc", _CLASS + _FILE, "mean complexity", "The mean `cc` of the bodies in it."),
    Metric("max_nesting", LEVELS, "nesting depth", "The deepest nesting of control blocks."),
    Metric("h_operators", LEVELS, "operators", "N1: keywords and punctuation, a pair once."),
    Metric("h_operands", LEVELS, "operands", "N2: names and literals."),
    Metric("h_distinct_operators", LEVELS, "distinct operators", "n1: distinct operators."),
    Metric("h_distinct_operands", LEVELS, "distinct operands", "n2: distinct operands."),
    Metric("h_vocabulary", LEVELS, "Halstead vocabulary", "n = n1 + n2."),
    Metric("h_length", LEVELS, "Halstead length", "N = N1 + N2."),
    Metric("h_volume", LEVELS, "Halstead volume", "V = N log2 n."),
    Metric("h_difficulty", LEVELS, "Halstead difficulty", "D = n1 / 2 * N2 / n2."),
    Metric("h_effort", LEVELS, "Halstead effort", "E = D V."),
    Metric("h_time", LEVELS, "Halstead time", "E / 18, in seconds."),
    Metric("h_bugs", LEVELS, "Halstead bugs", "V / 3000."),
    Metric(
        "mi",
        LEVELS,
        "maintainability index",
        "0 to 100, by radon's formula, from volume, complexity, code lines and comments.",
    ),
    Metric("wmc", _CLASS, "complexity", "The sum of `cc` over the methods with a body."),
    Metric("dit", _CLASS, "inheritance depth", "The longest chain of bases."),
    Metric("noc", _CLASS, "subclasses", "Direct subclasses in the project."),
    Metric("cbo", _CLASS, "coupled classes", "Project classes that it uses or that use it."),
    Metric("ce", _CLASS, "classes used", "Project classes that it uses."),
    Metric("ca", _CLASS, "dependent classes", "Project classes that use it."),
    Metric("rfc", _CLASS, "response set", "`nom` plus the other names that its methods call."),
    Metric(
        "lcom",
        _CLASS,
        "lack of cohesion",
        "Pairs of methods that share no field, less the pairs that share one; at least 0.",
    ),
    Metric(
        "lcom3",
        _CLASS,
        "lack of cohesion (Henderson-Sellers)",
        "(methods - mean methods using a field) / (methods - 1), from 0 to 2.",
    ),
    Metric("fan_in", _FILE, "dependent files", "Project files that include or import it."),
    Metric("fan_out", _FILE, "files used", "Project files that it includes or imports."),
    Metric(
        "cognitive",
        LEVELS,
        "cognitive complexity",
        "Campbell's measure: each break in the flow, and more where it is nested. "
        "A class or file has the sum.",
    ),
    Metric(
        "max_cognitive",
        _CLASS + _FILE,
        "worst cognitive complexity",
        "The largest `cognitive` in it.",
    ),
)
METRICS = {metric.name: metric for metric in _METRICS}

# Released tables keep their columns' places, so these follow even `engine` and a ranking's verdict.
LAST_COLUMNS = ("cognitive", "max_cognitive")

_HALSTEAD = ("h_volume", "h_difficulty", "h_effort", "h_vocabulary")
PREDICTOR_COLUMNS = {
    "class": ("sloc", "wmc", "max_cc", "nom", "rfc", "cbo", "lcom", "dit", "noc", *_HALSTEAD),
    "function": ("sloc", "cc", "max_nesting", "params", "statements", *_HALSTEAD),
    "file": ("sloc", "cc", "max_cc", "functions", "fan_in", "fan_out", *_HALSTEAD),
}
# What a developer can act on.
REASON_COLUMNS = {
    "class": ("wmc", "max_cc", "sloc", "cbo", "lcom"),
    "function": ("cc", "sloc", "max_nesting", "params"),
    "file": ("cc", "max_cc", "sloc", "fan_out", "fan_in"),
}


def complete(names: Iterable[str], *tables: Mapping[str, Any]) -> list[str]:
    """Those of the metrics that every row has. Rows can be compared by no others."""
    return [
        name
        for name in names
        if name not in MAY_HAVE_GAPS or all((t[name] == t[name]).all() for t in tables)
    ]


def columns(level: str) -> list[str]:
    return [metric.name for metric in _METRICS if level in metric.levels]
