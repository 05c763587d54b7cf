"""The C++ front end: from a batch's text to its structure."""

import webencodings

from faultrank_extractor.arrays import ints
from faultrank_extractor.cpp.bodies import Bodies
from faultrank_extractor.cpp.declarations import find_declarations
from faultrank_extractor.cpp.preprocessor import Preprocessor
from faultrank_extractor.cpp.scanner import Scan
from faultrank_extractor.cpp.syntax import tokenize
from faultrank_extractor.reading.batch import Batch
from faultrank_extractor.reading.brackets import pair_brackets
from faultrank_extractor.reading.structure import Structure


def decode(source: bytes) -> str:
    text: str = webencodings.decode(source, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def find_structure(batch: Batch) -> Structure:
    scan = Scan(batch)
    preprocessor = Preprocessor(tokenize(batch, scan), scan)
    tokens, partner = pair_brackets(preprocessor.tokens, braces_are_blocks=True)
    declared = find_declarations(tokens, partner, preprocessor)
    bodies = Bodies(tokens, partner, declared)
    units = declared.units.finish()
    block_starts, block_ends = bodies.control_blocks()
    return Structure(
        tokens=tokens,
        units=units,
        unit_of=units.innermost(),
        roles=bodies.roles(),
        code_lines=preprocessor.code_lines,
        statements=bodies.statements(block_starts),
        decisions=bodies.decisions(),
        block_starts=block_starts,
        block_ends=block_ends,
        references=bodies.references(),
        comments=ints([]),
    )
