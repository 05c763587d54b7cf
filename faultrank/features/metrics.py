"""The metric tables of all releases, one after another."""

import pickle
from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np

from faultrank.workspace.survey import Survey
from faultrank_extractor.errors import InputError
from faultrank_extractor.matching.lineage import Lineages
from faultrank_extractor.project.levels import Table


def release_tables(survey: Survey, common: bool) -> Iterator[Table]:
    """With `common`, only the rows that every release has, each with an `id` to follow it by."""
    if common:
        return _common_tables(survey)
    return (_labelled(release.tag, measurement.table) for release, measurement in survey)


def _labelled(tag: str, table: Table) -> Table:
    return {"release": np.full(len(table["name"]), tag, dtype=object), **table}


def _common_tables(survey: Survey) -> Iterator[Table]:
    """Which rows those are is known only at the end, so the tables wait in a file."""
    lineages, releases = Lineages(), 0
    appearances: Counter[int] = Counter()
    try:
        with TemporaryFile() as waiting:
            for release, measurement in survey:
                numbers = lineages.follow(measurement.identities)
                appearances.update(numbers.tolist())
                pickle.dump((release.tag, numbers, measurement.table), waiting)
                releases += 1
            common = sorted(number for number, count in appearances.items() if count == releases)
            waiting.seek(0)
            for _ in range(releases):
                tag, numbers, table = pickle.load(waiting)
                kept = np.isin(numbers, common)
                ids = np.searchsorted(common, numbers[kept]) + 1
                yield _labelled(tag, {"id": ids} | {n: column[kept] for n, column in table.items()})
    except OSError as error:
        raise InputError(f"cannot use a temporary file (see TMPDIR): {error.strerror}") from error
