"""Whether a class, function or file became harder or easier to follow.

It goes by single functions, since that is where a reader struggles: more small methods are no
worse, and one long method cut into three is better.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from faultrank_extractor import HARD_ABOVE, Difficulty

# A function's weight is its cognitive complexity or, if it is long and flat, its length.
_LEAST_RISE, _LEAST_FALL = 5, 3
_LEAST_SHARE = 0.2  # of what the function weighed
_WORTH_A_WORD_ABOVE = 10
_LEAST_SHARE_OF_ROW = 0.2  # by which the row's squared weights must rise
_LEAST_SHARE_KEPT = 1 / 3  # of the function's change, in the row's


class Judgement(NamedTuple):
    growth: float  # above 0 if it got worse
    why: str


def judge(
    before: list[Difficulty], after: list[Difficulty], names_function: bool = True
) -> Judgement | None:
    """A function must have clearly changed, and the row as a whole in the same direction."""
    was, now = (sum(one.weight**2 for one in side) for side in (before, after))
    if was <= now <= (1 + _LEAST_SHARE_OF_ROW) * was:
        return None
    direction = 1 if now > was else -1
    pairs = _pairs(before, after) if names_function else zip(before, after, strict=True)
    clear = [pair for pair in pairs if direction * _clear_change(*pair) > 0]
    if not clear:
        return None
    old, new = max(clear, key=lambda pair: direction * _clear_change(*pair))
    # Otherwise the function was renamed, or its code merely went to the next one.
    if abs(now - was) < _LEAST_SHARE_KEPT * abs(_weight(new) ** 2 - _weight(old) ** 2):
        return None
    return Judgement(now**0.5 - was**0.5, _describe(old, new, names_function))


def _pairs(
    before: list[Difficulty], after: list[Difficulty]
) -> Iterator[tuple[Difficulty | None, Difficulty | None]]:
    """Those that did not change drop out. Overloads are paired heaviest first."""
    sides: defaultdict[str, tuple[list[Difficulty], list[Difficulty]]] = defaultdict(
        lambda: ([], [])
    )
    for one in before:
        sides[one.name][0].append(one)
    for one in after:
        olds, news = sides[one.name]
        if one in olds:
            olds.remove(one)
        else:
            news.append(one)
    for olds, news in sides.values():
        yield from zip_longest(*(sorted(side, key=lambda b: -b.weight) for side in (olds, news)))


def _weight(function: Difficulty | None) -> float:
    return function.weight if function else 0


def _clear_change(old: Difficulty | None, new: Difficulty | None) -> float:
    was, now = _weight(old), _weight(new)
    if not (old and new):
        return now - was if max(was, now) > HARD_ABOVE else 0
    if now > was:
        is_clear = now > _WORTH_A_WORD_ABOVE and now - was >= max(_LEAST_RISE, _LEAST_SHARE * was)
    else:
        is_clear = was - now >= max(_LEAST_FALL, _LEAST_SHARE * was)
    return (now - was) * is_clear


def _describe(old: Difficulty | None, new: Difficulty | None, names_function: bool) -> str:
    sides = [one for one in (old, new) if one]
    heavier = max(sides, key=lambda one: one.weight)
    if heavier.complexity == heavier.weight:
        label = "cognitive complexity" if heavier.is_native else "complexity"
        figure = f"{label} " + " → ".join(f"{one.complexity:,}" for one in sides)
    else:
        label = "statements" if heavier.is_native else "lines of code"
        figure = " → ".join(f"{one.length:,}" for one in sides) + f" {label}"
    event = "" if old and new else " is new" if new else " is gone"
    return f"{heavier.name}{event}: {figure}" if names_function else figure
