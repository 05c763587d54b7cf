"""All that is kept of one revision once it is linked, in a form that can travel and be cached."""

import gc
import zlib
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.languages.catalogue import have_classes
from faultrank_extractor.matching.identity import Identities, identify
from faultrank_extractor.model.facts import Count, decode
from faultrank_extractor.project.assembly import Problem, assemble
from faultrank_extractor.project.levels import Table
from faultrank_extractor.project.rows import Project
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.selection import Rules, Selection

# McCabe's own limit. A fixed one, since a percentile would move with the project.
COMPLEX_ABOVE = 10


class Measurement(msgspec.Struct, frozen=True):
    table: Table
    identities: Identities
    totals: dict[str, int | float]  # of the whole project, whatever the table's level
    left_out: dict[Kind, int]
    problems: list[Problem]


def measure(
    selection: Selection, facts: list[bytes], rules: Rules, root_name: str, level: str
) -> bytes:
    """Link the files' encoded facts into a packed `Measurement`. This is a worker's task."""
    # A linked project is full of cycles, and the command lets the collector run only seldom.
    gc.collect()
    extraction = assemble(selection, map(decode, facts), rules, root_name)
    project = extraction.project
    table, identities = project.table(level), identify(project, level)
    return _pack(
        Measurement(table, identities, totals(project), extraction.left_out, extraction.problems)
    )


def totals(project: Project) -> dict[str, float]:
    units = project.units
    cc = 1 + units.counts[Count.DECISIONS, units.function_units]
    has_unknown_classes = not have_classes(file.language for file in project.files)
    return {
        "files": len(project.files),
        **({} if has_unknown_classes else {"classes": len(project.members.classes)}),
        "functions": len(cc),
        "sloc": int(units.counts[Count.SLOC, units.tops].sum()),
        "cc": int(cc.sum()),
        "avg_cc": round(int(cc.sum()) / max(len(cc), 1), 2),
        "max_cc": int(cc.max(initial=0)),
        "complex_functions": int((cc > COMPLEX_ABOVE).sum()),
    }


def unpack(packed: bytes) -> Measurement:
    return _DECODER.decode(zlib.decompress(packed))


def _pack(measurement: Measurement) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(measurement, enc_hook=_from_array), level=1)


def _from_array(array: NDArray[Any]) -> tuple[str, object]:
    return array.dtype.str, array.tolist() if array.dtype == object else array.tobytes()


def _to_array(_: type, encoded: Any) -> NDArray[Any]:
    dtype, content = encoded
    return np.frombuffer(content, dtype) if isinstance(content, bytes) else np.array(content, dtype)


_DECODER = msgspec.msgpack.Decoder(Measurement, dec_hook=_to_array)
