"""How many branches a change wrote into each function, as opposed to moved there.

A branch is whatever adds 1 to `cc`. Functions are first paired with their old selves. What one
gained is then set against what others lost, where the words that came with it say it is the same
code. So extracting, inlining, splitting and merging write nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from faultrank_extractor import OPERAND, ROLE_BITS, Count, Delta, Project, ints, total_by

Place = tuple[str, int]  # a path, and a unit of that file

_SHARE_THAT_SHOWS_A_MOVE = 0.6
# In a sweeping change, a word that more donors than this have says nothing of where code went.
_MOST_DONORS_PER_WORD = 50


class Growth(NamedTuple):
    written: int
    cc_before: int | None  # None for a new function
    path_before: str | None
    cc_of_origin: int  # of the function that it was mostly cut from, or 0


def function_growth(delta: Delta) -> dict[Place, Growth]:
    """The functions in which branches were written. The projects hold the changed files."""
    old, new = delta.old, delta.new
    before, after = _Bodies(old), _Bodies(new)
    old_body: list[int] = delta.pairs("function").old_row.tolist()
    functions = len(old_body)
    old_tops = {file.path: len(old.units.functions) + at for at, file in enumerate(old.files)}
    old_body += [old_tops.get(file.path, -1) for file in new.files]
    new_body = {was: body for body, was in enumerate(old_body)}

    gains = _surpluses(after, before, dict(enumerate(old_body)))
    losses = _surpluses(before, after, new_body)
    moves = sorted(_likely_moves(gains, losses))
    origins: defaultdict[int, int] = defaultdict(int)
    for _, gainer, donor in moves:
        if gains[gainer].is_cut_from(losses[donor]):
            origins[gainer] = max(origins[gainer], 1 + before.branches[donor])
    for _, gainer, donor in moves:
        moved = min(gains[gainer].branches, losses[donor].branches)
        gains[gainer].branches -= moved
        losses[donor].branches -= moved

    def growth(body: int) -> Growth:
        was = old_body[body]
        cc, path = (1 + before.branches[was], place_of(old, was)[0]) if was >= 0 else (None, None)
        return Growth(gains[body].branches, cc, path, origins[body])

    grown = [body for body in gains if body < functions and gains[body].branches]
    return {place_of(new, body): growth(body) for body in grown}


def without_merged(
    ours: Mapping[Place, Growth], theirs: Mapping[Place, Growth], both: Mapping[Place, Growth]
) -> dict[Place, Growth]:
    """What a merge itself wrote, given its growth from each parent and from their ancestor."""
    own = {}
    for place in ours.keys() & theirs.keys():
        from_parents = ours[place].written, theirs[place].written
        from_ancestor = both[place].written if place in both else 0
        if (written := min(*from_parents, sum(from_parents) - from_ancestor)) > 0:
            own[place] = ours[place]._replace(written=written)
    return own


def place_of(project: Project, function_row: int) -> Place:
    units = project.units
    file = project.files[units.file[units.function_units[function_row]]]
    return file.path, units.functions[function_row].unit


class _Bodies:
    """A project's function rows and then, for each file, the code outside its functions."""

    def __init__(self, project: Project) -> None:
        units = project.units
        body_of_unit = len(units.functions) + units.file
        body_of_unit[units.function_units] = np.arange(len(units.functions))
        count = len(units.functions) + len(project.files)
        decisions = total_by(body_of_unit, units.counts[Count.DECISIONS], count)
        self.branches: list[int] = decisions.tolist()

        is_word = units.vocabulary & OPERAND > 0
        body_of_word = units.for_each_entry(body_of_unit)[is_word]
        order = np.argsort(body_of_word, kind="stable")
        self._words = units.vocabulary[is_word][order] >> ROLE_BITS
        self._bounds = np.searchsorted(body_of_word[order], ints(range(count + 1)))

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
