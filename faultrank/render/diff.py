"""A comparison of two revisions as people read it."""

from collections.abc import Iterator

from faultrank.features.diff.comparison import Comparison, Shift, Verdict
from faultrank.features.diff.difference import Difference
from faultrank.output.terminal import LINE_WIDTH, dim, heading, safe, shorten, width
from faultrank.wording import counted
from faultrank_extractor import METRICS, REASON_COLUMNS

_TITLES = {
    Verdict.BECAME_RISKY: "became risky",
    Verdict.WORSE: "got worse",
    Verdict.IMPROVED: "improved",
    Verdict.APPEARED: "appeared",
    Verdict.GONE: "went",
    Verdict.MOVED: "only moved or renamed",
    Verdict.LEFT_OUT: "moved into what is left out",
}
_CELLS = LINE_WIDTH - 4


def difference_lines(difference: Difference, most: int) -> Iterator[str]:
    """`most` changes of each kind; all of them for 0."""
    comparison = difference.comparison
    was, now = (int(ranking.shown.sum()) for ranking in (comparison.old, comparison.new))
    sizes = f"{was:,} → {counted(now, comparison.new.level)}"
    yield heading(f"From {difference.old_label} to {difference.new_label}: {sizes}")
    groups = {title: found for v, title in _TITLES.items() if (found := comparison.of(v))}
    if not groups:
        yield f"No {comparison.new.level} got better or worse, appeared, went or moved."
        return
    yield ", ".join(f"{len(changes):,} {title}" for title, changes in groups.items())
    for title, changes in groups.items():
        shown = changes[: most or None]
        part = f"{len(shown):,} of " if len(shown) < len(changes) else ""
        yield ""
        yield heading(f"{title.capitalize()} ({part}{len(changes):,})")
        for change in shown:
            yield from _entry(comparison, change)
    yield ""
    is_cut = most and any(len(changes) > most for changes in groups.values())
    yield dim("* flagged as risky." + (" To list every change, add --top 0." if is_cut else ""))


def _entry(comparison: Comparison, change: Shift) -> Iterator[str]:
    ranking, row = comparison.place(change)
    mark = "* " if ranking.flagged[row] else "  "
    name = shorten(ranking.table["name"][row], _CELLS)
    place = shorten(f"{ranking.table['path'][row]}:{ranking.table['line'][row]}", _CELLS)
    if ranking.level == "file":
        yield mark + name
    elif width(f"{name}  {place}") <= _CELLS:
        yield f"{mark}{name}  {dim(place)}"
    else:
        yield from (mark + name, "    " + dim(place))
    for line in (_former_place(comparison, change), _figures(comparison, change)):
        if line:
            yield "    " + safe(line)


def _former_place(comparison: Comparison, change: Shift) -> str:
    if change.old_row is None or change.new_row is None:
        return ""
    name, path = (comparison.old.table[column][change.old_row] for column in ("name", "path"))
    parts = [name] if name != comparison.new.table["name"][change.new_row] else []
    if path not in (name, comparison.new.table["path"][change.new_row]):
        parts.append(f"in {path}")
    return "was " + shorten(" ".join(parts), _CELLS - 4) if parts else ""


def _figures(comparison: Comparison, change: Shift) -> str:
    ranking, row = comparison.place(change)
    if change.verdict is Verdict.MOVED:
        return ""
    if change.verdict is Verdict.LEFT_OUT:
        return change.why
    if change.old_row is None or change.new_row is None:
        columns = (REASON_COLUMNS[ranking.level][0], "sloc")
        parts = [f"rank {ranking.rank[row]:,}"]
        parts += [f"{METRICS[name].label} {ranking.table[name][row]:,}" for name in columns]
    else:
        was, now = comparison.old.rank[change.old_row], ranking.rank[row]
        parts = [change.why, f"rank {was:,} → {now:,}" if was != now else f"rank {now:,}"]
    while parts[1:] and len("; ".join(parts)) > _CELLS:
        parts.pop()
    return "; ".join(parts)
