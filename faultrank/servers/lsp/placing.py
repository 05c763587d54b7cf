"""Where a revision's definitions are in a buffer that has been edited since."""

from collections.abc import Collection
from dataclasses import replace
from difflib import SequenceMatcher

from faultrank_extractor import Count, Delta, Entry, Project, Reader


def lines_in_buffer(
    project: Project, file: int, units: Collection[int], content: bytes, reader: Reader
) -> dict[int, int]:
    """The line of each of the file's `units` that is still there, even if moved or renamed."""
    assert project.snapshot
    source, top = project.files[file], project.units.tops[file]
    entry = Entry(source.path)
    snapshot = replace(project.snapshot, entries=[entry], hashed={}, edits={entry.path: content})
    facts = reader.read(snapshot, {entry: source.language})[entry]
    old, new = Project([source]), Project([source._replace(facts=facts)])
    delta, lines = Delta(old, new), {}
    for level in ("class", "function") if new.files else ():
        was, now = old.unit_of_row(level).tolist(), new.unit_of_row(level).tolist()
        for old_row, unit in zip(delta.pairs(level).old_row.tolist(), now, strict=True):
            if old_row >= 0 and top + was[old_row] in units:
                lines[top + was[old_row]] = new.units.counts.item(Count.LINE, unit)
    if facts.problem and (lost := set(units) - lines.keys()):
        # Half-typed source hides what follows it, but those lines are as they were.
        (before,) = project.sources([source.path])
        same = SequenceMatcher(None, before.splitlines(), content.splitlines())
        for unit in lost:
            line = project.units.counts.item(Count.LINE, unit)
            for start, new_start, size in same.get_matching_blocks():
                if start < line <= start + size:
                    lines[unit] = line - start + new_start
    return lines
