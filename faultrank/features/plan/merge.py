"""Merge copies that are still being changed, above all where a fix reached only one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from math import sqrt
from os.path import dirname

from faultrank.features.plan.ground import Fate, Ground, Hindsight, Lead, Proposal, cited, plain
from faultrank.features.plan.model import Action, Place
from faultrank.features.plan.simplify import describe_call
from faultrank.signals.chronicle import Event
from faultrank.signals.copies import twins_of
from faultrank.wording import counted
from faultrank_extractor import Piece, Twin

_FEWEST_LINES, _FEWEST_WITH_A_FIX = 10, 6  # that are the same
_LEAST_SAME = 0.75
_MOST_DIFFERENCES = 2  # each would need a parameter
_TWINS_TRIED, _PIECES_TRIED = 3, 50
_ENOUGH_TWINS = 200
_MISSED_FIX = 2.5
_VARIABLE = re.compile(r"(?<![\w.>])[a-z_]\w*\b(?!\s*\()")


def leads(ground: Ground) -> Iterator[Lead]:
    heat = ground.heat("function")
    rows = ground.best(heat * (ground.spans.sloc > _FEWEST_WITH_A_FIX))
    for row, twins in twins_of(ground.workspace, ground.revision, rows, _ENOUGH_TWINS).items():
        near = sorted(twins, key=lambda twin: not _have_a_home(ground, [row, twin.row]))
        for twin in [twin for twin in near[:_TWINS_TRIED] if ground.is_open(twin.row)]:
            hope = heat[row] * (_MISSED_FIX if twin.is_whole and ground.fixes(row) else 1)
            follow = partial(_follow, ground, row, twin, len(twins) - 1)
            yield Lead("merge", ground.functions["path"][row], hope, follow)


def _follow(ground: Ground, row: int, twin: Twin, further: int) -> Proposal | None:
    rows, lines = [row, twin.row], [twin.their_lines, twin.lines]
    pair, has_home = _Pair(ground, rows, lines), _have_a_home(ground, rows)
    if twin.is_whole and not ground.is_constructor(row):
        renamed = _Pair(ground, rows, lines, names_aside=True)
        for one, fewest in ((pair, _FEWEST_WITH_A_FIX), (renamed, _FEWEST_LINES)):
            if one.is_mergeable(fewest) and one.missed:
                return one.proposal(further)
        if has_home and pair.is_mergeable(_FEWEST_LINES):
            return pair.proposal(further)
    if not has_home or pair.substance < _FEWEST_LINES:
        return None
    # A shared block begins and ends anywhere: take the most of it that can be lifted out of both.
    ours, theirs = (
        [p for p in ground.pieces(one) if p.first_line <= last and first <= p.last_line]
        for one, (first, last) in zip(rows, lines, strict=True)
    )
    alike = [(one, other) for one in ours for other in theirs if _outline(one) == _outline(other)]
    for piece, other in sorted(alike, key=lambda both: -both[0].sloc)[:_PIECES_TRIED]:
        pair = _Pair(ground, rows, [piece[:2], other[:2]])
        if pair.is_mergeable(_FEWEST_LINES) and pair.edges_agree:
            return pair.proposal(further, piece)
    return None


def _outline(piece: Piece) -> tuple[int, ...]:
    return piece.sloc, piece.returns, len(piece.outputs), piece.blocks


def _have_a_home(ground: Ground, rows: list[int]) -> bool:
    """Whether the merged code has an evident place: their folder, or a class that both inherit."""
    if len(set(map(dirname, ground.functions["path"][rows]))) > 1:
        return False
    one, other = map(ground.project.owner, rows)
    if one is None or other is None:
        return True
    return not set(ground.lineage(one)).isdisjoint(ground.lineage(other))


class _Pair:
    """Some lines of each of two functions, compared without lone brackets and directives."""

    def __init__(
        self,
        ground: Ground,
        rows: list[int],
        lines: list[tuple[int, int]],
        names_aside: bool = False,
    ) -> None:
        self._ground, self._rows = ground, rows
        self._places = [
            replace(ground.place(row), line=first, end_line=last)
            for row, (first, last) in zip(rows, lines, strict=True)
        ]
        self._ours, self._theirs = map(self._code, rows, self._places)
        texts = [list(code.values()) for code in (self._ours, self._theirs)]
        names = [set(_VARIABLE.findall("\n".join(text))) for text in texts]
        self._renamed = names[0] ^ names[1] if names_aside else set()
        ours, theirs = ([self._masked(line) for line in text] for text in texts)
        self._shared: tuple[list[str], list[str]] = [], []
        self._differences = []  # each as the first one's line numbers, and the second one's text
        for step, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
            if step == "equal":
                self._shared[0].extend(texts[0][a:b])
                self._shared[1].extend(texts[1][c:d])
            else:
                self._differences.append((list(self._ours)[a:b], theirs[c:d]))
        self._same = len(self._shared[0])
        self.substance = sum(not line.endswith(",") for line in self._shared[0])  # no arguments
        self.edges_agree = ours[:1] == theirs[:1] and ours[-1:] == theirs[-1:]

    def _code(self, row: int, place: Place) -> dict[int, str]:
        return {
            line: text
            for line, text in self._ground.code(row).items()
            if place.line <= line <= place.end_line and text.strip("{}[]();, ") and text[0] != "#"
        }

    def _masked(self, line: str) -> str:
        return _VARIABLE.sub(lambda name: "_" if name[0] in self._renamed else name[0], line)

    def is_mergeable(self, fewest: int) -> bool:
        results = sum(any(x.startswith("return ") for x in text) for _, text in self._differences)
        waits = {"await " in "".join(code.values()) for code in (self._ours, self._theirs)}
        return (
            self.substance >= fewest
            and self._same >= _LEAST_SAME * max(len(self._ours), len(self._theirs))
            and len(self._differences) <= _MOST_DIFFERENCES
            and results < 2
            and len(waits) == 1
        )

    @cached_property
    def missed(self) -> tuple[Event, int] | None:
        """The newest fix that wrote a line which the copy lacks, though the copy is older."""
        ground = self._ground
        if not (own := ground.own("function")):
            return None
        history, (row, other) = own.history, self._rows
        ours, theirs = (history.writers(ground.spans.file.item(one)) for one in self._rows)
        ages = sorted(history.times[theirs[n]] if n in theirs else 0 for n in self._theirs)
        reached = {event.commit for event in own.events(other) if event.fix_reason}
        for fix in ground.fixes(row):
            if fix.commit in reached or ages[len(ages) // 2] > fix.time:
                continue
            written = {line for line, at in ours.items() if history.commits[at].id == fix.commit}
            for lines, instead in self._differences:
                # Unless the copy has what the fix replaced, the two differed there before.
                if fixed := written.intersection(lines):
                    before = {self._masked(plain(line)) for line in ground.text_before(fix, row)}
                    if before.issuperset(instead):
                        return fix, min(fixed)
        return None

    def proposal(self, further: int, piece: Piece | None = None) -> Proposal:
        ground, place, differ = self._ground, self._places[0], len(self._differences)
        at_least = "at least " * (further + 1 >= _ENOUGH_TWINS)
        evidence = [
            f"{self._same} lines are the same, {'names and ' * bool(self._renamed)}brackets aside"
            + f"; they differ in {counted(differ, 'place')}" * bool(differ)
            + f"; `faultrank copies` lists {at_least}{further} more" * bool(further)
        ]
        if piece:
            evidence.append(f"the new function {describe_call(piece)}")
        if self.missed:
            evidence.append(
                f"the fix {cited(self.missed[0])} reached only the first, "
                f"at line {self.missed[1]}: see whether the second needs it"
            )
        if both := self._changed_together():
            evidence.append(f"{counted(both, 'commit')} changed both")
        ours, theirs = map(ground.short_name, self._rows)
        two = f"the two functions called {ours}" if ours == theirs else f"{ours} and {theirs}"
        action = Action(
            "merge",
            *(place.name, place.path, place.line, place.end_line),
            f"Extract the block that {two} share" if piece else f"Merge {two}",
            [*evidence, *ground.past(self._rows[0])],
            "at most one of the two still has most of the lines that they share",
            self._places,
        )
        ease = 0.85 ** max(differ - 1, 0) * sqrt(min(self._same, 60) / 40)
        worth = ground.heat("function")[self._rows[0]] * ease * (_MISSED_FIX if self.missed else 1)
        check = partial(_check, self._rows, self._shared)
        return Proposal(action, worth, "function", self._rows, check)

    def _changed_together(self) -> int:
        if not (own := self._ground.own("function")):
            return 0
        ours, theirs = ({e.commit for e in own.events(row) if e.removed} for row in self._rows)
        return len(ours & theirs)


def _check(old: list[int], shared: tuple[list[str], list[str]], later: Hindsight) -> Fate:
    rows = [row for one in old if (row := later.row(one)) is not None]
    if len(rows) < 2:
        return ("done", "one of the two is left") if rows else ("gone", "neither is left")
    kept = [
        (Counter(lines) & Counter(later.now.code(row).values())).total()
        for row, lines in zip(rows, shared, strict=True)
    ]
    said = f"they have {kept[0]} and {kept[1]} of the {len(shared[0])} lines"
    return "open" if 2 * min(kept) > len(shared[0]) else "done", said
