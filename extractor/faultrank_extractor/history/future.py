"""What later commits did to a past project: their marks, carried back to its files."""

from collections.abc import Mapping, Sequence

import numpy as np

from faultrank_extractor.git.log import CommitRecord, FileChange
from faultrank_extractor.git.process import row_path
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.history.attribution import Attribution
from faultrank_extractor.history.journal import Journal
from faultrank_extractor.history.marks import NO_MARKS
from faultrank_extractor.history.step import Marks
from faultrank_extractor.project.rows import Project


def trace_back(
    project: Project, journal: Journal, later: Sequence[CommitRecord], wanted: Mapping[str, int]
) -> tuple[Attribution, set[str]]:
    """Lay the `wanted` ones of the `later` commits, which come oldest first, to the project's rows.

    `wanted` gives each its number. Also returns the paths whose lines git lacks.
    """
    assert project.snapshot
    steps = journal.begin_steps(later)()
    marks: Marks = {}
    for record, step in zip(reversed(later), reversed(steps), strict=True):
        step.backward(marks, wanted.get(record.commit.id))

    # A release on a side branch has other versions than those from which the main line went on.
    own = {row_path(path): Entry(row_path(path), blob) for path, blob in project.snapshot.entries}
    strays = [FileChange(own[e.path], e) for e in marks if own.get(e.path, e) != e]
    if strays:
        journal.step_between(strays, {}, is_merge=True).backward(marks, None)
    of_files = [marks.get(own[file.path], NO_MARKS) for file in project.files]
    counted = np.ones(max(wanted.values(), default=0) + 1, dtype=np.bool_)
    lacking = {path for step in steps for path in step.lacking}
    return Attribution(project, of_files, counted, counted), lacking
