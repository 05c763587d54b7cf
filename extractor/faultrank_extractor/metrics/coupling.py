"""Which classes use which, and how many names a class calls."""

from collections.abc import Iterable
from functools import cache
from itertools import chain

import numpy as np

from faultrank_extractor.languages.linker import Linker
from faultrank_extractor.metrics.basic import Columns
from faultrank_extractor.metrics.membership import Membership
from faultrank_extractor.model.arrays import Ints, are_among, distinct, find_among, ints
from faultrank_extractor.model.spelling import name_parts
from faultrank_extractor.model.units import UnitTable
from faultrank_extractor.model.vocabulary import (
    BARE,
    CALLED,
    METHOD,
    ROLE_BITS,
    SYMBOL_BITS,
    symbols_of,
)

Mentions = Iterable[tuple[int, str]]


def find_uses(members: Membership, linkers: list[Linker]) -> tuple[Ints, Ints]:
    """The rows of each distinct pair of a user and the class that it uses, in order."""
    count = len(members.classes)
    row_of = members.row.data
    # A pair is packed into one integer, so that a sort finds the distinct ones.
    pairs = [user.row * count + base.row for user in members.classes for base in user.bases]
    for linker in linkers:
        pairs += [
            row_of[unit] * count + used.row
            for unit, name in _class_mentions(members, linker)
            for used in linker.classes_named(unit, name)
        ]
        resolved = linker.resolved_uses()
        pairs += [row_of[unit] * count + used.row for unit, used in resolved if row_of[unit] >= 0]
    users, used = np.divmod(distinct(ints(pairs)), max(count, 1))
    return users[users != used], used[users != used]


def _class_mentions(members: Membership, linker: Linker) -> Mentions:
    """Each name in a class that has a class's word in it, with a unit to look it up from.

    They come file by file, which keeps what the lookups need in the processor's cache.
    """
    units = members.units
    stand_in = np.arange(len(units))
    linker.share_lookups(stand_in)
    stand_in[(members.row < 0) | ~are_among(units.file, ints(linker.files))] = -1

    words = sorted(linker.class_words())
    qualified = _qualified_mentions(units, linker.files, set(words), stand_in)
    return chain(_bare_mentions(members, words, stand_in), qualified)


def _bare_mentions(members: Membership, words: list[str], stand_in: Ints) -> Mentions:
    symbols = symbols_of(words)
    order = np.argsort(symbols)
    entries = members.entries(BARE)
    found, slot = find_among(members.units.vocabulary.take(entries) >> ROLE_BITS, symbols[order])
    entries = entries[found]
    pairs = stand_in[members.unit_of(entries)] * len(words) + order[slot]
    pairs = distinct(pairs[(pairs >= 0) & ~members.mean_members(entries)])
    unit, word = np.divmod(pairs, max(len(words), 1))
    return zip(unit.tolist(), map(words.__getitem__, word.tolist()), strict=True)


def _qualified_mentions(
    units: UnitTable, files: list[int], words: set[str], stand_in: Ints
) -> Mentions:
    @cache
    def is_promising(name: str) -> bool:
        return not words.isdisjoint(name_parts(name)[1:] or [name])

    stand_in_of, tops = stand_in.data, units.tops
    return {
        (place, name): None
        for file in files
        for unit, name in units.files[file].facts.references
        if (place := stand_in_of[tops[file] + unit]) >= 0 and is_promising(name)
    }


def coupling(users: Ints, used: Ints, classes: int) -> Columns:
    either_way = distinct(np.concatenate([users * classes + used, used * classes + users]))
    return {
        "cbo": np.bincount(either_way // max(classes, 1), minlength=classes),
        "ce": np.bincount(users, minlength=classes),
        "ca": np.bincount(used, minlength=classes),
    }


def count_outside_calls(members: Membership, linkers: list[Linker]) -> Ints:
    """How many distinct names each class's methods call, other than its own methods."""
    unit, symbol = members.mentions(CALLED)
    in_method = members.method[unit] < len(members.methods)
    for linker in linkers:
        false = find_among(symbol, distinct(symbols_of(linker.false_calls())))[0]
        in_method[false[are_among(members.units.file[unit[false]], ints(linker.files))]] = False
    called = distinct(members.row[unit[in_method]] << SYMBOL_BITS | symbol[in_method])
    outside = called[~are_among(called, members.symbols(METHOD))]
    return np.bincount(outside >> SYMBOL_BITS, minlength=len(members.classes))
