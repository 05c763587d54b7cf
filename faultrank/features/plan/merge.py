"""Merge copies that are still being changed, above all where a fix reached only one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from math import sqrt
from os.path import dirname

from faultrank.features.plan.ground import Finding, Ground, Hindsight, Lead, Proposal, cited, plain
from faultrank.features.plan.model import Action, Place
from faultrank.features.plan.simplify import describe_call
from faultrank.signals.chronicle import Event
from faultrank.signals.copies import twins_of
from faultrank.wording import counted
from faultrank_extractor import Piece, Twin

_FEWEST_LINES = 10  # that are the same to the letter
_LEAST_SAME = 0.7
_MOST_DIFFERENCES = 4  # each would need a parameter
_TWINS_TRIED, _PIECES_TRIED = 3, 50
_MISSED_FIX = 2.5


def leads(ground: Ground) -> Iterator[Lead]:
    heat = ground.heat("function")
    rows = ground.best(heat * (ground.spans.sloc >= _FEWEST_LINES))
    for row, twins in twins_of(ground.workspace, ground.revision, rows).items():
        near = sorted(twins, key=lambda twin: not _are_neighbours(ground, [row, twin.row]))
        for twin in [twin for twin in near[:_TWINS_TRIED] if ground.is_open(twin.row)]:
            hope = heat[row] * (_MISSED_FIX if twin.is_whole and ground.fixes(row) else 1)
            follow = partial(_follow, ground, row, twin, len(twins) - 1)
            yield Lead("merge", ground.functions["path"][row], hope, follow)


def _follow(ground: Ground, row: int, twin: Twin, further: int) -> Proposal | None:
    rows = [row, twin.row]
    pair = _Pair(ground, rows, [twin.their_lines, twin.lines])
    is_near = _are_neighbours(ground, rows) and _are_kin(ground, rows)
    is_whole = twin.is_whole and not ground.is_constructor(row)
    if is_whole and pair.is_mergeable and (is_near or (pair.missed and pair.is_close)):
        return pair.proposal(further)
    if not (is_near and pair.shares_much):
        return None
    # A shared block begins and ends anywhere: take the most of it that can be lifted out of both.
    ours, theirs = (
        [
            piece
            for piece in ground.pieces(one)
            if piece.first_line <= last and first <= piece.last_line
        ]
        for one, (first, last) in zip(rows, (twin.their_lines, twin.lines), strict=True)
    )
    alike = [(one, other) for one in ours for other in theirs if _outline(one) == _outline(other)]
    for one, other in sorted(alike, key=lambda both: -both[0].sloc)[:_PIECES_TRIED]:
        pair = _Pair(ground, rows, [one[:2], other[:2]], one)
        if pair.is_mergeable and pair.edges_agree:
            return pair.proposal(further)
    return None


def _outline(piece: Piece) -> tuple[int, ...]:
    return piece.sloc, piece.returns, len(piece.outputs), piece.blocks


def _are_neighbours(ground: Ground, rows: list[int]) -> bool:
    """Copies in different folders are often apart on purpose, and have no place to share."""
    return len(set(map(dirname, ground.functions["path"][rows]))) == 1


def _are_kin(ground: Ground, rows: list[int]) -> bool:
    """Methods need a class that both can inherit the merged one from."""
    one, other = map(ground.owner, rows)
    if one is None or other is None:
        return True
    return not set(ground.lineage(one)).isdisjoint(ground.lineage(other))


class _Pair:
    """Two functions or, given the first one's `piece`, a block of each."""

    def __init__(
        self,
        ground: Ground,
        rows: list[int],
        lines: list[tuple[int, int]],
        piece: Piece | None = None,
    ) -> None:
        self._ground, self._rows, self._piece = ground, rows, piece
        self._places = [
            replace(ground.place(row), line=first, end_line=last)
            for row, (first, last) in zip(rows, lines, strict=True)
        ]
        self._ours, self._theirs = map(self._code, self._rows, self._places)
        ours, theirs = list(self._ours.values()), list(self._theirs.values())
        steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        self._shared = [line for step, a, b, _, _ in steps if step == "equal" for line in ours[a:b]]
        self._same = len(self._shared)
        numbers = list(self._ours)
        # Each as the first one's line numbers, and the second one's text.
        self._differences = [
            (numbers[a:b], theirs[c:d]) for step, a, b, c, d in steps if step != "equal"
        ]
        self.edges_agree = ours[:1] == theirs[:1] and ours[-1:] == theirs[-1:]
        other_results = sum(
            any(line.startswith("return ") for line in text) for _, text in self._differences
        )
        # Two long lists of the same arguments are one call each.
        self.shares_much = sum(2 - line.endswith(",") for line in self._shared) >= 2 * _FEWEST_LINES
        self.is_close = 2 * len(self._differences) <= _MOST_DIFFERENCES
        self.is_mergeable = (
            self.shares_much
            and self._same >= _LEAST_SAME * max(len(ours), len(theirs))
            and len(self._differences) <= _MOST_DIFFERENCES
            and other_results < 2
            and ("await " in "".join(ours)) == ("await " in "".join(theirs))
        )
        self.missed = self._missed_fix() if self.is_mergeable else None
        ease = 0.85 ** max(len(self._differences) - 1, 0) * sqrt(min(self._same, 60) / 40)
        self.worth = ground.heat("function")[rows[0]] * ease * (_MISSED_FIX if self.missed else 1)

    def _code(self, row: int, place: Place) -> dict[int, str]:
        """Without lone brackets, and lines for the preprocessor."""
        return {
            line: text
            for line, text in self._ground.code(row).items()
            if place.line <= line <= place.end_line and text.strip("{}[]();, ") and text[0] != "#"
        }

    def _missed_fix(self) -> tuple[Event, list[int]] | None:
        """The newest that wrote lines which the copy lacks, though the copy is older than it."""
        ground = self._ground
        if not (own := ground.own("function")):
            return None
        history, (row, other) = own.history, self._rows
        ours, theirs = (history.writers(ground.spans.file.item(one)) for one in self._rows)
        ages = sorted(history.times[theirs[n]] if n in theirs else 0 for n in self._theirs)
        reached = {event.commit for event in own.events(other)}
        for fix in ground.fixes(row):
            if fix.commit in reached or ages[len(ages) // 2] >= fix.time:
                continue
            written = {line for line, at in ours.items() if history.commits[at].id == fix.commit}
            for lines, instead in self._differences:
                # Unless the copy has what the fix replaced, the two differed there before.
                if written.intersection(lines) and set(instead) <= set(
                    map(plain, ground.text_before(fix, row))
                ):
                    return fix, sorted(written.intersection(lines))
        return None

    def proposal(self, further: int) -> Proposal:
        ground, place = self._ground, self._places[0]
        ours, theirs = map(ground.short_name, self._rows)
        differ = len(self._differences)
        evidence = [
            f"{self._same} lines are the same, brackets aside"
            + f"; they differ in {counted(differ, 'place')}" * bool(differ)
            + f"; `faultrank copies` lists {further} more" * bool(further)
        ]
        if self._piece:
            evidence.append(f"the new function {describe_call(self._piece)}")
        if self.missed:
            fix, lines = self.missed
            evidence.append(
                f"the fix {cited(fix)} reached only the first, at line {lines[0]}: "
                "see whether the second needs it"
            )
        if both := self._changed_together():
            evidence.append(f"{counted(both, 'commit')} had to change both")
        two = f"the two functions called {ours}" if ours == theirs else f"{ours} and {theirs}"
        action = Action(
            "merge",
            *(place.name, place.path, place.line, place.end_line),
            f"Extract the block that {two} share" if self._piece else f"Merge {two}",
            [*evidence, *ground.past(self._rows[0])],
            "at most one of the two still has most of the lines that they share",
            self._places,
        )
        return Proposal(
            action, self.worth, "function", self._rows, partial(_check, self._rows, self._shared)
        )

    def _changed_together(self) -> int:
        if not (own := self._ground.own("function")):
            return 0
        ours, theirs = ({e.commit for e in own.events(row) if e.removed} for row in self._rows)
        return len(ours & theirs)


def _check(old: list[int], shared: list[str], later: Hindsight) -> Finding:
    rows = [row for one in old if (row := later.row(one)) is not None]
    if len(rows) < 2:
        return ("done", "one of the two is left") if rows else ("gone", "neither is left")
    kept = [(Counter(shared) & Counter(later.now.code(row).values())).total() for row in rows]
    said = f"they have {kept[0]} and {kept[1]} of the {len(shared)} lines"
    return "open" if 2 * min(kept) > len(shared) else "done", said
