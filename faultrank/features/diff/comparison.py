"""What changed between two rankings of a project."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.workspace.workspace import Span
from faultrank_extractor import REASON_COLUMNS, complete

# Their summed change says whether a row got worse. None of them moves with layout or comments.
_COMPLEXITIES = {
    "class": ("wmc", "max_cc"),
    "function": ("cc", "max_nesting"),
    "file": ("cc", "max_cc"),
}
# Where complexity is level, size decides, if it moved by both of these.
_LEAST_STATEMENTS = 10
_LEAST_SHARE_OF_STATEMENTS = 0.2


class Verdict(StrEnum):
    BECAME_RISKY = "became_risky"
    WORSE = "worse"
    IMPROVED = "improved"
    APPEARED = "appeared"
    GONE = "gone"
    MOVED = "moved"  # or renamed, and neither better nor worse


@dataclass(frozen=True)
class Shift:
    verdict: Verdict
    old_row: int | None  # in the old ranking's table
    new_row: int | None
    moved_metrics: dict[str, tuple[int, int]]  # before and after


@dataclass(frozen=True)
class Comparison:
    old: Ranking
    new: Ranking
    changes: list[Shift]  # by verdict, and within each the weightiest first

    def of(self, verdict: Verdict) -> list[Shift]:
        return [change for change in self.changes if change.verdict is verdict]

    def limited(self, most: int | None) -> "Comparison":
        """With at most so many changes of each verdict; all of them for 0 or None."""
        changes = [change for verdict in Verdict for change in self.of(verdict)[: most or None]]
        return Comparison(self.old, self.new, changes)

    def place(self, change: Shift) -> tuple[Ranking, int]:
        """Where the row is now or, if it is gone, where it was."""
        if change.new_row is not None:
            return self.new, change.new_row
        assert change.old_row is not None
        return self.old, change.old_row

    def columns(self) -> dict[str, NDArray[Any]]:
        """A row for each change. What a row lacks on one side is None."""
        places = [self.place(change) for change in self.changes]
        names = ["language", "path", "line", "name"]
        names += ["parameters"] if self.new.level == "function" else []
        columns = {
            "change": np.array([change.verdict.value for change in self.changes], dtype=object),
            **{
                n: np.array([r.table[n][row] for r, row in places], self.new.table[n].dtype)
                for n in names
            },
        }
        old_rows = [change.old_row for change in self.changes]
        new_rows = [change.new_row for change in self.changes]
        metrics = _compared_columns(self.old, self.new)
        old, new = _figures(self.old, metrics), _figures(self.new, metrics)
        for name in ("path", "name"):
            columns[f"old_{name}"] = _pick(self.old.table[name], old_rows)
        for name in new:
            columns[f"old_{name}"] = _pick(old[name], old_rows)
            columns[name] = _pick(new[name], new_rows)
        return columns


def compare_rankings(span: Span, new: Ranking) -> Comparison:
    """`new` ranks the span's newer end. Rows in files that were not read neither appear nor go."""
    old, pairs = rank_however_few(span.old, new.level), span.delta.pairs(new.level)
    unread = {p.path for p in span.old.problems + span.new.problems if not p.is_partly_read}
    judge = _Judge(old, new)
    weighted: list[tuple[float, Shift]] = []
    for new_row in np.flatnonzero(pairs.is_edited | pairs.is_moved).tolist():
        if (old_row := int(pairs.old_row[new_row])) >= 0:
            if new.shown[new_row] or old.shown[old_row]:
                weighted += judge.changes(old_row, new_row, bool(pairs.is_moved[new_row]))
        elif new.shown[new_row] and new.table["path"][new_row] not in unread:
            weighted.append((new.risk[new_row], Shift(Verdict.APPEARED, None, new_row, {})))
    for old_row in np.setdiff1d(np.flatnonzero(old.shown), pairs.old_row).tolist():
        if old.table["path"][old_row] not in unread:
            weighted.append((old.risk[old_row], Shift(Verdict.GONE, old_row, None, {})))
    order = list(Verdict)
    weighted.sort(key=lambda item: (order.index(item[1].verdict), -item[0]))
    return Comparison(old, new, [change for _, change in weighted])


def _compared_columns(old: Ranking, new: Ranking) -> list[str]:
    names = [*REASON_COLUMNS[new.level], *_COMPLEXITIES[new.level], "statements"]
    return complete(dict.fromkeys(names), old.table, new.table)


class _Judge:
    def __init__(self, old: Ranking, new: Ranking) -> None:
        self._old, self._new = old, new
        self._values = {
            name: (old.table[name].tolist(), new.table[name].tolist())
            for name in _compared_columns(old, new)
        }

    def changes(self, old_row: int, new_row: int, is_moved: bool) -> Iterator[tuple[float, Shift]]:
        """The row's change, if it is worth telling, with its weight among its like."""
        values = {name: (was[old_row], now[new_row]) for name, (was, now) in self._values.items()}
        moved = {name: pair for name, pair in values.items() if pair[0] != pair[1]}
        growth, risk = self._growth(values), self._new.risk[new_row]
        is_newly_flagged = self._new.flagged[new_row] and not self._old.flagged[old_row]
        # A row can be pushed over the line by others, or by the commit that improves it.
        if is_newly_flagged and growth > 0:
            yield risk, Shift(Verdict.BECAME_RISKY, old_row, new_row, moved)
        elif growth:
            verdict = Verdict.WORSE if growth > 0 else Verdict.IMPROVED
            yield abs(growth), Shift(verdict, old_row, new_row, moved)
        elif is_moved:
            yield risk, Shift(Verdict.MOVED, old_row, new_row, moved)

    def _growth(self, values: dict[str, tuple[int, int]]) -> float:
        complexities = [values[name] for name in _COMPLEXITIES[self._new.level] if name in values]
        if growth := sum(now - was for was, now in complexities):
            return growth
        was, now = values.get("statements", values["sloc"])  # lizard counts no statements
        if abs(now - was) < max(_LEAST_STATEMENTS, _LEAST_SHARE_OF_STATEMENTS * was):
            return 0
        return (now - was) / _LEAST_STATEMENTS


def _figures(ranking: Ranking, names: list[str]) -> dict[str, NDArray[Any]]:
    metrics = {name: ranking.table[name] for name in names}
    return {"rank": ranking.rank, "flagged": ranking.flagged.astype(np.int64), **metrics}


def _pick(column: NDArray[Any], rows: list[int | None]) -> NDArray[np.object_]:
    values = column.tolist()
    return np.array([None if row is None else values[row] for row in rows], dtype=object)
