"""Simplify a function: extract what relieves it most, and is easiest to lift out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np

from faultrank.features.plan.ground import GONE, Fate, Ground, Hindsight, Lead, Proposal
from faultrank.features.plan.model import Action, Place
from faultrank.wording import joined
from faultrank_extractor import HARD_ABOVE, Piece


class _Size(NamedTuple):
    cognitive: int
    sloc: int


_TOO_MUCH = _Size(HARD_ABOVE + 1, 100)
_FEWEST_LINES = 8
_MOST_OF_FUNCTION = 0.75  # of its lines: more would only give it another name
_LEAST_RELIEF, _GOOD_RELIEF = 0.25, 0.5
_SECTION_LINES, _MOST_SECTIONS = 18, 5
# A list of plain statements is easily read, so cutting it is worth little unless it is very long.
_FEW_DECISIONS, _VERY_LONG, _A_LIST = 10, 300, 0.25
_SLACK = 0.25  # of the relief, so that another good cut counts too


@dataclass(frozen=True)
class _Cut:
    before: _Size
    pieces: list[Piece]
    metric: str  # the one that it is meant to lower

    @property
    def left(self) -> _Size:
        cognitive, sloc = self.before
        return _Size(
            cognitive - sum(piece.cognitive for piece in self.pieces),
            sloc - sum(piece.sloc - 1 for piece in self.pieces),
        )

    @property
    def relief(self) -> int:
        """By how much the worst of the functions is better than the one was."""
        sizes = [self.left, *(_Size(one.cognitive_alone, one.sloc + 2) for one in self.pieces)]
        return int(getattr(self.before, self.metric) - max(getattr(s, self.metric) for s in sizes))

    @property
    def worth(self) -> float:
        before, too_much = getattr(self.before, self.metric), getattr(_TOO_MUCH, self.metric)
        enough = min(_LEAST_RELIEF * before, max(too_much, _LEAST_RELIEF * before / 2))
        if before < too_much or self.relief < enough:
            return 0
        worth = sqrt(self.relief / too_much) * fmean(map(_ease, self.pieces))
        is_list = self.before.cognitive < _FEW_DECISIONS and self.before.sloc < _VERY_LONG
        return worth * (_A_LIST if is_list else 1)


def leads(ground: Ground) -> Iterator[Lead]:
    table = ground.functions
    burden = np.maximum(table["cognitive"] / _TOO_MUCH.cognitive, table["sloc"] / _TOO_MUCH.sloc)
    hope = ground.heat("function") * np.sqrt(burden * _GOOD_RELIEF)
    for row in ground.best(hope * (burden >= 1) * ground.is_outermost):
        yield Lead("simplify", table["path"][row], hope[row], partial(_follow, ground, row))


def _follow(ground: Ground, row: int) -> Proposal | None:
    size = _size(ground, row)
    fit = [
        p for p in ground.pieces(row) if _FEWEST_LINES <= p.sloc <= _MOST_OF_FUNCTION * size.sloc
    ]
    cut = max(_cuts(size, fit), key=lambda cut: cut.worth, default=None)
    return _proposal(ground, row, cut) if cut and cut.worth else None


def _size(ground: Ground, row: int) -> _Size:
    return _Size(int(ground.functions["cognitive"][row]), len(ground.lines_of(row)))


def _cuts(size: _Size, pieces: list[Piece]) -> Iterator[_Cut]:
    """Any one piece and, since no one is much of a very long function, several sections."""
    yield from (_Cut(size, [piece], metric) for piece in pieces for metric in _Size._fields)
    sections: list[Piece] = []
    for piece in sorted(pieces, key=lambda one: -one.sloc * _ease(one) ** 2):
        is_loose = len(piece.inputs) < 3 and not (piece.outputs or piece.returns)
        is_section = piece.is_set_apart and piece.sloc >= _SECTION_LINES and is_loose
        is_free = all(
            piece.last_line < one.first_line or one.last_line < piece.first_line for one in sections
        )
        if is_section and is_free and len(sections) < _MOST_SECTIONS:
            sections.append(piece)
            if size.sloc >= 2 * _TOO_MUCH.sloc:
                yield _Cut(size, sections.copy(), "sloc")


def _ease(piece: Piece) -> float:
    """A piece that does one thing, with few variables, is easy to name and to call."""
    ease: float = 0.84 ** max(len(piece.inputs) - 2, 0) * 0.85 ** len(piece.outputs)
    is_one_thing = piece.body_of or (piece.paragraphs == 1 and piece.is_set_apart)
    ease *= 1 if is_one_thing else 0.8 if piece.is_set_apart else 0.65
    ease *= 0.95 ** min(max(piece.blocks - 1, 0), 5)
    ease *= 0.85 if piece.cognitive_alone > 1.5 * _TOO_MUCH.cognitive else 1
    is_tail = piece.returns and not piece.body_of  # "the rest" is hard to name
    ease *= sqrt(sqrt(min(piece.sloc / _SECTION_LINES, 1)))
    return ease * (1.1 if piece.has_heading else 1) * (0.7 if is_tail else 1)


def _proposal(ground: Ground, row: int, cut: _Cut) -> Proposal:
    whole, name, first = ground.place(row), ground.short_name(row), cut.pieces[0]
    limit = getattr(cut.before, cut.metric) - cut.relief + int(_SLACK * cut.relief)
    pieces = sorted(cut.pieces)
    places = [Place(whole.name, whole.path, one.first_line, one.last_line) for one in pieces]
    if len(pieces) > 1:
        what = f"{len(pieces)} sections"
        tied = [piece for piece in pieces if piece.inputs or piece.continues]
        calls = [f"the function of {_lines(piece)} {describe_call(piece)}" for piece in tied]
        if len(tied) < len(pieces):
            calls.append(f"{'no other' if tied else 'none'} shares a local variable with the rest")
    else:
        what = _lines(first) + f", the body of its `{first.body_of}`," * first.body_of[:1].isalpha()
        calls = [f"the new function {describe_call(first)}"]
    goal = f"a cognitive complexity of at most {limit}"
    if cut.metric == "sloc":
        goal = f"at most {limit:,} lines of code"
    action = Action(
        "simplify",
        *(whole.name, whole.path, first.first_line, first.last_line),
        f"Extract {what} from {name}",
        [_effect(cut), *calls, *ground.past(row)],
        f"it, and each new function that it calls, has {goal}",
        places if len(places) > 1 else [],
    )
    worth = ground.heat("function")[row] * cut.worth
    return Proposal(action, worth, "function", [row], partial(_check, row, cut.metric, limit))


def _lines(piece: Piece) -> str:
    return f"lines {piece.first_line}-{piece.last_line}"


def _effect(cut: _Cut) -> str:
    before, left = cut.before, cut.left
    if left.cognitive == before.cognitive:
        return f"its lines of code fall from {before.sloc:,} to {left.sloc:,}"
    return (
        f"its cognitive complexity falls from {before.cognitive} to {left.cognitive}, "
        f"and its lines of code from {before.sloc:,} to {left.sloc:,}"
    )


def describe_call(piece: Piece) -> str:
    facts = [f"takes {joined(piece.inputs) or 'no local variable'}"]
    facts += [f"returns {joined(piece.outputs)}"] * bool(piece.outputs)
    facts += [f"has a complexity of {piece.cognitive_alone}"] * bool(piece.cognitive_alone)
    facts += ["return what it returns"] * piece.returns
    facts += ["its `continue` becomes `return`"] * piece.continues
    return "; ".join(facts)


def _check(old: int, metric: str, limit: int, later: Hindsight) -> Fate:
    if (row := later.row(old)) is None:
        return GONE
    figures = {one: getattr(_size(later.now, one), metric) for one in (row, *later.helpers(row))}
    what = "cognitive complexity" if metric == "cognitive" else "lines of code"
    said = f"{what} {getattr(_size(later.then, old), metric)}, now {figures[row]}"
    worst = max(figures, key=figures.__getitem__)
    if figures[row] <= limit < figures[worst]:
        said += f", but {figures[worst]} in the new {later.now.word(worst)}"
    return "done" if figures[worst] <= limit else "open", said
