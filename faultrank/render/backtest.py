"""A back-test as people read it."""

from collections.abc import Iterator

from faultrank.features.backtest.calibration import Band
from faultrank.features.backtest.model import FEWEST_FIXED_IN_A_RELEASE, Backtest, ReleaseTest
from faultrank.features.backtest.scores import DEFAULT, RANDOM, SIZE, Score
from faultrank.output.terminal import align_under_heading, dim, heading, safe
from faultrank.wording import counted, plural


def backtest_lines(backtest: Backtest) -> Iterator[str]:
    yield heading(
        f"Back-test of {counted(len(backtest.releases), 'release')}, "
        f"against the fixes in {backtest.source}"
    )
    yield ""
    rows_are = plural(backtest.level)
    columns = ("release", "fixes until", rows_are, "fixed", "in top 20", "by size", "at random")
    yield from _table([columns, *map(_release_row, backtest.releases)], text_columns=2)
    if len(backtest.scored) < len(backtest.releases):
        fewest = FEWEST_FIXED_IN_A_RELEASE
        yield dim(f"- not scored: it takes {fewest} fixed {rows_are}, and one that was not fixed")
    if backtest.means:
        yield ""
        measures = ("order", "hits in top 10", "hits in top 20", "AUC", "fixes in top 10%")
        rows = [_score_row(order, mean) for order, mean in backtest.means.items()]
        yield from _table([measures, *rows], text_columns=1)
    yield ""
    if backtest.bands:
        titles = ("chance of a fix", rows_are, "fixed", "said", "happened")
        yield from _table([titles, *map(_band_row, backtest.bands)], text_columns=1)
    else:
        yield dim(
            "No chance to check: it takes a release with one, and 365 days of fixes after it."
        )
    yield ""
    yield safe(backtest.verdict)


def _table(rows: list[tuple[str, ...]], text_columns: int) -> list[str]:
    return align_under_heading(rows, right=range(text_columns, len(rows[0])))


def _release_row(test: ReleaseTest) -> tuple[str, ...]:
    hits = (
        f"{round(test.scores[order].hits_in_top_20, 1):g}" if test.scores else "-"
        for order in (DEFAULT, SIZE, RANDOM)
    )
    return (test.release, test.until, f"{test.classes:,}", f"{test.fixed:,}", *hits)


def _score_row(order: str, score: Score) -> tuple[str, ...]:
    hits = (f"{score.hits_in_top_10:.1f}", f"{score.hits_in_top_20:.1f}")
    return (order, *hits, f"{score.auc:.3f}", f"{score.fixes_in_top_tenth:.0%}")


def _band_row(band: Band) -> tuple[str, ...]:
    counts = (f"{band.rows:,}", f"{band.fixed:,}")
    return (
        f"{100 * band.low:.0f}-{band.high:.0%}",
        *counts,
        f"{band.said:.0%}",
        f"{band.happened:.0%}",
    )
