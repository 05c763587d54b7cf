"""An oracle's comparisons as text."""

from collections.abc import Iterator

from benchmarks.agreement.comparison import Comparison
from benchmarks.agreement.oracle import Findings, Key


def report(findings: Findings, levels: dict[str, Comparison], listed: int) -> Iterator[str]:
    """The figures, then up to `listed` disagreements of each kind."""
    yield f"== Against {findings.oracle}"
    yield from findings.notes
    for level, comparison in levels.items():
        yield from _figures(level, comparison)
    for level, comparison in levels.items():
        for title, lines in _disagreements(comparison).items():
            if lines and listed:
                yield f"\n{level} {title} ({len(lines):,})"
                yield from lines[:listed]
    yield ""


def _figures(level: str, comparison: Comparison) -> Iterator[str]:
    yield (
        f"\n{level}: {comparison.matched:,} rows in common, precision {comparison.precision:.2%},"
        f" recall {comparison.recall:.2%}; {comparison.unseen:,} more are out of the oracle's sight"
    )
    yield f"  {'metric':<22}{'rows':>8}{'equal':>9}{'Spearman':>10}"
    for metric, pairs in comparison.pairs.items():
        equal, correlation = comparison.equal(metric), comparison.correlation(metric)
        yield f"  {metric:<22}{len(pairs):>8,}{equal:>9.2%}{correlation:>10.4f}"


def _disagreements(comparison: Comparison) -> dict[str, list[str]]:
    return {
        "missed": list(map(_place, comparison.missed)),
        "invented": list(map(_place, comparison.invented)),
    } | {
        metric: [
            f"{_place(pair.key)}: {pair.engine:g}, oracle {pair.oracle:g}"
            for pair in comparison.disagreements(metric)
        ]
        for metric in comparison.pairs
    }


def _place(key: Key) -> str:
    return f"  {key.path}:{key.line} {key.name}"
