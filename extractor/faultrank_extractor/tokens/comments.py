"""The comments that speak to tools: a generator's banner, and `faultrank: ignore`."""

import re

import numpy as np

from faultrank_extractor.model.facts import IGNORE_MARKER, Ignore
from faultrank_extractor.tokens.structure import Structure

_IGNORE = re.compile(IGNORE_MARKER.encode())
_BANNER_BYTES = 3000
_GENERATED = re.compile(
    rb"""@generated
    | \b(?:this|the)\ (?:\w+\ )?(?:file|code|module|header|source)\ (?:is|was|has\ been)
      \ (?:auto(?:matically)?[-\ ]?|machine[-\ ])?generated\b
    | ^\W*(?:file\ |code\ )?(?:auto(?:matically)?[-\ ]?)generated\ (?:by|from|with|file|code)\b
    | ^\W*(?:file|code|form\ implementation)\ generated\ (?:by|from)\b
    | ^\W*generated\ by\ (?:django|cython|the\ protocol|the\ grpc|re2c)
    | generated\b.{0,200}\n?.{0,200}\bdo\ not\ (?:edit|modify)\b
    | \bdo\ not\ (?:edit|modify)\b.{0,200}\n?.{0,200}generated\b
    | ^\W*(?:warning\W+)?auto-?generated\W*(?:$|all\ (?:edits|changes)\ will\ be\ lost)
    | a\ bison\ parser,\ made\ by | scanner\ generated\ by\ flex""",
    re.VERBOSE | re.MULTILINE,
)


def says_generated(lower_case_banner: bytes) -> bool:
    return bool(_GENERATED.search(lower_case_banner, 0, _BANNER_BYTES))


def read_comments(structure: Structure) -> None:
    tokens, batch = structure.tokens, structure.tokens.batch
    comments = set(structure.comments.tolist())

    edges = tokens.file_edges()[:, 0].tolist()
    for (facts, start, _), edge in zip(batch.files(), edges, strict=True):
        first_code = tokens.start.item(edge + 1 + (edge + 1 in comments))
        banner = batch.text[start : min(first_code, start + _BANNER_BYTES)].lower()
        if b"generated" in banner or b"parser, made by" in banner:
            facts.is_generated = says_generated(banner)

    for marker in _IGNORE.finditer(batch.text):
        token = int(np.searchsorted(tokens.start, marker.start(), side="right")) - 1
        if tokens.end[token] <= marker.start() or token in comments:
            facts, line = batch.locate(marker.start())
            line_start = batch.text.rfind(b"\n", 0, marker.start())
            code = int(tokens.start[np.searchsorted(tokens.end, line_start + 2)])
            code_line = line + batch.text.count(b"\n", marker.start(), code)
            facts.ignores.append(Ignore(line, code_line, batch.text.startswith(b"@", code)))
