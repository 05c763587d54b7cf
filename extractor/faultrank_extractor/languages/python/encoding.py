"""Decode source as CPython's import does, which accepts more than `tokenize` would."""

import re
from codecs import BOM_UTF8

_CODING = re.compile(rb"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_EDITORS_SUFFIX = re.compile(r"(utf-8|latin-1|iso-8859-1|iso-latin-1)(?:-.*)?")  # `utf-8-unix`
_BAD_BYTE_IN_CODE = re.compile("^[^#\n]*?[\udc80-\udcff]", re.MULTILINE)


def decode(source: bytes) -> str:
    source = source.removeprefix(BOM_UTF8)
    if b"\r" in source:
        source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    coding = _CODING.match(source)
    name = coding[1].decode() if coding else "utf-8"
    if known := _EDITORS_SUFFIX.fullmatch(name.lower().replace("_", "-")):
        name = known[1].replace("iso-latin", "latin")
    try:
        return source.decode(name)
    except UnicodeDecodeError:
        # UTF-8 is not checked in comments, and Python 2 does not check it in strings either.
        text = source.decode(errors="surrogateescape")
        if name != "utf-8" or (not coding and _BAD_BYTE_IN_CODE.search(text)):
            raise
        return source.decode(errors="replace")
