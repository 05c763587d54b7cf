"""Words that are keywords in some places and names in others: those of modules and of COM,
and the `each` of Visual C++'s `for each`.

The lexer gives them all the kind `x`, which only `export` may keep.
"""

import re
from dataclasses import replace

import numpy as np

from faultrank_extractor.model.arrays import are_among, ints
from faultrank_extractor.tokens.stream import Tokens

_BEFORE_DECLARATION = "$;{}:)]>xYM"
_EXPORT = re.compile(rb"x[{\[/nMtqsadcueNUYTKx]")
_PART = rb"[^;{}()<>=,.:$]"  # a module's name may have keywords among its parts
_MODULE_LINE = re.compile(
    rb"""x (?: (?: %(part)s (?:\.%(part)s)* )? (?: : %(part)s (?:\.%(part)s)* )?  # app.map:tile
           | < [^;{}$]{1,99} > )                                                  # <app/map.h>
        (?: \[\[ [^;$]{1,99} \]\] )? ;"""
    % {b"part": _PART},
    re.VERBOSE,
)
_INTERFACE = re.compile(
    rb"""x (?: [Ma] (?: \( [^;{}$]{1,9} \) )? ){0,4} [nM] f? [:{]  # interface UUID("1") ILamp {
       | (?<=Y) x [nM] \*? [nM]                           # typedef interface ILamp ILamp;""",
    re.VERBOSE,
)
_INTERFACE_MACRO = re.compile(
    rb"""x \( " \) [nM] [:{]                          # MIDL_INTERFACE("1") ILamp : IUnknown {
       | x \( [nM] (?P<base>,[nM])? (?:,")? \) \{     # DECLARE_INTERFACE_(ILamp, IUnknown) {""",
    re.VERBOSE,
)


def settle_soft_keywords(tokens: Tokens) -> Tokens:
    """Also records what modules each file declares and imports."""
    found = tokens.where("x")
    if not len(found):
        return tokens
    shape = bytearray(tokens.shape)
    kinds = np.frombuffer(shape, np.uint8)
    kinds[found] = np.where(tokens.at(found - 1, "l"), ord("s"), ord("n"))
    dropped: list[int] = []
    for at in found[tokens.at(found - 1, _BEFORE_DECLARATION)].tolist():
        word = tokens.word(at)
        if word == "export":
            shape[at] = ord("x" if _EXPORT.match(tokens.shape, at) else "n")
        elif word in ("import", "module"):
            shape[at] = ord("U" if _read_module_line(tokens, at) else "n")
        elif word.endswith("interface"):
            shape[at] = ord("u" if _INTERFACE.match(tokens.shape, at) else "n")
        elif word.isupper():
            dropped += _open_interface_macro(tokens.shape, at, shape)
    tokens = replace(tokens, shape=bytes(shape))
    return tokens.only(~are_among(np.arange(len(tokens)), ints(dropped))) if dropped else tokens


def _read_module_line(tokens: Tokens, at: int) -> bool:
    line = _MODULE_LINE.match(tokens.shape, at)
    if not line:
        return False
    facts, _ = tokens.batch.locate(tokens.start.item(at))
    name = "".join(map(tokens.word, range(at + 1, line.end() - 1))).partition("[")[0]
    if tokens.word(at) == "module":
        is_exported = tokens.shape[at - 1] == ord("x")
        if not (is_exported or name in ("", ":private") or _may_open_module(tokens, at)):
            return False  # a variable of a type called `module`
        if not name.startswith(":") and (is_exported or ":" in name):
            facts.module = name
        elif name.partition(":")[0]:
            facts.imported_modules.append(name)  # an implementation imports its interface
    elif name.startswith(("<", '"')):
        facts.imports.append(name[1:-1])
    elif name.startswith(":"):
        own = facts.module or next(iter(facts.imported_modules), "")
        facts.imported_modules.append(own.partition(":")[0] + name)
    elif name:
        facts.imported_modules.append(name)
    return True


def _may_open_module(tokens: Tokens, at: int) -> bool:
    """A module's declaration comes first in its file, unless `module;` does."""
    first = tokens.shape.rfind(b"$", 0, at) + 1
    return at == first or (tokens.shape.startswith(b"x;", first) and tokens.word(first) == "module")


def _open_interface_macro(written: bytes, at: int, shape: bytearray) -> list[int]:
    """Make the call read as `struct Name : Base`, once the tokens that are returned are gone."""
    call = _INTERFACE_MACRO.match(written, at)
    shape[at] = ord("u" if call else "M")
    if not call:
        return []
    if call["base"]:
        shape[call.start("base")] = ord(":")
    return [token for token in range(at, call.end()) if shape[token] in b'(",)']
