"""Trends as people read them: a sparkline for each figure, then the latest releases in full."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from faultrank.features.trend import PERCENTILE, TOTAL_LABELS, Followed, Trend
from faultrank.output.terminal import align, align_under_heading, dim, heading, safe
from faultrank.wording import counted
from faultrank_extractor import METRICS, Table

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 32
_LEAST_RANGE = 0.2  # of the highest value, so that 31 to 32 does not look like a cliff
_RELEASES_IN_FULL = 12


def trend_lines(followed: Followed) -> Iterator[str]:
    draw = _project_lines if followed.name is None else _row_lines
    return draw(followed.trend, followed.figures, followed.verdict)


def _project_lines(trend: Trend, figures: Table, verdict: str) -> Iterator[str]:
    yield heading(_span(figures))
    yield verdict
    typical = {
        f"p{PERCENTILE}_{name}": f"{trend.level} {METRICS[name].label}, p{PERCENTILE}"
        for name in trend.main_columns
    }
    totals = {name: label for name, label in TOTAL_LABELS.items() if name in figures}
    yield from _sparklines(figures, totals | typical)
    yield from _latest(figures, [*totals, "appeared", "gone"])
    yield dim(
        f"p{PERCENTILE}: the value that {PERCENTILE}% stay within. "
        f"For one {trend.level}, run: faultrank trend NAME"
    )


def _row_lines(trend: Trend, figures: Table, verdict: str) -> Iterator[str]:
    name, path = figures["name"][-1], figures["path"][-1]
    place = "" if trend.level == "file" else "  " + dim(f"{path}:{figures['line'][-1]}")
    yield heading(name) + place
    yield safe(_span(figures))
    yield safe(verdict)
    yield from map(safe, _events(trend, figures))
    labels = {column: METRICS[column].label for column in trend.columns if column != "rank"}
    yield from _sparklines(figures, labels)
    yield from _latest(figures, [*trend.columns, "of"])
    yield dim("The rank is by metrics alone, as with --no-history; 1 is the riskiest.")


def sparkline(values: Sequence[float]) -> str:
    """From the lowest value to the highest. A long series is sampled evenly, ends included."""
    picks = np.linspace(0, len(values) - 1, min(len(values), _MOST_BARS)).round().astype(int)
    low, high = min(values), max(values)
    steps = (len(_BARS) - 1) / (max(high - low, _LEAST_RANGE * high) or 1)
    return "".join(_BARS[round((values[at] - low) * steps)] for at in picks)


def _span(figures: Table) -> str:
    releases = figures["release"]
    ends = " to ".join(dict.fromkeys((releases[0], releases[-1])))
    return f"{counted(len(releases), 'release')}, {ends}"


def _events(trend: Trend, figures: Table) -> Iterator[str]:
    places = zip(figures["name"], figures["path"], figures["release"], strict=True)
    stays = [(place, list(stay)[-1][2]) for place, stay in groupby(places, lambda row: row[:2])]
    for (name, path), until in stays[:-1]:
        yield f"Until {until}: {name}" + ("" if name == path else f" in {path}")
    if (last := figures["release"][-1]) != trend.labels[-1]:
        yield f"Gone since {trend.labels[trend.labels.index(last) + 1]}"


def _sparklines(figures: Table, labels: Mapping[str, str]) -> Iterator[str]:
    rows = [("", figures["release"][0], "", figures["release"][-1], "change")]
    for column, label in labels.items():
        values = figures[column].tolist()
        first, last = values[0], values[-1]
        change = f"{last / first - 1:+,.0%}" if first and last != first else ""
        rows.append((label, _figure(first), sparkline(values), _figure(last), change))
    head, *body = align(rows, right={1, 3, 4})
    yield from ("", dim(head), *body)


def _latest(figures: Table, columns: list[str]) -> Iterator[str]:
    cells = [figures["release"].tolist(), *(map(_figure, figures[c].tolist()) for c in columns)]
    rows = list(zip(*cells, strict=True))
    lines = align_under_heading(
        [("release", *columns), *rows[-_RELEASES_IN_FULL:]], right=range(1, len(cells))
    )
    yield from ("", *lines, "")
    if len(rows) > _RELEASES_IN_FULL:
        yield dim(f"These are the last {_RELEASES_IN_FULL}: --format csv lists all {len(rows):,}.")


def _figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
