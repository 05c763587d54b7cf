"""What changed between two rankings of a project."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from posixpath import basename
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.signals.difficulty import judge
from faultrank.workspace.left_out import read_aside
from faultrank.workspace.revision import Span
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import LAST_COLUMNS, REASON_COLUMNS, complete, difficulties_of


class Verdict(StrEnum):
    BECAME_RISKY = "became_risky"
    WORSE = "worse"
    IMPROVED = "improved"
    APPEARED = "appeared"
    GONE = "gone"
    MOVED = "moved"  # or renamed, and neither better nor worse
    LEFT_OUT = "left_out"  # moved into a folder that is not read


@dataclass(frozen=True)
class Shift:
    verdict: Verdict
    old_row: int | None  # in the old ranking's table
    new_row: int | None
    moved_metrics: dict[str, tuple[int, int]]  # before and after
    why: str = ""  # what made it better or worse, or where it went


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
        return columns | {"why": np.array([change.why for change in self.changes], dtype=object)}


def compare_rankings(workspace: Workspace, span: Span, new: Ranking) -> Comparison:
    """`new` ranks the span's newer end. Rows in files that were not read whole get no verdict."""
    level = new.level
    old, pairs = rank_however_few(span.old, level), span.delta.pairs(level)
    unread = {problem.path for problem in span.old.problems + span.new.problems}
    old_sure, new_sure = (~side.project.rows_in(unread.__contains__, level) for side in (old, new))
    judge = _Judge(old, new)
    weighted: list[tuple[float, Shift]] = []
    for new_row in np.flatnonzero((pairs.is_edited | pairs.is_moved) & new_sure).tolist():
        if (old_row := int(pairs.old_row[new_row])) < 0:
            if new.shown[new_row]:
                weighted.append((new.risk[new_row], Shift(Verdict.APPEARED, None, new_row, {})))
        elif old_sure[old_row] and (new.shown[new_row] or old.shown[old_row]):
            weighted += judge.changes(old_row, new_row, bool(pairs.is_moved[new_row]))
    gone = np.setdiff1d(np.flatnonzero(old.shown & old_sure), pairs.old_row).tolist()
    went = _left_out(workspace, span, old, gone)
    for old_row in gone:
        verdict = Verdict.LEFT_OUT if old_row in went else Verdict.GONE
        weighted.append(
            (old.risk[old_row], Shift(verdict, old_row, None, {}, went.get(old_row, "")))
        )
    order = list(Verdict)
    weighted.sort(key=lambda item: (order.index(item[1].verdict), -item[0]))
    return Comparison(old, new, [change for _, change in weighted])


def _left_out(workspace: Workspace, span: Span, old: Ranking, gone: list[int]) -> dict[int, str]:
    """Where those went that a newly left-out file has, under their name and at about their size."""
    before = {path for paths in span.old.omitted.values() for path in paths}
    kinds = {p: kind for kind, paths in span.new.omitted.items() for p in paths if p not in before}
    if not (gone and kinds):
        return {}
    there = read_aside(span.new, kinds, workspace.reader).table(old.level)
    rows = zip(map(basename, there["name"]), there["path"], there["sloc"].tolist(), strict=True)
    found = {name: (path, sloc) for name, path, sloc in rows}
    went = {}
    for row in gone:
        path, sloc = found.get(basename(old.table["name"][row]), ("", 0))
        if path and sloc / 2 <= old.table["sloc"][row] <= 2 * sloc:
            went[row] = f"now in {path}, which is left out ({kinds[path]})"
    return went


def _compared_columns(old: Ranking, new: Ranking) -> list[str]:
    names = [*REASON_COLUMNS[new.level], "statements", *(n for n in LAST_COLUMNS if n in new.table)]
    return complete(names, old.table, new.table)


class _Judge:
    def __init__(self, old: Ranking, new: Ranking) -> None:
        self._old, self._new = old, new
        self._difficulties = [difficulties_of(side.project, side.level) for side in (old, new)]
        self._names = _compared_columns(old, new)

    def changes(self, old_row: int, new_row: int, is_moved: bool) -> Iterator[tuple[float, Shift]]:
        """The row's change, if it is worth telling, with its weight among its like."""
        old, new, (before, after) = self._old, self._new, self._difficulties
        judged = judge(before.of(old_row), after.of(new_row), new.level != "function")
        if not (judged or is_moved):
            return
        values = ((n, int(old.table[n][old_row]), int(new.table[n][new_row])) for n in self._names)
        moved = {name: (was, now) for name, was, now in values if was != now}
        if judged is None:
            yield new.risk[new_row], Shift(Verdict.MOVED, old_row, new_row, moved)
        # A row can be pushed over the line by others, or by the commit that improves it.
        elif judged.growth > 0 and new.flagged[new_row] and not old.flagged[old_row]:
            yield (
                new.risk[new_row],
                Shift(Verdict.BECAME_RISKY, old_row, new_row, moved, judged.why),
            )
        else:
            verdict = Verdict.WORSE if judged.growth > 0 else Verdict.IMPROVED
            yield abs(judged.growth), Shift(verdict, old_row, new_row, moved, judged.why)


def _figures(ranking: Ranking, names: list[str]) -> dict[str, NDArray[Any]]:
    metrics = {name: ranking.table[name] for name in names}
    return {"rank": ranking.rank, "flagged": ranking.flagged.astype(np.int64), **metrics}


def _pick(column: NDArray[Any], rows: list[int | None]) -> NDArray[np.object_]:
    values = column.tolist()
    return np.array([None if row is None else values[row] for row in rows], dtype=object)
