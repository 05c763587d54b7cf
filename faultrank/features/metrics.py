"""`metrics`: the table of one revision, or those of all releases."""

import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np

import faultrank_extractor as extractor
from faultrank.workspace.notices import Notice, no_rows
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Flags, InputError, ReleaseChoice, Table

if TYPE_CHECKING:
    from faultrank.workspace.survey import Survey


@dataclass(frozen=True)
class Metrics:
    table: Table
    notices: list[Notice]


@dataclass(frozen=True)
class ReleaseMetrics:
    tables: Iterator[Table]  # each is measured as it is drawn, while the workspace is open
    _survey: "Survey"

    @property
    def notices(self) -> list[Notice]:
        return self._survey.notices


def metrics(workspace: Workspace) -> Metrics:
    revision = workspace.now(history=False, exact=True)
    level = workspace.settings.chosen_level or "class"
    table, shown = revision.project.table(level), revision.shown(level)
    return Metrics(
        _only(table, shown), revision.notices + ([] if shown.any() else [no_rows(level)])
    )


def release_metrics(workspace: Workspace, choice: ReleaseChoice, common: bool) -> ReleaseMetrics:
    """With `common`, only the rows that every release has, each with an `id` to follow it by."""
    if workspace.revision is not None:
        raise InputError("--rev reads one revision: leave it out to read releases")
    survey = workspace.survey(
        workspace.releases(choice), workspace.settings.chosen_level or "class"
    )
    every = (_labelled(release.tag, _only(m.table, m.shown)) for release, m in survey)
    return ReleaseMetrics(_common_tables(survey) if common else every, survey)


def _only(table: Table, rows: Flags) -> Table:
    return table if rows.all() else {name: column[rows] for name, column in table.items()}


def _labelled(tag: str, table: Table) -> Table:
    return {"release": np.full(len(table["name"]), tag, dtype=object), **table}


def _common_tables(survey: "Survey") -> Iterator[Table]:
    """Which rows those are is known only at the end, so the tables wait in a file."""
    lineages, releases = extractor.Lineages(), 0
    appearances: Counter[int] = Counter()
    try:
        with TemporaryFile() as waiting:
            for release, measurement in survey:
                numbers = lineages.follow(measurement.identities)[measurement.shown]
                appearances.update(numbers.tolist())
                pickle.dump(
                    (release.tag, numbers, _only(measurement.table, measurement.shown)), waiting
                )
                releases += 1
            common = sorted(number for number, count in appearances.items() if count == releases)
            waiting.seek(0)
            for _ in range(releases):
                tag, numbers, table = pickle.load(waiting)
                kept = np.isin(numbers, common)
                ids = np.searchsorted(common, numbers[kept]) + 1
                yield _labelled(tag, {"id": ids} | _only(table, kept))
    except OSError as error:
        raise InputError(f"cannot use a temporary file (see TMPDIR): {error.strerror}") from error
