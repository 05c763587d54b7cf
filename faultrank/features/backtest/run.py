"""Running a back-test: rank each chosen release as it was, then look at what followed."""

import gc
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.from_commits import CommitFixes
from faultrank.features.backtest.model import FEWEST_FIXED_IN_A_RELEASE, Backtest, ReleaseTest
from faultrank.features.backtest.scores import score_orders
from faultrank.features.backtest.windows import Window, choose_windows
from faultrank.features.rank.ranking import rank_project
from faultrank.wording import counted, listed
from faultrank.workspace.analysis import analyse_snapshot, open_reader, without_database
from faultrank.workspace.settings import Settings, load_settings
from faultrank_extractor.errors import InputError
from faultrank_extractor.git.completeness import (
    REPAIR,
    explaining_missing_trees,
    refuse_partial_clone,
)
from faultrank_extractor.git.repository import UNSHALLOW
from faultrank_extractor.git.tags import find_releases
from faultrank_extractor.languages.catalogue import DEFAULT_LANGUAGES
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.snapshots import repository_of, take_snapshot

RELEASES_TESTED = 5
_PAST = "its past commits"


def run_backtest(
    path: Path | str,
    options: Mapping[str, Any],
    tags: Sequence[str] = (),
    last: int | None = None,
    pre_releases: bool = False,
) -> Backtest:
    """Back-test the releases that match `tags` or, without any, a few that share no fixes."""
    location = locate(path, in_history=True)
    repository = repository_of(location)
    if repository.is_shallow:
        raise InputError(
            f"a back-test needs the whole history, and this clone is shallow: {UNSHALLOW}"
        )
    if options.get("notes") and not options.get("fixes"):
        options = {**options, "fixes": "notes"}
    settings = load_settings(location, options)
    if set(settings.language).isdisjoint(DEFAULT_LANGUAGES):
        raise InputError("a back-test follows classes, and only C++ and Python have class rows")
    found = find_releases(repository, tags, last if tags else None, pre_releases)
    wanted = found.required()
    own = find_releases(repository).releases if tags else []
    releases = sorted({*wanted, *own}, key=lambda release: (release.version, release.tag))
    notes = without_database(settings, options) + found.notes
    with open_reader(settings) as reader:
        source = _source_type(settings)(location, settings, releases, reader, notes)
        with explaining_missing_trees(repository, _PAST):
            candidates = source.candidates()
            windows = [source.window(release) for release in (wanted if tags else candidates)]
            chosen = windows if tags else choose_windows(windows, last or RELEASES_TESTED)
            tests = _test_releases(source, chosen, options)
    notes += [reader.cache.problem] if reader.cache.problem else []
    backtest = Backtest(source.name, tests, notes)
    if not any(test.table["wmc"].any() for test in tests):
        notes.append("A back-test follows classes, and these have no methods, as in C.")
    elif settings.fixes == "commits" and not backtest.is_conclusive:
        notes.append("If fixes are recorded elsewhere, see --fixes notes, or --fix-pattern.")
    return backtest


def _source_type(settings: Settings) -> type[FixSource]:
    if settings.fixes == "commits":
        return CommitFixes
    if settings.fixes == "notes":
        from faultrank.features.backtest.from_notes import NoteFixes

        return NoteFixes
    from faultrank.features.backtest.from_list import ListedFixes

    return ListedFixes


def _test_releases(
    source: FixSource, windows: list[Window], options: Mapping[str, Any]
) -> list[ReleaseTest]:
    tests, refusals = [], []
    for window in windows:
        gc.collect()  # the last release's projects are cycles, which the command seldom collects
        if isinstance(outcome := _test_release(source, window, options), ReleaseTest):
            tests.append(outcome)
        else:
            refusals.append(f"{window.release.tag}: {outcome}")
    if source.lacking:
        refuse_partial_clone(source.repository, _PAST)
        source.notes.append(
            f"Git lacks old versions of {counted(len(source.lacking), 'file')}, so fixes may be "
            f"missed ({listed(sorted(source.lacking), 3)}): {REPAIR}."
        )
    if not tests:
        refuse_partial_clone(source.repository, _PAST)
        raise InputError(refusals[-1])
    source.notes += [f"Skipped {refusal}." for refusal in refusals]
    return tests


def _test_release(
    source: FixSource, window: Window, options: Mapping[str, Any]
) -> ReleaseTest | str:
    """The test of one release, or why it cannot be ranked."""
    release = window.release
    snapshot = take_snapshot(source.location, release.commit)
    try:
        default_order = {**options, "train": None, "predictor": "consensus", "level": "class"}
        settings = load_settings(source.location, default_order, release.commit)
        past = analyse_snapshot(snapshot, settings, source.reader, for_ranking=True)
        ranking = rank_project(past)
    except InputError as error:
        return str(error).partition("; try --level")[0]
    if settings.rules != source.settings.rules:
        source.notes.append(
            f"{release.tag} is read with the settings that it had, which are not today's: "
            "options such as --exclude apply to every release."
        )
    lacking = [problem for problem in past.problems if problem.lacks_object]
    source.lacking.update(problem.path for problem in lacking)
    remarks = [*(problem for problem in past.problems if problem not in lacking), *past.remarks]
    source.notes += [f"{release.tag}: {remark}" for remark in remarks]
    if not window.is_complete:
        source.notes.append(f"{release.tag} is recent: its fixes are known only to {window.until}.")

    counts = source.count(past, window)
    fixes = np.array([counts[row] for row in range(len(ranking.risk))], dtype=np.int64)
    can_be_scored = FEWEST_FIXED_IN_A_RELEASE <= np.count_nonzero(fixes) < len(fixes)
    scores = score_orders(ranking, fixes, settings.cutoff) if can_be_scored else {}
    table = ranking.columns(ranking.top(None)) | {"fixes": fixes[ranking.order]}
    return ReleaseTest(release.tag, release.commit, window.until, table, scores)
