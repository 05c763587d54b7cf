"""What tells the rows of a level apart, as plain data that outlives its project."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.model.arrays import Ints, distinct, find_among, total_by
from faultrank_extractor.model.facts import Count
from faultrank_extractor.model.spelling import name_parts
from faultrank_extractor.model.vocabulary import (
    OPERAND,
    ROLE_BITS,
    SYMBOL_BITS,
    SYMBOL_MASK,
    symbols_of,
)
from faultrank_extractor.project.rows import Project

# A row keeps only the words with the lowest hashes: a fair sample, and the same one in every row.
SAMPLE_SIZE = 128
# Unrelated code has these in common, and a project of a few files cannot show that.
_EMPTY_WORDS = (
    "self cls super __init__ args kwargs None True False Exception object str int len 0 1 "
    "std string size_t this nullptr NULL true false"
)


class Identities(NamedTuple):
    """Parallel to the level's table."""

    language: list[str]
    path: list[str]
    name: list[str]
    parameters: list[str]
    local_name: list[str]  # without its folder or namespace; a method's keeps its class
    fingerprint: Ints  # of its tokens, so blind to layout and comments
    word_counts: Ints
    words: NDArray[np.uint32]  # row after row, the sorted hashes of its identifiers and literals


def identify(project: Project, level: str) -> Identities:
    units = project.units
    parameters, row_of_unit = None, project.row_of_unit(level)
    if level == "class":
        classes = project.members.classes
        names = [linked.name for linked in classes]
        files = units.file[project.members.class_units]
        local_names = [_last_parts(name, 1) for name in names]
    elif level == "function":
        table = project.table(level)
        names, parameters = table["name"].tolist(), table["parameters"].tolist()
        files = units.file[units.function_units]
        methods = set(project.members.methods.tolist())
        local_names = [_last_parts(name, 1 + (row in methods)) for row, name in enumerate(names)]
    else:
        names = [file.path for file in project.files]
        files = np.arange(len(names))
        local_names = [name.rpartition("/")[2] for name in names]
    inside = row_of_unit >= 0
    return Identities(
        [project.files[file].language for file in files.tolist()],
        [project.files[file].path for file in files.tolist()],
        names,
        parameters or [""] * len(names),
        local_names,
        total_by(row_of_unit[inside], units.counts[Count.FINGERPRINT, inside], len(names)),
        *_sample_words(project, level, row_of_unit, local_names),
    )


def scope_and_name(name: str) -> tuple[str, str]:
    """What a class or function is in, and its own name."""
    *outer, own = name_parts(name)
    return "::".join(outer), own


def _last_parts(name: str, count: int) -> str:
    return "::".join(name_parts(name)[-count:])


def _sample_words(
    project: Project, level: str, row_of_unit: Ints, local_names: list[str]
) -> tuple[Ints, NDArray[np.uint32]]:
    """A row's own name and its class's are left out, since a rename changes them."""
    if level == "class":
        keys = project.members.symbols(OPERAND)
    else:
        rows, entries = project.units.for_each_entry(row_of_unit), project.units.vocabulary
        wanted = (entries & OPERAND > 0) & (rows >= 0)
        keys = distinct(rows[wanted] << SYMBOL_BITS | entries[wanted] >> ROLE_BITS)
    if len(keys):
        is_kept = np.ones(len(keys), dtype=np.bool_)
        is_kept[find_among(keys & SYMBOL_MASK, np.sort(symbols_of(_EMPTY_WORDS.split())))[0]] = (
            False
        )
        for end in (0, -1):
            own = symbols_of(name.split("::")[end] for name in local_names)
            is_kept &= keys & SYMBOL_MASK != own[keys >> SYMBOL_BITS]
        keys = keys[is_kept]
    counts = np.bincount(keys >> SYMBOL_BITS, minlength=len(local_names))
    place = np.arange(len(keys)) - np.repeat(np.cumsum(counts) - counts, counts)
    words = (keys[place < SAMPLE_SIZE] & SYMBOL_MASK) >> (SYMBOL_BITS - 32)
    return np.minimum(counts, SAMPLE_SIZE), words.astype(np.uint32)
