"""A report for a job summary or a pull-request comment."""

from collections.abc import Iterator

from faultrank.features.diff.comparison import Verdict
from faultrank.features.report import summary
from faultrank.features.report.model import BacktestResult, Change, Entry, Report, Trends
from faultrank.render.markdown import MOST_BYTES, code, linked, prose, table
from faultrank.render.plan import facts_of, place_lines
from faultrank.wording import counted, plural

_FEWEST_OF_A_LIST = 10
_RELEASES = 12


def markdown(report: Report) -> str:
    """Lists are shortened until the whole fits."""
    most = max(len(report.riskiest), _FEWEST_OF_A_LIST)
    while len((text := "\n".join(_lines(report, most)) + "\n").encode()) > MOST_BYTES and most:
        most = most * 3 // 4
    return text


def _lines(report: Report, most: int) -> Iterator[str]:
    subject, totals = report.subject, report.totals
    yield f"## Fault risk in {code('/'.join(filter(None, (subject.name, subject.folder))))}"
    edits = f", {summary.edits(subject)}" * bool(subject.edited)
    at = (
        f"At {code(subject.release or subject.commit[:10])}, {subject.date}{edits}: "
        if subject.commit
        else ""
    )
    nouns = {"classes": "class", "functions": "function", "files": "file"}
    sizes = ", ".join(counted(int(totals[k]), noun) for k, noun in nouns.items() if k in totals)
    yield f"\n{at}{totals['sloc']:,} lines of code, {sizes}."
    if report.trends:
        yield f"\nTrend from {code(report.trends.labels[0])}. {summary.direction(report.trends)}"
    yield from _plan(report, most)

    yield f"\n### Riskiest {plural(report.level)}"
    yield f"\n{summary.flagged_share(report)}, {summary.basis(report)}. {summary.caveat(report)}"
    rows = [(f"{e.rank:,}", _name(report, e), _place(e), _why(e)) for e in report.riskiest[:most]]
    yield from table(("Rank", "Name", "Place", "Why"), rows, len(report.riskiest))
    yield from _changes(report, most)
    if report.trends:
        yield from _trends(report.trends)
    if report.backtest:
        yield from _backtest(report.backtest)
    yield from _left_out(report, most)


def _plan(report: Report, most: int) -> Iterator[str]:
    yield "\n### Do first\n"
    for number, action in enumerate(report.plan[:most], 1):
        url = summary.source_link(report.subject, action.path, action.line)
        first, *others = place_lines(action)
        yield f"{number}. {prose(action.advice)}: {linked(first, url)}"
        yield from (f"   - also {code(place)}" for place in others[:most])
        yield from (f"   - {prose(fact)}" for fact in facts_of(action))
        yield f"   - Done when {prose(action.done_when)}."
    if not report.plan:
        yield summary.NO_PLAN


def _changes(report: Report, most: int) -> Iterator[str]:
    if not (changes := report.changes):
        return
    yield f"\n### Since {prose(changes.since)}\n"
    counts = [
        f"{n:,} {words}" for v, words in summary.VERDICTS.items() if (n := len(changes.of(v)))
    ]
    yield (", ".join(counts) or f"No {report.level} got better or worse") + "."
    if changes.fork:
        yield f"\nCompared with {code(changes.commit[:10])}. {prose(summary.fork(changes))}"
    groups = {"Worse": summary.worse(changes), "Better": changes.of(Verdict.IMPROVED)}
    for title, group in groups.items():
        rows = [
            (f"{c.rank:,}", _name(report, c), prose(summary.moves(c)) + _change_of_kind(c))
            for c in group[:most]
        ]
        yield from table(("Rank", title, "What moved"), rows, len(group))


def _trends(trends: Trends) -> Iterator[str]:
    yield "\n<details><summary>Trends</summary>"
    figures = list(summary.figures(trends))
    rows = [
        (code(label), *(figure.text(at) for figure in figures))
        for at, label in enumerate(trends.labels)
    ]
    yield from table(("Release", *(one.label for one in figures)), rows[-_RELEASES:], len(rows))
    yield ""
    yield from (f"- {figure.label}: {figure.meaning}" for figure in figures)
    yield "\n</details>"


def _backtest(backtest: BacktestResult) -> Iterator[str]:
    yield f"\n### Back-test\n\n{prose(backtest.verdict)}"
    rows = [
        (
            summary.order_label(order),
            f"{s.hits_in_top_10:.1f}",
            f"{s.hits_in_top_20:.1f}",
            f"{s.auc:.2f}",
        )
        for order, s in backtest.means.items()
    ]
    yield from table(("Order", "Fixed in top 10", "Fixed in top 20", "AUC"), rows)
    if rows:
        yield f"\n{summary.AUC}"
    bands = [
        (
            f"{b.low:.0%} to {b.high:.0%}",
            f"{b.fixed:,} of {b.rows:,}",
            f"{b.said:.0%}",
            f"{b.happened:.0%}",
        )
        for b in backtest.calibration
    ]
    yield from table(("Chance of a fix", "Fixed within a year", "Said", "Happened"), bands)


def _left_out(report: Report, most: int) -> Iterator[str]:
    yield "\n### What was left out\n"
    yield from [f"- {prose(line)}" for line in summary.left_out(report)] or ["- No file."]
    for file in report.unread[:most]:
        extent = "partly" if file.is_partly_read else "not"
        yield f"- {code(file.path)} was {extent} read: {prose(file.reason)}"
    if len(report.unread) > most:
        yield f"- {counted(len(report.unread) - most, 'more file')} not read in full."
    yield from (f"- No {part}: {prose(why)}." for part, why in report.missing.items())
    yield from (f"- {prose(note)}" for note in report.notes[:most])
    if len(report.notes) > most:
        yield f"- {counted(len(report.notes) - most, 'more note')} in the HTML and JSON reports."


def _name(report: Report, row: Entry | Change) -> str:
    return linked(row.name, summary.source_link(report.subject, row.path, row.line))


def _place(entry: Entry) -> str:
    return code(f"{entry.path}:{entry.line}")


def _why(entry: Entry) -> str:
    owners = [f"owned by {', '.join(map(code, entry.owners))}"] if entry.owners else []
    change = f" (**{summary.VERDICTS[entry.change]}**)" if entry.change else ""
    return "; ".join([*entry.reasons, *owners]) + change


def _change_of_kind(change: Change) -> str:
    is_plain = change.verdict in (Verdict.WORSE, Verdict.IMPROVED)
    return "" if is_plain else f" (**{summary.VERDICTS[change.verdict]}**)"
