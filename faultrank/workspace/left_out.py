"""Reading files that a revision leaves out, such as its tests."""

from collections.abc import Container, Iterable
from dataclasses import replace

from faultrank.workspace.revision import Revision
from faultrank_extractor import (
    Entry,
    Kind,
    Project,
    Reader,
    Rules,
    Snapshot,
    SourceFile,
    extract,
    language_of,
    row_path,
)


def read_aside(revision: Revision, paths: Container[str], reader: Reader) -> Project:
    """As a project of their own."""
    snapshot = replace(revision.snapshot, entries=_entries(revision, paths))
    rules = Rules(revision.settings.language, default_excludes=False)
    return extract(snapshot, rules, reader).project


def read_tests(revision: Revision, languages: Container[str], reader: Reader) -> list[SourceFile]:
    entries = _entries(revision, revision.omitted.get(Kind.TEST, {}))
    return read_files(revision.snapshot, entries, languages, reader)


def read_files(
    snapshot: Snapshot, entries: Iterable[Entry], languages: Container[str], reader: Reader
) -> list[SourceFile]:
    """Those of the entries that are in the languages, and can be read."""
    wanted = {e: its for e in entries if (its := language_of(e.path)) and its in languages}
    read = reader.read(snapshot, wanted).items()
    return [SourceFile(row_path(e.path), wanted[e], facts) for e, facts in read if facts.counts]


def _entries(revision: Revision, paths: Container[str]) -> list[Entry]:
    return [entry for entry in revision.snapshot.entries if row_path(entry.path) in paths]
