"""Weka's ARFF. SciPy's reader refuses string attributes and liac-arff's refuses dates."""

import re

from faultrank.study.tables.grid import Row, pack
from faultrank.study.tables.sheet import Sheet
from faultrank_predictor.errors import TableError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_NEEDS_TOKENS = re.compile(r"""[\s'"{%]""").search
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

is_arff = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE).match


def read_arff(text: str) -> Sheet:
    numbered = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), start=1)
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    names: list[str] = []
    defaults: list[str] = []  # what each attribute is where a sparse row leaves it out
    for number, line in lines:
        if line.lower().startswith("@data"):
            return Sheet(*pack(names, (_read_row(*row, defaults) for row in lines)))
        if attribute := _ATTRIBUTE.match(line):
            name, kind = attribute.groups()
            if kind.lower().startswith("relational"):
                raise TableError(f"line {number}: relational attributes cannot be ranked")
            names.append(_unquote(name))
            defaults.append(_values(_TOKEN.findall(kind))[1] if re.match("{.*}", kind) else "0")
        elif not line.lower().startswith("@relation"):
            raise TableError(f"line {number} should be an @attribute, or @data")
    raise TableError("it has no @data line")


def _read_row(number: int, line: str, defaults: list[str]) -> Row:
    if not _NEEDS_TOKENS(line):
        cells = line.removesuffix(",").split(",")
    else:
        tokens = _TOKEN.findall(line)
        if "{" in tokens[1:]:  # the row's weight
            tokens = tokens[: tokens.index("{", 1)]
        cells = _values(tokens)
        if tokens[0] == "{":
            cells = _expand_sparse(number, cells[1:-1], defaults)
    if len(cells) != len(defaults):
        raise TableError(f"line {number} has {len(cells)} values for {len(defaults)} attributes")
    return number, cells


def _expand_sparse(number: int, pairs: list[str], defaults: list[str]) -> list[str]:
    cells = defaults.copy()
    try:
        for position, value in zip(pairs[::2], pairs[1::2], strict=True):
            cells[range(len(cells)).index(int(position))] = value
    except ValueError as error:
        raise TableError(f"line {number} should pair attribute numbers with values") from error
    return cells


def _values(tokens: list[str]) -> list[str]:
    return [_unquote(token) for token in tokens if token[0] not in ",%"]


def _unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
