"""Tell a file whose own macros open or close blocks from one whose braces are really amiss."""

import re

from faultrank_extractor.languages.cpp.scanner import Scan
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.limits import MAX_NESTING
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.stream import Tokens

_DEFINITION = re.compile(rb"#[ \t]*define[ \t]+(\w+)(.*)", re.DOTALL)
_WORD = re.compile(rb"\w+")
_ABOUT_BRACES = ("unbalanced '{'", "unbalanced '}'")


def excuse_macro_braces(tokens: Tokens, scan: Scan) -> None:
    """Withdraw the complaint about each file that balances once its macros' braces are counted."""
    batch = tokens.batch
    for (facts, start, stop), lines in zip(batch.files(), scan.directives, strict=True):
        if facts.problem.startswith(_ABOUT_BRACES):
            opened = _blocks_opened_by_macros(batch.text, lines)
            symbols = tokens.symbol[slice(*tokens.start.searchsorted([start, stop]))]
            by_macros, as_written = _total(opened, symbols), _total({"{": 1, "}": -1}, symbols)
            if by_macros and by_macros + as_written == 0:
                facts.problem = ""


def _blocks_opened_by_macros(text: bytes, lines: list[int]) -> dict[str, int]:
    opened: dict[bytes, int] = {}
    for start, end in zip(lines[::2], lines[1::2], strict=True):
        if definition := _DEFINITION.match(text, start, end):
            name, body = definition.groups()
            within = sum(opened.get(word, 0) for word in _WORD.findall(body))
            if 0 < abs(total := body.count(b"{") - body.count(b"}") + within) <= MAX_NESTING:
                opened[name] = total
    return {name.decode(): total for name, total in opened.items()}


def _total(values: dict[str, int], symbols: Ints) -> int:
    value_of = dict(zip(symbols_of(values).tolist(), values.values(), strict=True))
    return sum(value_of.get(symbol, 0) for symbol in symbols.tolist())
