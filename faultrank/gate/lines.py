"""The two questions that need a file's text: what a comment ignores, and which lines changed."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from faultrank.gate.trees import Trees
from faultrank_extractor.extraction import row_path
from faultrank_extractor.facts import Count
from faultrank_extractor.project import Project
from faultrank_extractor.sources.snapshots import repository_of

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf|\s|#.*|//.*|/\*(?s:.*?)\*/)*")
_DIFF = ("diff", "-U0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff")


class Ignores:
    """Which units of the changed project have a `faultrank: ignore`, or lie in one that has."""

    def __init__(self, project: Project, trees: Trees) -> None:
        self._project, self._trees = project, trees
        self._marked_in = cache(lambda file: set(self._marked_units(file)))

    def __contains__(self, unit: int) -> bool:
        units = self._project.units
        marked = self._marked_in(int(units.file[unit]))
        while marked and units.parent[unit] != unit:
            if unit in marked:
                return True
            unit = int(units.parent[unit])
        return False

    def _marked_units(self, file: int) -> Iterator[int]:
        """A comment is about the definition just below it, or else the one that it stands in."""
        source, units = self._project.files[file], self._project.units
        if not source.facts.ignore_lines:
            return
        entry = next(entry for entry in self._trees.after if row_path(entry.path) == source.path)
        (content,) = self._trees.snapshot.read([entry])
        lines = content.splitlines() if isinstance(content, bytes) else []
        inner = np.flatnonzero(units.file == file)[1:]
        first, last = units.counts[[Count.FIRST_LINE, Count.LAST_LINE]][:, inner]
        for line in source.facts.ignore_lines:
            code, is_decorator = _next_code(lines, line, source.language)
            below = inner[first >= code if is_decorator else first == code]
            around = inner[(first <= line) & (line <= last)]
            yield from (below[:1] if len(below) else around[-1:]).tolist()


def _next_code(lines: list[bytes], line: int, language: str) -> tuple[int, bool]:
    """The first line from this one on that holds code, and whether that is a decorator."""
    text, start = b"\n".join(lines), sum(map(len, lines[: line - 1])) + line - 1
    opened = text.rfind(b"/*", 0, start)
    if language != "python" and opened > text.rfind(b"*/", 0, start):
        start = opened
    comments = _COMMENTS.match(text, start)
    end = comments.end() if comments else start
    return text.count(b"\n", 0, end) + 1, text.startswith(b"@", end)


def changed_line(trees: Trees, path: str, path_before: str | None, head: int, span: range) -> int:
    """A line of the span that the diff shows as added: its head if possible, else the first."""
    sides = trees.diff.removed, trees.diff.added
    old, new = ({row_path(entry.path): entry.blob_id for entry in side} for side in sides)
    old_blob = old.get(path) or old.get(path_before or "")
    if not old_blob:
        return head
    patch = repository_of(trees.snapshot.location).run(*_DIFF, old_blob, new[path], "--")
    hunks = [(int(start), int(count or 1)) for start, count in _HUNK.findall(patch)]
    added = [line for start, count in hunks for line in range(start, start + count)]
    if head in added or not added:
        return head
    # The diff may have lined the whole span up with other code, or the edit is to an `#if` above.
    return min(added, key=lambda line: (line not in span, abs(line - head)))
