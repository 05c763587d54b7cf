"""The Python front end: from a batch's text to its structure."""

from importlib.util import decode_source

import numpy as np

from faultrank_extractor.arrays import covered, ints
from faultrank_extractor.python import bodies
from faultrank_extractor.python.bindings import record_bindings
from faultrank_extractor.python.definitions import Definitions
from faultrank_extractor.python.layout import Layout
from faultrank_extractor.python.scanner import Scan
from faultrank_extractor.python.syntax import tokenize
from faultrank_extractor.reading.batch import Batch
from faultrank_extractor.reading.brackets import pair_brackets
from faultrank_extractor.reading.structure import Structure

decode = decode_source


def find_structure(batch: Batch) -> Structure:
    tokens, partner = pair_brackets(tokenize(batch, Scan(batch)), braces_are_blocks=False)
    layout = Layout(tokens, partner)
    defined = Definitions(tokens, partner, layout)
    units = defined.units.finish()
    unit_of = units.innermost()
    bound = np.concatenate(
        [record_bindings(tokens, layout, units, unit_of), ints(defined.class_names)]
    )

    is_docstring = layout.docstrings()
    in_docstring = covered(
        layout.statements[is_docstring], layout.statement_lasts[is_docstring] + 1, len(tokens)
    )
    block_starts, block_ends = bodies.control_blocks(tokens, layout)
    return Structure(
        tokens=tokens,
        units=units,
        unit_of=unit_of,
        roles=bodies.roles(tokens, partner, layout, defined, units, unit_of),
        code_lines=batch.lines_touched(tokens.start[~in_docstring], tokens.end[~in_docstring]),
        statements=layout.statements[~is_docstring],
        decisions=bodies.decisions(tokens, layout),
        block_starts=block_starts,
        block_ends=block_ends,
        references=bodies.references(tokens, bound),
        comments=np.flatnonzero(in_docstring),
    )
