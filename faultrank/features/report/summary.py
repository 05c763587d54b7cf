"""What a reader should see first, and the words for it that all formats share."""

from math import log2

from faultrank.features.diff.comparison import Verdict
from faultrank.features.report.model import Change, Changes, Entry, Report, Step, Table, Trends
from faultrank.features.trend import TOTAL_LABELS
from faultrank_extractor import METRICS

VERDICTS = {
    Verdict.BECAME_RISKY: "became risky",
    Verdict.WORSE: "got worse",
    Verdict.IMPROVED: "improved",
    Verdict.APPEARED: "new",
    Verdict.GONE: "gone",
    Verdict.MOVED: "moved",
    Verdict.LEFT_OUT: "now left out",
}
FIGURES = ("sloc", "classes", "functions", "avg_cc", "max_cc", "complex_functions")
ORDERS = {"default": "Default ranking", "size": "Largest first", "random": "At random"}
WORSENED = (Verdict.BECAME_RISKY, Verdict.WORSE)
CAVEAT = "Risk is an order within this project, not a probability; size alone ranks almost as well."


def figures(trends: Trends | None) -> dict[str, str]:
    """The labels of the figures to show over the releases."""
    return {name: TOTAL_LABELS[name] for name in FIGURES if trends and name in trends.project}


def entries(table: Table, changes: Changes | None, count: int | None) -> list[Entry]:
    """The riskiest rows; all of them for 0 or None."""
    verdicts = {change.rank: change.verdict for change in changes.rows} if changes else {}
    columns = table.columns
    rows = [row for row in range(len(columns.name)) if not columns.shown or columns.shown[row]]
    return [
        Entry(
            row + 1,
            columns.name[row],
            columns.path[row],
            columns.line[row],
            columns.flagged[row],
            columns.reasons[row],
            verdicts.get(row + 1),
        )
        for row in rows[: count or None]
    ]


def worse(changes: Changes) -> list[Change]:
    """Flagged rows first, new ones among them, then by growth, which counts more near the top."""
    new_and_risky = [c for c in changes.of(Verdict.APPEARED) if c.flagged and _weight(c)]
    return sorted(changes.of(*WORSENED) + new_and_risky, key=lambda c: (not c.flagged, -_weight(c)))


def first_steps(tables: dict[str, Table], level: str, changes: Changes | None) -> list[Step]:
    """Test the riskiest row, and review the other risky one that grew most."""
    table = tables[level]
    if not (by_rank := {entry.rank: entry for entry in entries(table, changes, None)}):
        return []
    riskiest = by_rank[min(by_rank)]
    why = f"It is the riskiest {level}{' here' * (riskiest.rank > 1)}."
    if table.structure and (methods := table.structure.methods[riskiest.rank - 1]):
        functions = tables["function"]
        method = functions.columns.name[methods[0]].removeprefix(riskiest.name).lstrip(":.")
        why += f" Begin with `{method}` (complexity {functions.metrics['cc'][methods[0]]:,})."
    steps = [Step("Test", riskiest, why)]
    others = (
        [c for c in worse(changes) if c.flagged and c.rank in by_rank.keys() - {riskiest.rank}]
        if changes
        else []
    )
    if changes and others:
        change = others[0]
        event = "is new" if change.verdict is Verdict.APPEARED else VERDICTS[change.verdict]
        why = f"It has rank {change.rank:,} and {event} since {changes.since}: {moves(change, 1)}."
        steps.append(Step("Review", by_rank[change.rank or 0], why))
    return steps


def moves(change: Change, most: int = 3) -> str:
    """What made it better or worse or, for a new row, its size."""
    return change.why or "; ".join(
        f"{METRICS[name].label} " + " → ".join(f"{value:,}" for value in pair if value is not None)
        for name, pair in list(change.metrics.items())[:most]
    )


def basis(report: Report) -> str:
    if report.predictor != "consensus":
        return f"ranked by {report.predictor}"
    has_history = report.tables[report.level].work is not None
    return "ranked by metrics and recent commits" if has_history else "ranked by metrics alone"


def flagged_share(report: Report) -> str:
    flagged = [entry.flagged for entry in entries(report.tables[report.level], None, None)]
    return f"{sum(flagged):,} of {len(flagged):,} flagged as risky"


def _weight(change: Change) -> float:
    complexity = change.metrics.get("wmc") or change.metrics.get("cc") or (0, 0)
    return ((complexity[1] or 0) - (complexity[0] or 0)) / log2(1 + (change.rank or 1))
