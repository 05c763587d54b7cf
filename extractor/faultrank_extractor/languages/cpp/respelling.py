"""Put line splices and digraphs into the usual spelling. The text keeps its length and lines."""

import re

import numpy as np

from faultrank_extractor.languages.cpp.scanner import Scan
from faultrank_extractor.model.arrays import distinct, ints, lie_within
from faultrank_extractor.tokens.batch import Batch

_SPLICE = rb"\\[ \t]*+\n"
_SIGN = rb"[-+*/%&|^!=<>:.]"
_ODD_SPLICES = re.compile(
    rb"""(?<=\w) (?: (?:%(splice)s)++ \w++ )++                # within a word
       | (?<=%(sign)s) (?: (?:%(splice)s)++ %(sign)s++ )++    # within an operator, or `/*`
       | \\ [ \t]++ \n                                        # with blanks before the line's end"""
    % {b"splice": _SPLICE, b"sign": _SIGN},
    re.VERBOSE,
)
# The `<:` of `vector<::Item>` is none.
_DIGRAPH = re.compile(rb"<%|%>|<:(?!:[^:>])|:>|%:")
_MEANINGS = {b"<%": b"{ ", b"%>": b"} ", b"<:": b"[ ", b":>": b"] ", b"%:": b"# "}


def respell_and_scan(batch: Batch) -> Scan:
    batch.overwrite(_plain_splices(batch))
    scan = Scan(batch)
    if digraphs := _plain_digraphs(batch, scan):
        batch.overwrite(digraphs)
        return Scan(batch)  # there may be more preprocessor lines now
    return scan


def _plain_splices(batch: Batch) -> dict[int, bytes]:
    """Move each splice to the end of the token that it cuts, and take the blanks out of it."""
    slashes = np.flatnonzero(batch.bytes == ord("\\"))
    before, after = batch.bytes[slashes - 1], batch.bytes[slashes + 1]
    cuts = (after == ord("\n")) & (before > ord(" ")) & (batch.bytes[slashes + 2] > ord(" "))
    respelt, done = {}, 0
    for at in slashes[cuts | (after == ord(" ")) | (after == ord("\t"))].tolist():
        if at >= done and (odd := _ODD_SPLICES.match(batch.text, at)):
            rest, lines = re.subn(_SPLICE, b"", odd[0])
            respelt[at], done = rest.ljust(len(odd[0]) - 2 * lines) + b"\\\n" * lines, odd.end()
    return respelt


def _plain_digraphs(batch: Batch, scan: Scan) -> dict[int, bytes]:
    # Only the files that have a closing digraph or `%:` are searched.
    percents = np.flatnonzero(batch.bytes == ord("%"))
    after = batch.bytes[percents + 1]
    closing = np.flatnonzero((batch.bytes[:-1] == ord(":")) & (batch.bytes[1:] == ord(">")))
    signs = np.concatenate([percents[(after == ord(">")) | (after == ord(":"))], closing])
    found = {
        digraph.start(): _MEANINGS[digraph[0]]
        for file in distinct(np.searchsorted(batch.stops, signs)).tolist()
        for digraph in _DIGRAPH.finditer(batch.text, batch.starts[file], batch.stops[file])
    }
    if not found:
        return {}
    offsets = ints([*found])
    return {at: found[at] for at in offsets[~lie_within(offsets, *scan.opaque())].tolist()}
