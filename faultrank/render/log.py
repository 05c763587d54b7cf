"""Commits as people read them."""

from collections.abc import Iterator

from faultrank.features.log import Log
from faultrank.output.terminal import LINE_WIDTH, align, clip, dim, heading, width
from faultrank.signals.chronicle import Event
from faultrank.wording import counted, day

_LONGEST_AUTHOR = 18


def log_lines(log: Log, most: int) -> Iterator[str]:
    """`most` commits; all of them for 0."""
    yield heading(log.name or log.place) + (
        f"  {dim(log.place)}" if log.name not in (None, log.place) else ""
    )
    whose = " to its own code" if log.name else ""
    yield f"{counted(log.commits, 'commit')}{whose} {log.span}, with {counted(log.fixes, 'fix')}"
    if events := log.events[: most or None]:
        yield ""
    rows = [
        (
            e.commit[:10],
            day(e.time),
            clip(e.author, _LONGEST_AUTHOR),
            _size(e),
            "fix" * bool(e.fix_reason),
            ".",
        )
        for e in events
    ]
    for start, event in zip(
        align([row if log.name else row[:3] + row[4:] for row in rows]), events, strict=True
    ):
        indent = width(start) - 1
        yield start[:-1] + clip(event.subject, LINE_WIDTH - indent)
        if event.fix_reason:
            yield " " * indent + dim(clip(event.fix_reason, LINE_WIDTH - indent))
    if left := len(log.events) - len(events):
        yield from ("", dim(f"And {left:,} more: add --top 0. To go further back, see --since."))


def event_line(event: Event, cells: int) -> str:
    start = f"{event.commit[:10]}  {day(event.time)}  "
    return start + clip(event.subject, cells - len(start))


def _size(event: Event) -> str:
    return f"+{event.added} -{event.removed}"
