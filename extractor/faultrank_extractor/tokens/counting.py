"""Count each unit's lines, decisions and tokens, and store them in its file's facts."""

from itertools import pairwise

import numpy as np

from faultrank_extractor.model.arrays import Flags, Ints, inherit, largest_by, run_starts, total_by
from faultrank_extractor.model.facts import Count, Line
from faultrank_extractor.model.vocabulary import (
    ENTRY_BITS,
    ENTRY_MASK,
    OPERAND,
    ROLE_BITS,
    SYMBOL_MASK,
    count_distinct,
)
from faultrank_extractor.tokens.brackets import CLOSERS
from faultrank_extractor.tokens.cognitive import cognitive_complexity
from faultrank_extractor.tokens.stream import EDGE, OPERANDS
from faultrank_extractor.tokens.structure import Structure


def measure(structure: Structure) -> None:
    units, unit_of = structure.units, structure.unit_of
    counts = np.zeros((len(Count), len(units)), dtype=np.int64)
    counts[Count.PARENT] = units.parent - units.top
    counts[Count.STATEMENTS] = np.bincount(unit_of[structure.statements], minlength=len(units))
    counts[Count.DECISIONS] = np.bincount(unit_of[structure.decisions], minlength=len(units))
    counts[Count.NESTING] = _deepest_nesting(structure)
    counts[Count.COGNITIVE] = cognitive_complexity(structure)
    _count_lines(structure, counts)
    entries = _count_tokens(structure, counts)

    rows = counts.T.astype(np.int32, order="C")
    tops = [*np.flatnonzero(run_starts(units.top)).tolist(), len(units)]
    entries_before = [0, *np.cumsum(counts[Count.VOCABULARY]).tolist()]
    for facts, (top, end) in zip(structure.tokens.batch.facts, pairwise(tops), strict=True):
        facts.counts = rows[top:end].tobytes()
        facts.vocabulary = entries[entries_before[top] : entries_before[end]].tobytes()
    _list_references(structure)
    _classify_lines(structure)


def _classify_lines(structure: Structure) -> None:
    tokens, batch, comments = structure.tokens, structure.tokens.batch, structure.comments
    kinds = batch.lines_touched(tokens.start[comments], tokens.end[comments]) * np.uint8(
        Line.DOCSTRING
    )
    kinds[structure.code_lines] = Line.CODE
    lines = kinds.tobytes()
    firsts, stops = (batch.line_of(offsets).tolist() for offsets in (batch.starts, batch.stops))
    for facts, first, stop in zip(batch.facts, firsts, stops, strict=True):
        facts.lines = lines[first:stop]


def _deepest_nesting(structure: Structure) -> Ints:
    starts, ends = structure.block_starts, np.sort(structure.block_ends)

    def blocks_around(positions: Ints) -> Ints:
        return np.searchsorted(starts, positions, side="right") - np.searchsorted(ends, positions)

    unit = structure.unit_of[starts]
    depth = blocks_around(starts) - blocks_around(structure.units.first)[unit]
    return largest_by(unit, depth, len(structure.units))


def _count_lines(structure: Structure, counts: Ints) -> None:
    tokens, units, batch = structure.tokens, structure.units, structure.tokens.batch
    is_top = units.top == np.arange(len(units))
    file_start = batch.line_of(tokens.start[units.first[units.top]]) + 1
    file_end = batch.line_of(tokens.start[units.last[units.top]]) - 1
    first = np.maximum(batch.line_of(tokens.start[units.first]), file_start)
    last = np.minimum(batch.line_of(tokens.end[units.last] - 1), file_end)
    counts[Count.LINE] = np.maximum(batch.line_of(tokens.start[units.name]) - file_start, 0) + 1
    counts[Count.FIRST_LINE] = first - file_start + 1
    counts[Count.LAST_LINE] = last - file_start + 1

    # A class loses the lines of its nested classes, and a function those of all that it nests,
    # but both keep a line that they share. A file keeps everything.
    inner = np.flatnonzero(~is_top[units.parent])
    nearest_class = inherit(np.where(units.is_class, np.arange(len(units)), -1), units.parent)
    in_function = inner[~units.is_class[units.parent[inner]]]
    in_class = inner[units.is_class[inner] & (nearest_class[units.parent[inner]] >= 0)]
    nested = np.concatenate([in_function, in_class])
    outer = np.concatenate([units.parent[in_function], nearest_class[units.parent[in_class]]])
    line_before = batch.line_of(tokens.end[units.first[nested] - 1] - 1)
    line_after = batch.line_of(tokens.start.take(units.last[nested] + 1, mode="clip"))
    nested_first = np.maximum(first[nested], line_before + 1)
    nested_stop = np.maximum(np.minimum(last[nested] + 1, line_after), nested_first)

    def own(lines: Flags) -> Ints:
        before = np.concatenate([[0], np.cumsum(lines)])
        lost = total_by(outer, before[nested_stop] - before[nested_first], len(units))
        return np.asarray(before[last + 1] - before[first] - lost)

    blank = batch.blank_lines()
    counts[Count.LOC] = own(np.ones_like(blank))
    counts[Count.SLOC] = own(structure.code_lines & ~blank)
    counts[Count.BLANK_LINES] = own(blank)


def _count_tokens(structure: Structure, counts: Ints) -> Ints:
    """Fill in the Halstead counts, and return the vocabulary entries of all units in order."""
    tokens, units = structure.tokens, len(structure.units)
    is_operand = tokens.are(OPERANDS).view(np.uint8)
    # One sort groups the tokens by unit and symbol. Those that do not count sort first, as -1.
    keys = structure.unit_of << ENTRY_BITS
    keys |= tokens.symbol << ROLE_BITS
    keys |= (structure.roles | OPERAND) * is_operand
    keys[tokens.where(CLOSERS + EDGE)] = keys[structure.comments] = -1
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]

    firsts = np.flatnonzero(run_starts(keys))
    times = np.diff(firsts, append=len(keys))
    keys = keys.take(firsts)
    bounds = np.searchsorted(keys, np.arange(units + 1) << ENTRY_BITS)

    def total(values: Ints) -> Ints:
        return np.diff(np.concatenate([[0], np.cumsum(values)])[bounds])

    counts[Count.VOCABULARY] = np.diff(bounds)
    counts[Count.OPERANDS] = total(times * (keys & OPERAND))
    counts[Count.OPERATORS] = total(times) - counts[Count.OPERANDS]
    counts[Count.FINGERPRINT] = total(times * (keys >> ROLE_BITS & SYMBOL_MASK)) & 0x7FFFFFFF
    counts[[Count.DISTINCT_OPERATORS, Count.DISTINCT_OPERANDS]] = count_distinct(keys, units)
    return keys & ENTRY_MASK


def _list_references(structure: Structure) -> None:
    tokens, batch = structure.tokens, structure.tokens.batch
    first, last = structure.references
    unit = structure.unit_of[first]
    starts = tokens.start[first]
    spans = zip(starts.tolist(), tokens.end[last].tolist(), strict=True)
    names = b"\0".join([batch.text[start:end] for start, end in spans])
    references = list(
        zip(
            (unit - structure.units.top[unit]).tolist(),
            names.translate(None, b" \t\n\\").decode().split("\0"),
            strict=False,
        )
    )
    bounds = pairwise([0, *np.searchsorted(starts, batch.stops).tolist()])
    for facts, (low, high) in zip(batch.facts, bounds, strict=True):
        facts.references = list(dict.fromkeys(facts.references + references[low:high]))
