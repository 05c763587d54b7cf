"""An explanation as people read it."""

import textwrap
from collections.abc import Iterator, Sequence

from faultrank.features.explain import Explanation, Neighbour
from faultrank.features.rank.reasons import describe_coverage
from faultrank.output.terminal import LINE_WIDTH, align, clip, dim, heading, number, safe, shorten
from faultrank.render.log import event_line
from faultrank.wording import counted, day, line_range, listed, percent
from faultrank_extractor import YEARS_READ

_MOST_LINES = 8
_MOST_NAMES = 12
_MOST_PARTS = 5
_MOST_FIXES_OF_A_PART = 3
_MOST_PEOPLE = 4
_MOST_RANGES = 5
_INDENT = "  "
_CELLS = LINE_WIDTH - len(_INDENT)


def explanation_lines(explanation: Explanation, details: bool = False) -> Iterator[str]:
    place = "" if explanation.level == "file" else f"  {explanation.path}:{explanation.line}"
    yield heading(explanation.name + place)
    population = counted(explanation.out_of, explanation.level)
    standing = f"Rank {explanation.rank:,} of {population}, {_verdict(explanation.flagged)}"
    chance = explanation.chance
    yield (
        standing
        if chance is None
        else f"{percent(chance).capitalize()} chance of a fix within a year. {standing}"
    )
    tests = [] if explanation.coverage is None else [describe_coverage(explanation.coverage)]
    yield from _indented([*_past(explanation), *tests, *explanation.standouts])
    if explanation.engine:
        yield f"Read by {explanation.engine}"
    sections = [_parts, _fixes, _gaps, _people, _coupling]
    for section in sections + [_methods, _groups, _commits, _votes, _metrics] * details:
        if lines := section(explanation):
            yield from ("", heading(lines[0]), *_indented(lines[1:]))
    if not details:
        yield from ("", dim("For each predictor's vote and every metric, add --details."))


def _past(explanation: Explanation) -> list[str]:
    if explanation.past_fixes is None:
        return []
    if not (history := explanation.history):
        return [f"no commit to its own code in {YEARS_READ} years"]
    commits, fixes = counted(len(history), "commit"), counted(explanation.past_fixes, "fix")
    lately = (
        f"{explanation.own_commits} in the last year"
        if explanation.own_commits
        else f"the last on {day(history[0].time)}"
    )
    return [f"{commits} to its own code in {YEARS_READ} years ({lately}), with {fixes}"]


def _parts(explanation: Explanation) -> list[str]:
    """Those that were fixed, each with its fixes; then, to fill the list, the next riskiest."""
    parts, lines = explanation.parts[:_MOST_PARTS], []
    for part in parts:
        figures = [counted(len(part.fixes), "fix")] if part.fixes else []
        figures += [counted(part.commits, "commit")] if part.commits else []
        figures += [f"cognitive complexity {part.cognitive}"] if part.cognitive else []
        name = _within(explanation, part.name)
        lines.append(shorten(f"{name}  {part.path}:{part.line}", _CELLS))
        lines.append(_INDENT + ", ".join([*figures, counted(part.sloc, "line")]))
        lines += [
            _INDENT + event_line(fix, _CELLS - 2) for fix in part.fixes[:_MOST_FIXES_OF_A_PART]
        ]
    noun = "methods" if explanation.level == "class" else "functions"
    title = f"The {noun} that carry its risk ({len(parts)} of {len(explanation.parts)})"
    return [title + ", most fixed first" * bool(explanation.past_fixes), *lines] if parts else []


def _fixes(explanation: Explanation) -> list[str]:
    """A function's fixes. Without any, what was last done to it."""
    if explanation.parts:
        return []
    fixes = [event for event in explanation.history if event.fix_reason]
    events, title = (fixes, "Its fixes") if fixes else (explanation.history, "Its commits")
    lines = [event_line(event, _CELLS) for event in events[:_MOST_LINES]]
    if len(events) > _MOST_LINES:
        lines.append(f"and {len(events) - _MOST_LINES} more: see `faultrank log`")
    return [title, *lines] if lines else []


def _gaps(explanation: Explanation) -> list[str]:
    gaps, lines = explanation.gaps, []
    for gap in gaps[:_MOST_LINES]:
        name = _within(explanation, gap.name) or gap.name or "outside functions"
        extent = f"{gap.missed:,} of {counted(gap.lines, 'line')}"
        if gap.missed == gap.lines:
            extent = "never run, " * bool(gap.name) + counted(gap.missed, "line")
        ranges = [line_range(first, last) for first, last in gap.ranges]
        lines.append(shorten(f"{name}  {extent}", _CELLS))
        lines.append(_INDENT + shorten(f"{gap.path}:{listed(ranges, _MOST_RANGES)}", _CELLS - 2))
    if rest := gaps[_MOST_LINES:]:
        missed = counted(sum(gap.missed for gap in rest), "line")
        lines.append(f"and {missed} in {len(rest):,} more: see --format json")
    return ["What no test runs", *lines] if lines else []


def _people(explanation: Explanation) -> list[str]:
    people = explanation.contributors
    rows = [
        (
            one.name,
            f"{one.share:.0%}",
            counted(one.commits, "commit"),
            f"no commit to the project since {day(one.last_commit)}" * (not one.is_active),
        )
        for one in people[:_MOST_PEOPLE]
    ]
    more = [f"and {len(people) - _MOST_PEOPLE} more"] * (len(people) > _MOST_PEOPLE)
    return ["Who knows it", *align(rows, {1}), *more] if rows else []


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
        (c.id[:10], day(c.time), clip(c.subject, 74)) for c in explanation.commits[:_MOST_LINES]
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
    lines = textwrap.wrap(safe(text), _CELLS, subsequent_indent=_INDENT)
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]


def _indented(lines: Sequence[str]) -> list[str]:
    return [_INDENT + line for line in lines]
