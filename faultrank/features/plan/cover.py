"""Test the lines that were fixed or changed lately, and that a coverage report says never ran."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from faultrank.features.plan.ground import GONE, Fate, Ground, Hindsight, Lead, Proposal, cited
from faultrank.features.plan.model import Action, Place
from faultrank.signals.coverage import Coverage
from faultrank.wording import counted
from faultrank_extractor import YEAR_SECONDS
from faultrank_predictor.arrays import Floats

_FEWEST_LINES = 3  # unless a fix wrote one
_MOST_STRETCHES = 3
_FIXED = 3  # what a line from a fix weighs
_FIRST_TEST = 0.3  # what is left of the worth where no test runs any function of the file


def leads(ground: Ground) -> Iterator[Lead]:
    if not (ground.coverage and ground.coverage.files):
        return
    executable, ran = ground.coverage.counts("function")
    heat = ground.heat("function")
    if ground.knows_past and (own := ground.own("function")):
        heat = own.total(ground.weights)  # new code counts too, though it has had one commit
    is_reached = np.bincount(ground.spans.file, ran)[ground.spans.file] > 0
    worth = heat * np.where(is_reached, 1, _FIRST_TEST)
    hope = worth * _gain(_FIXED * (executable - ran))
    for row in ground.best(hope):
        follow = partial(_follow, ground, ground.coverage, row, worth[row])
        yield Lead("test", ground.functions["path"][row], hope[row], follow)


def _gain(weight: ArrayLike) -> Floats:
    return np.asarray(np.sqrt(np.minimum(weight, 20) / 8))


def _follow(ground: Ground, coverage: Coverage, row: int, worth: float) -> Proposal | None:
    whole, own = ground.place(row), ground.own("function") if ground.knows_past else None
    writers = own.history.writers(ground.spans.file.item(row)) if own else {}

    def weight(line: int) -> int:
        if own is None:
            return 1
        if (
            line not in writers
            or own.history.time - own.history.times[writers[line]] > YEAR_SECONDS
        ):
            return 0
        return _FIXED if ground.is_narrow_fix[writers[line]] else 1

    missed = set(coverage.files[whole.path].missed.tolist())
    stretches = [
        [line for line in range(one.line, one.end_line + 1) if line in missed]
        for one in coverage.missed("function", row)
    ]
    stretches.sort(key=lambda stretch: -sum(map(weight, stretch)))
    chosen = [stretch for stretch in stretches[:_MOST_STRETCHES] if any(map(weight, stretch))]
    lines = sorted(line for stretch in chosen for line in stretch)
    if sum(map(weight, lines)) < _FEWEST_LINES:
        return None

    evidence = "no test runs " + ("them" if len(lines) > 1 else "it")
    if own:
        fixed = [writers[line] for line in lines if weight(line) == _FIXED]
        count = fixed.count(max(fixed)) if fixed else sum(map(weight, lines))
        by = (
            f"the fix {cited(own.chronicle.event(max(fixed)))}" if fixed else "the last year's work"
        )
        evidence += f", and {by} wrote {f'{count} of them' if len(lines) > 1 else 'it'}"
    places = [Place(whole.name, whole.path, stretch[0], stretch[-1]) for stretch in chosen]
    action = Action(
        "test",
        *(whole.name, whole.path, places[0].line, places[0].end_line),
        f"Test {counted(len(lines), 'line')} of {ground.short_name(row)}",
        [evidence, *ground.past(row)],
        "a coverage report shows that tests run what is left of these lines",
        sorted(places, key=lambda place: place.line) if len(places) > 1 else [],
    )
    worth *= float(_gain(sum(map(weight, lines))))
    return Proposal(action, worth, "function", [row], partial(_check, row, lines))


def _check(old: int, lines: list[int], later: Hindsight) -> Fate:
    if (row := later.row(old)) is None:
        return GONE
    now = later.now
    if not (now.coverage and (known := now.coverage.files.get(now.functions["path"][row]))):
        return "unknown", "today's coverage of its file is not known: see --coverage"
    before, after = later.then.code(old), now.code(row)
    matcher = SequenceMatcher(None, list(before.values()), list(after.values()), autojunk=False)
    was, has_become = list(before), list(after)
    left = [
        has_become[new + step]
        for start, new, size in matcher.get_matching_blocks()
        for step in range(size)
        if was[start + step] in lines
    ]
    if not left:
        return "gone", "these lines were rewritten or removed"
    ran = len(left) - np.count_nonzero(np.isin(left, known.missed))
    said = f"tests run {ran} of the {counted(len(left), 'line')} left"
    return "done" if ran == len(left) else "open", said
