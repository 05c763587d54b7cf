"""The plan's actions, each tied to the row that it is about."""

from collections.abc import Iterator

from faultrank.features.plan.model import Action
from faultrank.features.report.model import Changes, Step, Table
from faultrank.features.report.summary import entries


def subject_of(action: Action, tables: dict[str, Table]) -> tuple[str, int] | None:
    """The level and row that an action names."""
    for level in filter(tables.__contains__, ("function", "class", "file")):
        columns, structure = tables[level].columns, tables[level].structure
        files = structure.files if structure else None
        rows = [
            row
            for row, name in enumerate(columns.name)
            if name == action.name and action.path in (files[row] if files else [columns.path[row]])
        ]
        if rows:  # of overloads, the last to begin above the action's end
            above = [row for row in rows if columns.line[row] <= action.end_line]
            return level, max(above or rows, key=columns.line.__getitem__)
    return None


def first_steps(
    plan: list[Action], tables: dict[str, Table], level: str, changes: Changes | None
) -> Iterator[Step]:
    by_rank = {entry.rank: entry for entry in entries(tables[level], changes, None)}
    for action in plan:
        if (row := _row_around(action, tables, level)) is not None and row + 1 in by_rank:
            yield Step(action.kind.capitalize(), by_rank[row + 1], f"{action.advice}.")


def _row_around(action: Action, tables: dict[str, Table], level: str) -> int | None:
    table = tables[level]
    if level == "file":
        return table.columns.path.index(action.path)
    its_level, row = subject_of(action, tables) or ("", 0)
    if its_level == "function" and table.structure:
        return next((at for at, own in enumerate(table.structure.methods) if row in own), None)
    return row if its_level == level else None
