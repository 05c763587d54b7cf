"""Depth of inheritance and number of children."""

import numpy as np

from faultrank_extractor.languages.linker import LinkedClass
from faultrank_extractor.metrics.basic import Columns
from faultrank_extractor.model.arrays import ints


def inheritance(classes: list[LinkedClass]) -> Columns:
    base_rows = ints([base.row for linked in classes for base in linked.bases])
    return {"dit": ints(_depths(classes)), "noc": np.bincount(base_rows, minlength=len(classes))}


def _depths(classes: list[LinkedClass]) -> list[int]:
    """A depth-first walk with its own stack, since chains can be long and can even be cycles."""
    depths = [int(linked.has_outside_base and not linked.bases) for linked in classes]
    seen = [False] * len(classes)
    stack = [(linked, False) for linked in reversed(classes) if linked.bases]
    while stack:
        linked, bases_are_done = stack.pop()
        if bases_are_done:
            depths[linked.row] = 1 + max([depths[base.row] for base in linked.bases])
        elif not seen[linked.row]:
            seen[linked.row] = True
            stack.append((linked, True))
            stack += [(base, False) for base in linked.bases if base.bases and not seen[base.row]]
    return depths
