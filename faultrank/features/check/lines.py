"""The two questions that need a file's text: what a comment ignores, and which lines changed."""

import re

from faultrank.features.check.trees import Trees
from faultrank_extractor.project.assembly import row_path
from faultrank_extractor.sources.snapshots import repository_of

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_DIFF = ("diff", "-U0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff")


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
