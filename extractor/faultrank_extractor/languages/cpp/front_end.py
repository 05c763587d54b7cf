"""The C++ front end: from a batch's text to its structure."""

from collections.abc import Callable

import numpy as np
import webencodings

from faultrank_extractor.languages.cpp.bodies import Bodies
from faultrank_extractor.languages.cpp.context import Declarations, sorted_pairs
from faultrank_extractor.languages.cpp.control_macros import recast_control_macros
from faultrank_extractor.languages.cpp.declarations import find_declarations
from faultrank_extractor.languages.cpp.flow import find_flow
from faultrank_extractor.languages.cpp.macro_braces import excuse_macro_braces
from faultrank_extractor.languages.cpp.preprocessor import Preprocessor
from faultrank_extractor.languages.cpp.respelling import respell_and_scan
from faultrank_extractor.languages.cpp.roles import find_references, find_roles
from faultrank_extractor.languages.cpp.soft_keywords import settle_soft_keywords
from faultrank_extractor.languages.cpp.syntax import tokenize
from faultrank_extractor.model.arrays import covered
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.brackets import pair_brackets
from faultrank_extractor.tokens.front_end import FrontEnd
from faultrank_extractor.tokens.structure import Structure


def decode(source: bytes) -> str:
    text: str = webencodings.decode(source, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def find_structure(batch: Batch, revise: Callable[[Declarations], None] | None = None) -> Structure:
    """`revise` may correct the declarations before the bodies are read."""
    scan = respell_and_scan(batch)
    preprocessor = Preprocessor(tokenize(batch, scan), scan)
    tokens = settle_soft_keywords(preprocessor.tokens)
    tokens, partner = pair_brackets(tokens, braces_are_blocks=True)
    excuse_macro_braces(tokens, scan)
    declared = find_declarations(tokens, partner, preprocessor)
    if revise:
        revise(declared)
    bodies = Bodies(declared)
    tokens = declared.tokens = recast_control_macros(declared, bodies, scan)
    units = declared.units.finish()
    unit_of = units.innermost()
    block_starts, block_ends = bodies.control_blocks()
    decisions = bodies.decisions()
    return Structure(
        tokens=tokens,
        units=units,
        unit_of=unit_of,
        roles=find_roles(declared, bodies, unit_of),
        code_lines=preprocessor.code_lines,
        statements=bodies.statements(block_starts),
        decisions=decisions,
        block_starts=block_starts,
        block_ends=block_ends,
        flow=find_flow(declared, decisions),
        references=find_references(declared),
        comments=np.flatnonzero(covered(*sorted_pairs(declared.repeats), len(tokens))),
    )


def front_end(dialect: str) -> FrontEnd:
    return FrontEnd(decode, find_structure)


read_batch = front_end("").read_batch
