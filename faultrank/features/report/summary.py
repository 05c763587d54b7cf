"""What a reader should see first, and the words for it that all formats share."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from faultrank.features.diff.comparison import Verdict
from faultrank.features.report.model import (
    Change,
    Changes,
    Definition,
    Entry,
    Report,
    Subject,
    Table,
    Trends,
)
from faultrank.features.trend import direction_of
from faultrank.signals.remote import link
from faultrank.wording import counted, listed
from faultrank_extractor import COMPLEX_ABOVE, METRICS, YEARS_READ

VERDICTS = {
    Verdict.BECAME_RISKY: "became risky",
    Verdict.WORSE: "got worse",
    Verdict.IMPROVED: "improved",
    Verdict.APPEARED: "new",
    Verdict.GONE: "gone",
    Verdict.MOVED: "moved",
    Verdict.LEFT_OUT: "now left out",
}
PREDICTORS = {"powerlaw": "power law", "kmeans": "k-means", "xmeans": "x-means", "size": "size"}
FACTS = {
    "chance": Definition("chance of a fix", "Within a year, going by the project's past fixes."),
    "past_fixes": Definition("past fixes", f"Fixes to its own code in {YEARS_READ} years."),
    "own_commits": Definition("own commits", "Commits to its own code in the last year."),
    "commits": Definition("commits", "Commits to its files in the last year."),
    "coverage": Definition("coverage", "The share of its executable lines that tests run."),
}
# Where a metric's exact definition takes too much for granted.
MEANINGS = {
    "cc": "The paths through its functions: 1 for each, and 1 for each decision.",
    "wmc": "The paths through its methods: 1 for each, and 1 for each decision.",
    "max_cc": "The paths through its most complex function.",
}
_ORDERS = {"default": "Default ranking", "size": "Largest first", "random": "At random"}
_PROJECT_FIGURES = {
    "hard_share": (
        "Hard to follow",
        "The share of functions' code that is in long or tangled ones.",
    ),
    "complex_functions": ("Complex functions", f"Those with a complexity over {COMPLEX_ABOVE}."),
    "max_cc": ("Worst complexity", "The number of paths through the most complex function."),
    "sloc": ("Lines of code", "Without comments and blank lines."),
}
_PLACES_NAMED = 5
WORSENED = (Verdict.BECAME_RISKY, Verdict.WORSE)
AUC = "AUC is how often one that was fixed ranked above one that was not; 0.5 is a coin's toss."
NO_PLAN = "No action stands out in the code that is being changed."
CAVEAT = "The rank is an order within this project; size alone ranks almost as well."


class Figure(NamedTuple):
    """Something to show over the releases."""

    label: str
    meaning: str
    values: Sequence[float | None]
    is_share: bool = False

    def text(self, at: int) -> str:
        value = self.values[at]
        return "-" if value is None else f"{value:.0%}" if self.is_share else f"{value:,}"


def figures(trends: Trends) -> Iterator[Figure]:
    if any(trends.fixes):
        yield Figure(
            "Fixes", "Commits that fixed the source since the release before.", trends.fixes
        )
        pairs = zip(trends.fixes, trends.commits, strict=True)
        shares = [(fixes or 0) / commits if commits else None for fixes, commits in pairs]
        yield Figure("Share of fixes", "Among all its commits to the source.", shares, True)
    for name, (label, meaning) in _PROJECT_FIGURES.items():
        if name in trends.project:
            yield Figure(label, meaning, trends.project[name], name == "hard_share")


def direction(trends: Trends) -> str:
    """Whether things are getting better or worse, in the words of `trend`."""
    shares = trends.project.get("hard_share")
    return direction_of(shares[0], shares[-1]) if shares else ""


def order_label(order: str) -> str:
    return _ORDERS.get(order) or f"By {PREDICTORS.get(order, order.upper())}"


def source_link(subject: Subject, path: str, line: int) -> str | None:
    """None for an edited file, of which the host has other lines."""
    return None if path in subject.edited else link(subject.source_url, path, line)


def edits(subject: Subject) -> str:
    return f"with uncommitted edits to {counted(len(subject.edited), 'file')}"


def fork(changes: Changes) -> str:
    if not changes.fork:
        return ""
    where = f"`{changes.fork.commit[:10]}` of {changes.fork.date}"
    return f"That is on a side branch, which forked from this one at {where}."


def left_out(report: Report) -> Iterator[str]:
    """A line for each kind of file, with where they are."""
    for kind, count in report.left_out.items():
        places = [
            f"`{place}`" + f" ({files:,})" * place.endswith("/")
            for place, files in report.left_out_places.get(kind, {}).items()
        ]
        noun = kind if kind in ("submodule", "notebook") else f"{kind} file"
        yield counted(count, noun) + f": {listed(places, _PLACES_NAMED)}" * bool(places)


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
            columns.chance[row] if columns.chance else None,
            table.own.past_fixes[row] if table.own else None,
            columns.coverage[row] if columns.coverage else None,
            columns.owners[row] if columns.owners else None,
        )
        for row in rows[: count or None]
    ]


def worse(changes: Changes) -> list[Change]:
    """Flagged rows first, new ones among them, then by growth, which counts more near the top."""
    new_and_risky = [c for c in changes.of(Verdict.APPEARED) if c.flagged and _weight(c)]
    return sorted(changes.of(*WORSENED) + new_and_risky, key=lambda c: (not c.flagged, -_weight(c)))


def moves(change: Change, most: int = 3) -> str:
    """What made it better or worse or, for a new row, its size."""
    return change.why or "; ".join(
        f"{METRICS[name].label} " + " → ".join(f"{value:,}" for value in pair if value is not None)
        for name, pair in list(change.metrics.items())[:most]
    )


def caveat(report: Report) -> str:
    chance = " A chance is of a fix within a year, going by the project's past fixes."
    return CAVEAT + chance * bool(report.tables[report.level].columns.chance)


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
