"""The Python front end: from a batch's text to its structure."""

from functools import partial

import numpy as np

from faultrank_extractor.languages.python import bodies
from faultrank_extractor.languages.python.annotations import record_quoted_names
from faultrank_extractor.languages.python.bindings import record_bindings
from faultrank_extractor.languages.python.cython import Declarations
from faultrank_extractor.languages.python.definitions import Definitions
from faultrank_extractor.languages.python.encoding import decode
from faultrank_extractor.languages.python.flow import find_flow
from faultrank_extractor.languages.python.keywords import mend_keywords
from faultrank_extractor.languages.python.layout import Layout
from faultrank_extractor.languages.python.listings import name_slots, record_exports
from faultrank_extractor.languages.python.mentions import Mentions
from faultrank_extractor.languages.python.roles import find_roles
from faultrank_extractor.languages.python.scanner import Scan
from faultrank_extractor.languages.python.syntax import tokenize
from faultrank_extractor.languages.python.targets import Targets
from faultrank_extractor.model.arrays import covered, ints
from faultrank_extractor.model.vocabulary import BARE, FIELD
from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.brackets import pair_brackets
from faultrank_extractor.tokens.front_end import FrontEnd
from faultrank_extractor.tokens.structure import Structure


def find_structure(batch: Batch, is_cython: bool = False) -> Structure:
    scan = Scan(batch)
    tokens, partner = pair_brackets(mend_keywords(tokenize(batch, scan)), braces_are_blocks=False)
    if declarations := is_cython and Declarations(tokens, partner, scan):
        tokens, partner = pair_brackets(declarations.tokens, braces_are_blocks=False)
    layout = Layout(tokens, partner, scan)
    targets = Targets(tokens, partner, layout)
    defined = Definitions(tokens, partner, layout)
    units = defined.units.finish()
    unit_of = units.innermost()

    bound = record_bindings(tokens, layout, units, unit_of)
    mentions = Mentions(tokens, units, unit_of, ints(bound + defined.class_names), is_cython)
    mentions.record_hiding(partner, layout, targets)
    record_quoted_names(tokens, partner, layout, units, unit_of)
    record_exports(tokens, layout, units, unit_of)
    roles = find_roles(tokens, layout, targets, defined, units, unit_of)
    bare = mentions.bare()
    roles[bare[roles[bare] != FIELD]] |= BARE
    roles[name_slots(tokens, layout, units, unit_of)] = FIELD
    if declarations:
        declarations.record(units, unit_of, roles)

    is_docstring = layout.docstrings()
    in_docstring = covered(
        layout.statements[is_docstring], layout.statement_lasts[is_docstring] + 1, len(tokens)
    )
    code_lines = batch.lines_touched(tokens.start[~in_docstring], tokens.end[~in_docstring])
    code_lines[layout.formatted_lines] = True
    block_starts, block_ends = bodies.control_blocks(tokens, layout)
    return Structure(
        tokens=tokens,
        units=units,
        unit_of=unit_of,
        roles=roles,
        code_lines=code_lines,
        statements=layout.statements[~is_docstring],
        decisions=bodies.decisions(tokens, layout),
        block_starts=block_starts,
        block_ends=block_ends,
        flow=find_flow(tokens, partner, layout, (block_starts, block_ends), units, unit_of, roles),
        references=mentions.dotted(),
        comments=np.flatnonzero(in_docstring),
    )


def front_end(dialect: str) -> FrontEnd:
    return FrontEnd(decode, partial(find_structure, is_cython=dialect == "cython"))


def read_batch(dialect: str, sources: list[bytes]) -> list[bytes]:
    return front_end(dialect).read_batch(dialect, sources)
