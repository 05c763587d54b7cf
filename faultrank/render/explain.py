"""An explanation as people read it."""

import textwrap
from collections.abc import Iterator, Sequence

from faultrank.features.explain import Explanation, Neighbour
from faultrank.output.terminal import LINE_WIDTH, align, heading, number, safe
from faultrank.wording import counted, day, listed
from faultrank_extractor import YEARS_READ

_MOST_LINES = 8
_MOST_NAMES = 12
_INDENT = "  "


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    yield heading(f"{explanation.name}  {explanation.path}:{explanation.line}")
    population = counted(explanation.out_of, explanation.level)
    yield f"Rank {explanation.rank:,} of {population}, {_verdict(explanation.flagged)}"
    yield from _indented(explanation.reasons)
    if explanation.engine:
        yield f"Read by {explanation.engine}"
    for section in (_methods, _coupling, _groups, _commits, _votes, _metrics):
        if lines := section(explanation):
            yield from ("", heading(lines[0]), *_indented(lines[1:]))


def _methods(explanation: Explanation) -> list[str]:
    rows = [
        (str(m.cc), str(m.sloc), _within(explanation, m.name), f"{m.path}:{m.line}")
        for m in explanation.methods[:_MOST_LINES]
    ]
    title = f"Heaviest methods ({len(rows)} of {len(explanation.methods)})"
    return [title, *align([("cc", "sloc", "method", "place"), *rows], {0, 1})] if rows else []


def _coupling(explanation: Explanation) -> list[str]:
    def names(verb: str, neighbours: list[Neighbour]) -> list[str]:
        ranked = [
            f"{neighbour.name}\N{NO-BREAK SPACE}(#{neighbour.rank})" for neighbour in neighbours
        ]
        return _wrapped(f"{verb} {len(ranked)}: {listed(ranked, _MOST_NAMES)}") if ranked else []

    lines = names("uses", explanation.uses) + names("used by", explanation.used_by)
    return ["Coupled classes, riskiest first", *lines] if lines else []


def _groups(explanation: Explanation) -> list[str]:
    groups = [[_within(explanation, name) for name in group] for group in explanation.method_groups]
    if len(groups) < 2:
        return []
    shared = [group for group in groups if len(group) > 1]
    alone = [group[0] for group in groups if len(group) == 1]
    lines = ["Unrelated method groups (no field in common)"]
    for group in shared[:_MOST_LINES]:
        lines += _wrapped(f"{len(group)} together: {listed(group, _MOST_NAMES)}")
    if len(shared) > _MOST_LINES:
        lines.append(f"and {counted(len(shared) - _MOST_LINES, 'smaller group')}")
    return lines + (_wrapped(f"{len(alone)} alone: {listed(alone, _MOST_NAMES)}") if alone else [])


def _commits(explanation: Explanation) -> list[str]:
    if explanation.activity is None:
        return []
    rows = [
        (
            c.id[:10],
            day(c.time),
            textwrap.shorten(c.subject, 74),
        )
        for c in explanation.commits[:_MOST_LINES]
    ]
    title = f"Recent commits to its files ({len(explanation.commits)} in {YEARS_READ} years)"
    return [title, *align(rows)]


def _votes(explanation: Explanation) -> list[str]:
    rows = [(v.predictor, f"{v.risk:.3f}", _verdict(v.flagged)) for v in explanation.votes]
    return ["Votes (1 is the riskiest in the project)", *align(rows)]


def _metrics(explanation: Explanation) -> list[str]:
    # CLAMI and CLAMI+ have the same thresholds, so equal columns are shown once.
    distinct: dict[tuple[float | None, ...], str] = {}
    for vote in explanation.votes:
        column = tuple(standing.thresholds.get(vote.predictor) for standing in explanation.metrics)
        if any(threshold is not None for threshold in column):
            distinct.setdefault(column, vote.predictor)
    rows = [("metric", "", "value", "percentile", "median", *distinct.values())]
    for at, standing in enumerate(explanation.metrics):
        figures = map(number, (standing.value, standing.percentile, standing.median))
        thresholds = (_threshold(column[at], standing.value) for column in distinct)
        label = standing.label.partition(" (")[0]
        rows.append((standing.metric, label, *figures, *thresholds))
    title = "Metrics, with each predictor's threshold (* passed)" if distinct else "Metrics"
    return [title, *align(rows, range(2, len(rows[0])))]


def _threshold(threshold: float | None, value: float) -> str:
    return "" if threshold is None else number(threshold) + ("*" if value > threshold else " ")


def _verdict(flagged: bool) -> str:
    return "flagged" if flagged else "not flagged"


def _within(explanation: Explanation, method: str) -> str:
    return method.removeprefix(explanation.name).lstrip(":.")


def _wrapped(text: str) -> list[str]:
    lines = textwrap.wrap(safe(text), LINE_WIDTH - len(_INDENT), subsequent_indent=_INDENT)
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]


def _indented(lines: Sequence[str]) -> list[str]:
    return [_INDENT + line for line in lines]
