"""From a batch's structure to the prints of its functions: the work that is spread and cached."""

from zlib import crc32

import numpy as np

from faultrank_extractor.copies.prints import (
    GRAM,
    TOKEN,
    Hashes,
    Print,
    grams,
    joined,
    places_on_line,
)
from faultrank_extractor.languages.catalogue import Language
from faultrank_extractor.model.arrays import Bytes, Flags, Ints, are_among, distinct
from faultrank_extractor.model.facts import FileFacts
from faultrank_extractor.model.vocabulary import symbols_of
from faultrank_extractor.tokens.front_end import facts_of
from faultrank_extractor.tokens.stream import NAMES, NUMBER, STRING, Tokens
from faultrank_extractor.tokens.structure import Structure

_FEWEST_TOKENS = 50
_FEWEST_IN_BODY = 30  # a stub can have a long list of parameters
_FEWEST_SHAPES = 40  # of grams: a list repeats a few
_MOSTLY_NEW = 0.7  # the share of new shapes from which plain steps are no list
_FEWEST_SUMS = 4  # arithmetic that is logic, though it decides nothing
_ARITHMETIC = symbols_of(["+", "-", "/", "%", "**", "+=", "-=", "*=", "/="])
_BUILT_IN_TYPE = "t"
_REACH = 16  # a name's shape is how far back it last stood, if within this many tokens
_LITERAL = _REACH + 1
_SEED_BELOW = 1 << 30  # a quarter of all hashes


def read_both(
    language: Language, dialect: str, sources: list[bytes]
) -> list[tuple[FileFacts, list[Print]]]:
    def both(structure: Structure) -> list[tuple[FileFacts, list[Print]]]:
        prints = _prints(structure, salt=crc32(language.name.encode()))
        return list(zip(facts_of(structure), prints, strict=True))

    front_end = language.front_end(dialect)
    return front_end.apply(both, lambda why: (FileFacts(problem=why), []), sources)


def _prints(structure: Structure, salt: int) -> list[list[Print]]:
    tokens, units, batch = structure.tokens, structure.units, structure.tokens.batch
    positions = _own_tokens(structure)
    unit = structure.unit_of[positions]
    bounds = np.searchsorted(unit, np.arange(len(units) + 1))
    index = np.arange(len(unit))
    left = bounds[1:][unit] - index

    lines = batch.line_of(tokens.start[positions])
    first_line = batch.line_of(tokens.start[units.first])
    kept = np.zeros(len(unit), dtype=TOKEN)
    kept["word"] = tokens.symbol[positions]
    kept["shape"] = _shapes(tokens, positions, index - bounds[unit])
    kept["line"] = np.minimum(lines - first_line[unit], 0xFFFF)
    by_shape, by_word = grams(kept["shape"]), grams(kept["word"])

    def count(of: Ints) -> Ints:
        return np.bincount(of, minlength=len(units))

    variety = count(distinct((unit << 32 | by_shape)[left >= GRAM]) >> 32)
    decides = count(structure.unit_of[structure.decisions]) > 0
    computes = count(unit[are_among(tokens.symbol[positions], _ARITHMETIC)]) >= _FEWEST_SUMS
    is_varied = variety >= np.maximum(_MOSTLY_NEW * np.diff(bounds), 2 * _FEWEST_SHAPES)
    has_logic = (decides | computes | is_varied) & (variety >= _FEWEST_SHAPES)
    in_body = count(unit[positions > _ends_of_parameters(structure)[unit]])
    is_worth = (np.diff(bounds) >= _FEWEST_TOKENS) & (in_body >= _FEWEST_IN_BODY)

    fits = left >= 2 * GRAM
    both = [_seeds(by_word, unit, fits), _seeds(by_shape, unit, fits & has_logic[unit])]
    keys = distinct(np.concatenate(both))
    seed_bounds = np.searchsorted(keys >> 32, np.arange(len(units) + 1))
    seeds = keys.astype("<u4") ^ np.uint32(salt)  # so that languages never meet

    functions = np.flatnonzero(units.are_functions())
    named_at = tokens.start[units.name[functions]]
    files, line = np.searchsorted(batch.stops, named_at), batch.line_of(named_at)
    line_zero = batch.line_of(batch.starts)[files] - 1
    columns = [functions, files, line - line_zero, places_on_line(line)]
    rows = np.stack([*columns, first_line[functions] - line_zero], axis=1)[is_worth[functions]]
    prints: list[list[Print]] = [[] for _ in batch.facts]
    for one, file, name_line, ordinal, first in rows.tolist():
        own = kept[bounds[one] : bounds[one + 1]].view(np.uint8).data
        own_seeds = seeds[seed_bounds[one] : seed_bounds[one + 1]].view(np.uint8).data
        prints[file].append(Print(name_line, ordinal, first, bool(has_logic[one]), own, own_seeds))
    return prints


def _own_tokens(structure: Structure) -> Ints:
    """The tokens of one function after another."""
    counts = structure.units.are_functions()[structure.unit_of]
    counts[structure.comments] = False
    positions = np.flatnonzero(counts)
    return positions[np.argsort(structure.unit_of[positions], kind="stable")]


def _ends_of_parameters(structure: Structure) -> Ints:
    """For each unit, the token that closes the first round bracket after its name."""
    tokens = structure.tokens
    brackets = tokens.where("()")
    opens = tokens.at(brackets, "(")
    depth = np.cumsum(np.where(opens, 1, -1))
    closers = np.sort((depth << 32 | brackets)[~opens])
    if not len(closers):
        return structure.units.name
    outside = np.append(0, depth)[np.searchsorted(brackets, structure.units.name)]
    found = np.searchsorted(closers, outside << 32 | structure.units.name)
    ends: Ints = closers.take(found, mode="clip") & 0xFFFFFFFF
    return ends


def _shapes(tokens: Tokens, positions: Ints, before: Ints) -> Bytes:
    """What renaming leaves of each token: `a = a + b` is like `x = x + y`, not `x = y + z`.

    This is Baker's encoding for parameterised matching, with a short memory.
    """
    symbols = tokens.symbol[positions].astype(np.uint32)
    distance = np.zeros(len(symbols), dtype=np.uint8)
    for step in range(_REACH, 0, -1):
        np.copyto(distance[step:], step, where=symbols[step:] == symbols[:-step])
    distance[distance > before] = 0
    shapes = (symbols % (255 - _LITERAL) + _LITERAL + 1).astype(np.uint8)
    shapes[tokens.at(positions, NUMBER + STRING)] = _LITERAL
    return np.where(tokens.at(positions, NAMES + _BUILT_IN_TYPE), distance, shapes)


def _seeds(hashes: Hashes, unit: Ints, allowed: Flags) -> Ints:
    """Chosen by their values, so that two copies choose the same."""
    doubled = joined(hashes[:-GRAM], hashes[GRAM:])
    chosen = np.flatnonzero((doubled < _SEED_BELOW) & allowed[:-GRAM])
    return unit[chosen] << 32 | doubled[chosen]
