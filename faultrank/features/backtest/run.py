"""Running a back-test: rank each chosen release as it was, then look at what followed."""

import gc
from dataclasses import replace

import numpy as np

from faultrank.features.backtest.fix_source import FixSource
from faultrank.features.backtest.from_commits import CommitFixes
from faultrank.features.backtest.model import FEWEST_FIXED_IN_A_RELEASE, Backtest, ReleaseTest
from faultrank.features.backtest.scores import score_orders
from faultrank.features.backtest.windows import Window, choose_windows
from faultrank.features.rank.ranking import rank_project
from faultrank.wording import counted, listed
from faultrank.workspace.notices import Notice
from faultrank.workspace.settings import Settings
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import (
    REPAIR,
    UNSHALLOW,
    Cause,
    InputError,
    ReleaseChoice,
    explaining_missing_trees,
    pack,
    refuse_partial_clone,
    unpack,
)

RELEASES_TESTED = 5
_CACHE_KIND = "release test"
_PAST = "its past commits"


def backtest(workspace: Workspace, choice: ReleaseChoice) -> Backtest:
    """Back-test the releases that match the tags or, without any, a few that share no fixes."""
    repository, settings = workspace.repository, workspace.settings
    if repository.is_shallow:
        raise InputError(
            f"a back-test needs the whole history, and this clone is shallow: {UNSHALLOW}"
        )
    found = workspace.releases(choice if choice.tags else replace(choice, last=None))
    own = workspace.releases(ReleaseChoice(), required=False).releases if choice.tags else []
    releases = sorted({*found.releases, *own}, key=lambda release: (release.version, release.tag))
    notices = [*workspace.without_database(), *map(Notice, found.notes)]
    source = _source_type(settings)(workspace, releases, notices)
    with explaining_missing_trees(repository, _PAST):
        candidates = source.candidates()
        windows = list(map(source.window, found.releases if choice.tags else candidates))
        chosen = windows if choice.tags else choose_windows(windows, choice.last or RELEASES_TESTED)
        result = Backtest(source.name, _test_releases(source, chosen), notices)
    if settings.fixes == "commits" and not result.is_conclusive:
        hint = "If fixes are recorded elsewhere, see --fixes notes, or --fix-pattern."
        notices.append(Notice(hint))
    return result


def _source_type(settings: Settings) -> type[FixSource]:
    if settings.fixes == "commits":
        return CommitFixes
    if settings.fixes == "notes":
        from faultrank.features.backtest.from_notes import NoteFixes

        return NoteFixes
    from faultrank.features.backtest.from_list import ListedFixes

    return ListedFixes


def _test_releases(source: FixSource, windows: list[Window]) -> list[ReleaseTest]:
    tests: list[ReleaseTest] = []
    refusals: list[str] = []
    level = source.settings.chosen_level
    # Newest first, since that release decides between classes and functions for all.
    for window in reversed(windows):
        gc.collect()  # the last release's projects are cycles, which the command seldom collects
        if isinstance(outcome := _recall_or_test(source, window, level), ReleaseTest):
            tests.insert(0, outcome)
            level = outcome.level
        else:
            refusals.insert(0, f"{window.release.tag}: {outcome}")
    if source.lacking or not tests:
        refuse_partial_clone(source.repository, _PAST)
    if not tests:
        raise InputError(refusals[-1])
    if source.lacking:
        files, some = counted(len(source.lacking), "file"), listed(sorted(source.lacking), 3)
        text = f"Git lacks old versions of {files}, so fixes may be missed ({some}): {REPAIR}."
        source.notices.append(Notice(text))
    source.notices += [Notice(f"Skipped {refusal}.") for refusal in refusals]
    return tests


def _recall_or_test(source: FixSource, window: Window, level: str | None) -> ReleaseTest | str:
    """A test is kept, since the same one is asked for again to export it, or for a report."""
    cache, key = source.workspace.reader.cache, source.fingerprint(window, level)
    if key and (packed := cache.find(_CACHE_KIND, key)):
        test, notes = unpack(packed, tuple[ReleaseTest, list[str]])
        source.notices += map(Notice, notes)
        return test
    told = len(source.notices)
    outcome = _test_release(source, window, level)
    if key and isinstance(outcome, ReleaseTest) and source.is_repeatable and not source.lacking:
        cache.put(_CACHE_KIND, key, pack((outcome, list(map(str, source.notices[told:])))))
    return outcome


def _test_release(source: FixSource, window: Window, level: str | None) -> ReleaseTest | str:
    """The test of one release, or why it cannot be ranked."""
    release, workspace = window.release, source.workspace
    snapshot = workspace.snapshot(release.commit)
    try:
        default_order = {"train": None, "predictor": "consensus", "level": level}
        settings = workspace.settings_at(release.commit, **default_order)
        past = workspace.read(snapshot, release.tag, settings)
        ranking = rank_project(past)
    except InputError as error:
        return str(error)
    remarks = [*(problem for problem in past.problems if not problem.lacks_object), *past.remarks]
    notes = [f"{release.tag}: {remark}" for remark in remarks]
    if settings.rules != source.settings.rules:
        notes.insert(
            0,
            f"{release.tag} is read with the settings that it had, which are not today's: "
            "options such as --exclude apply to every release.",
        )
    if not window.is_complete:
        notes.append(f"{release.tag} is recent: its fixes are known only to {window.until}.")
    source.notices += map(Notice, notes)
    source.lacking.update(problem.path for problem in past.problems if problem.lacks_object)
    source.is_repeatable &= all(problem.cause is Cause.CONTENT for problem in past.problems)
    source.is_repeatable &= not (past.history and past.history.lacking_files)

    counts, rows = source.count(past, ranking.level, window), ranking.shown_in_order()
    fixes = np.array([counts[row] for row in range(len(ranking.risk))], dtype=np.int64)
    can_be_scored = FEWEST_FIXED_IN_A_RELEASE <= np.count_nonzero(fixes[rows]) < len(rows)
    scores = score_orders(ranking, fixes, settings.cutoff) if can_be_scored else {}
    columns = list(ranking.columns(rows).items())
    columns.insert([*dict(columns)].index("reasons") + 1, ("fixes", fixes[rows]))
    table = dict(columns) | {"full_year": np.full(len(rows), int(window.is_full_year))}
    return ReleaseTest(release.tag, release.commit, window.until, table, scores, ranking.level)
