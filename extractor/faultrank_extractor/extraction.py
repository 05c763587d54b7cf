"""From a snapshot to a linked project, with an account of what is not in it."""

import os
from collections import Counter
from dataclasses import dataclass

from faultrank_extractor.project import Project, SourceFile
from faultrank_extractor.reader import Reader
from faultrank_extractor.sources.conventions import Kind
from faultrank_extractor.sources.selection import Rules, select
from faultrank_extractor.sources.snapshots import Snapshot


@dataclass(frozen=True)
class Problem:
    """A file that was not read, or not in full."""

    path: str
    reason: str
    is_partly_read: bool = False

    def __str__(self) -> str:
        return f"{self.path}: {'partly' if self.is_partly_read else 'not'} read: {self.reason}"


@dataclass(frozen=True)
class Extraction:
    project: Project  # it may have no files
    left_out: Counter[Kind]
    problems: list[Problem]


def extract(snapshot: Snapshot, rules: Rules, reader: Reader) -> Extraction:
    selection = select(snapshot, rules)
    left_out = selection.left_out.copy()
    problems = [Problem(row_path(path), why) for path, why in sorted(snapshot.problems.items())]
    files = []
    for entry, facts in reader.read(snapshot, selection.languages).items():
        path = row_path(entry.path)
        if (
            facts.is_generated
            and rules.default_excludes
            and entry.path not in selection.not_generated
        ):
            left_out[Kind.GENERATED] += 1
            continue
        if facts.problem:
            problems.append(Problem(path, facts.problem, is_partly_read=bool(facts.counts)))
        if facts.counts or not facts.problem:
            files.append(SourceFile(path, selection.languages[entry], facts))
    return Extraction(Project(files, snapshot.location.root.name), left_out, problems)


def row_path(path: str) -> str:
    """A path as rows give it: valid UTF-8, with any other byte spelled out."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
