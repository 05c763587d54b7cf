"""All that is kept of one revision once it is linked, in a form that can travel and be cached."""

import gc

import msgspec
import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.languages.catalogue import have_classes
from faultrank_extractor.matching.identity import Identities, identify
from faultrank_extractor.model.facts import Count, decode
from faultrank_extractor.project.assembly import Extraction, Problem, assemble
from faultrank_extractor.project.difficulty import Difficulties, difficulties_of, hard_share
from faultrank_extractor.project.levels import Table
from faultrank_extractor.project.rows import Project
from faultrank_extractor.running.packing import pack
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.location import Location
from faultrank_extractor.sources.selection import Rules, Selection

# McCabe's own limit. A fixed one, since a percentile would move with the project.
COMPLEX_ABOVE = 10


class Measurement(msgspec.Struct, frozen=True):
    table: Table
    identities: Identities
    shown: NDArray[np.bool_]  # the rows under the location's scopes
    totals: dict[str, int | float]  # of the files there, whatever the table's level
    hard_share: float  # of the code in their functions
    difficulties: Difficulties
    doubtful: NDArray[np.bool_]  # the rows that lie in a file which was only partly read
    default_level: str
    left_out: dict[Kind, int]
    problems: list[Problem]


def measure(
    selection: Selection, facts: list[bytes], rules: Rules, location: Location, level: str
) -> bytes:
    """Link the files' encoded facts into a packed `Measurement`. This is a worker's task."""
    # A linked project is full of cycles, and the command lets the collector run only seldom.
    # The last one is still young, so all that has lived longer need not be searched.
    gc.collect(1)
    extraction = assemble(selection, map(decode, facts), rules, location.root.name)
    return pack(summarise(extraction, location, level))


def summarise(extraction: Extraction, location: Location, level: str) -> Measurement:
    project = extraction.project
    return Measurement(
        project.table(level),
        identify(project, level),
        project.rows_under(location, level),
        totals(project, location),
        hard_share(project, project.rows_under(location, "function")),
        difficulties_of(project, level),
        extraction.doubtful(level),
        project.default_level()[0] if level == "class" else level,
        extraction.left_out,
        extraction.problems,
    )


def totals(project: Project, location: Location) -> dict[str, float]:
    units = project.units
    files, functions = (project.rows_under(location, level) for level in ("file", "function"))
    cc = 1 + units.counts[Count.DECISIONS, units.function_units[functions]]
    classes = int(project.rows_under(location, "class").sum())
    has_unknown_classes = not have_classes(file.language for file in project.files)
    return {
        "files": int(files.sum()),
        **({} if has_unknown_classes else {"classes": classes}),
        "functions": len(cc),
        "sloc": int(units.counts[Count.SLOC, units.tops][files].sum()),
        "cc": int(cc.sum()),
        "avg_cc": round(int(cc.sum()) / max(len(cc), 1), 2),
        "max_cc": int(cc.max(initial=0)),
        "complex_functions": int((cc > COMPLEX_ABOVE).sum()),
    }
