"""How much complexity a change wrote into each function, as opposed to moved there.

Functions are first paired with their old selves. The branches that one gained are then set against
those that others lost, where the words that came with them say it is the same code. So extracting,
inlining, splitting and merging write nothing. Branches are what is traced because a move keeps
their number, while their cognitive complexity depends on how deep they land.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from faultrank.features.check.scales import Scale
from faultrank_extractor import (
    OPERAND,
    ROLE_BITS,
    Count,
    Delta,
    FileFacts,
    Project,
    ints,
    total_by,
)

Place = tuple[str, int]  # a path, and a unit of that file

_SHARE_THAT_SHOWS_A_MOVE = 0.6
# In a sweeping change, a word that more donors than this have says nothing of where code went.
_MOST_DONORS_PER_WORD = 50


class Growth(NamedTuple):
    added: int  # complexity, less the share of it that was moved there
    written: int  # branches
    before: int | None  # None for a new function
    after: int
    path_before: str | None
    origin: int  # the complexity of the function that it was mostly cut from, or 0


def most_added(old: Mapping[str, FileFacts], new: Mapping[str, FileFacts], scale: Scale) -> int:
    """A bound on all growth in some files, by path. It needs no linking, and ends most checks."""
    before, total = _by_declaration(old, scale), 0
    for declaration, values in _by_declaration(new, scale).items():
        earlier = before.get(declaration, [])
        if len(values) == len(earlier) == 1:
            total += max(0, values[0] - earlier[0])
        elif values != earlier:
            total += sum(values)
    return total


def _by_declaration(files: Mapping[str, FileFacts], scale: Scale) -> dict[object, list[int]]:
    complexities: dict[object, list[int]] = {}
    for path, facts in files.items():
        names = {written.unit: written.name for written in facts.classes}
        parents = facts.column(Count.PARENT)
        for function, value in zip(facts.functions, scale.of_functions(facts), strict=True):
            owner = function.qualifier or names.get(parents[function.unit])
            declaration = path, function.scope, owner, function.name, function.parameters
            complexities.setdefault(declaration, []).append(value)
    return complexities


def function_growth(delta: Delta, scale: Scale) -> dict[Place, Growth]:
    """The functions to which complexity was added. The projects hold the changed files."""
    old, new = delta.old, delta.new
    before, after = _Bodies(old, scale), _Bodies(new, scale)
    old_body: list[int] = delta.pairs("function").old_row.tolist()
    functions = len(old_body)
    old_tops = {file.path: len(old.units.functions) + at for at, file in enumerate(old.files)}
    old_body += [old_tops.get(file.path, -1) for file in new.files]
    own_written, origins = _written_branches(before, after, old_body)
    for row in range(functions):
        if own_written[row] and new.is_ignored(int(new.units.function_units[row])):
            own_written[row] = 0
    written = after.with_inner(own_written)
    had, has = before.with_inner(before.branches), after.with_inner(after.branches)

    growth = {}
    for row, was in enumerate(old_body[:functions]):
        is_old, now = was >= 0, after.complexity[row]
        added = now - (before.complexity[was] if is_old else scale.least)
        # Where no branch was gained, those that it had were nested deeper.
        if (gained := has[row] - (had[was] if is_old else 0)) > 0:
            added = added * min(written[row], gained) // gained
        if added > 0:
            then, path = (before.complexity[was], place_of(old, was)[0]) if is_old else (None, None)
            growth[place_of(new, row)] = Growth(added, written[row], then, now, path, origins[row])
    return growth


def _written_branches(
    before: "_Bodies", after: "_Bodies", old_body: list[int]
) -> tuple[list[int], list[int]]:
    """For each body, the branches that it gained and no other lost, and `Growth.origin`."""
    gains = _surpluses(after, before, dict(enumerate(old_body)))
    losses = _surpluses(before, after, {was: body for body, was in enumerate(old_body)})
    moves = sorted(_likely_moves(gains, losses))
    origins = [0] * len(old_body)
    for _, gainer, donor in moves:
        if gains[gainer].is_cut_from(losses[donor]):
            origins[gainer] = max(origins[gainer], before.complexity[donor])
    for _, gainer, donor in moves:
        moved = min(gains[gainer].branches, losses[donor].branches)
        gains[gainer].branches -= moved
        losses[donor].branches -= moved
    return [gains[body].branches if body in gains else 0 for body in range(len(old_body))], origins


def without_merged(
    ours: Mapping[Place, Growth], theirs: Mapping[Place, Growth], both: Mapping[Place, Growth]
) -> dict[Place, Growth]:
    """What a merge itself wrote, given its growth from each parent and from their ancestor."""

    def own(from_ours: int, from_theirs: int, from_ancestor: int) -> int:
        return max(0, min(from_ours, from_theirs, from_ours + from_theirs - from_ancestor))

    growth = {}
    for place in ours.keys() & theirs.keys():
        mine, other, whole = ours[place], theirs[place], both.get(place)
        if added := own(mine.added, other.added, whole.added if whole else 0):
            written = own(mine.written, other.written, whole.written if whole else 0)
            growth[place] = mine._replace(added=added, written=written)
    return growth


def place_of(project: Project, function_row: int) -> Place:
    return project.function_file(function_row).path, project.units.functions[function_row].unit


def outer_functions(project: Project) -> dict[int, int]:
    """For each function row that is written in another, in source order, that other's row."""
    outer = project.units.outer_functions()
    return {row: around for row, around in enumerate(outer.tolist()) if around >= 0}


class _Bodies:
    """A project's function rows and then, for each file, the code outside its functions."""

    def __init__(self, project: Project, scale: Scale) -> None:
        units = project.units
        body_of_unit = len(units.functions) + units.file
        body_of_unit[units.function_units] = np.arange(len(units.functions))
        count = len(units.functions) + len(project.files)
        decisions = total_by(body_of_unit, units.counts[Count.DECISIONS], count)
        self.branches: list[int] = decisions.tolist()
        body_units = np.concatenate([units.function_units, ints(units.tops)])
        self.complexity: list[int] = scale.of_units(project)[body_units].tolist()
        self._outer = outer_functions(project) if scale.holds_inner_functions else {}

        is_word = units.vocabulary & OPERAND > 0
        body_of_word = units.for_each_entry(body_of_unit)[is_word]
        order = np.argsort(body_of_word, kind="stable")
        self._words = units.vocabulary[is_word][order] >> ROLE_BITS
        self._bounds = np.searchsorted(body_of_word[order], ints(range(count + 1)))

    def with_inner(self, values: list[int]) -> list[int]:
        """Each body's value, with those of the functions that count towards its complexity."""
        totals = values.copy()
        for inner in reversed(self._outer):
            totals[self._outer[inner]] += totals[inner]
        return totals

    def words(self, body: int) -> set[int]:
        """Its identifiers and literals."""
        return set(self._words[self._bounds[body] : self._bounds[body + 1]].tolist())


class _Surplus:
    """What a body has on one side of a change, and lacks on the other."""

    def __init__(self, branches: int, words: set[int], other_words: set[int]) -> None:
        self.branches = branches
        self.words = words
        self._telling = words - other_words or words

    def share_found_in(self, other: "_Surplus") -> float:
        return len(self._telling & other.words) / len(self._telling)

    def is_cut_from(self, loss: "_Surplus") -> bool:
        """Unlike a copy, a piece leaves its origin much smaller, even if that also grew."""
        is_alike = self.share_found_in(loss) >= _SHARE_THAT_SHOWS_A_MOVE
        return is_alike and 3 * loss.branches >= self.branches


def _surpluses(side: _Bodies, other: _Bodies, partners: Mapping[int, int]) -> dict[int, _Surplus]:
    surpluses = {}
    for body, branches in enumerate(side.branches):
        partner = partners.get(body, -1)
        if (extra := branches - (other.branches[partner] if partner >= 0 else 0)) > 0:
            other_words = other.words(partner) if partner >= 0 else set()
            surpluses[body] = _Surplus(extra, side.words(body), other_words)
    return surpluses


def _likely_moves(
    gains: Mapping[int, _Surplus], losses: Mapping[int, _Surplus]
) -> Iterator[tuple[float, int, int]]:
    """Gainers with their possible donors, under a key that sorts the surest first."""
    donors_of: defaultdict[int, list[int]] = defaultdict(list)
    for donor, loss in losses.items():
        for word in loss.words:
            donors_of[word].append(donor)
    rare = {word: of for word, of in donors_of.items() if len(of) <= _MOST_DONORS_PER_WORD}
    for gainer, gain in gains.items():
        for donor in {donor for word in gain.words for donor in rare.get(word, ())}:
            shares = gain.share_found_in(losses[donor]), losses[donor].share_found_in(gain)
            if max(shares) >= _SHARE_THAT_SHOWS_A_MOVE:
                yield -sum(shares), gainer, donor
