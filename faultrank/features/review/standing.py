"""How a commit's functions and classes rank. A branch keeps its base for days, so it is cached."""

import hashlib

import msgspec

from faultrank.features.rank.ranking import rank_however_few, ranking_code
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Record

_KIND = "standing"


class Standing(Record):
    """By function row, but for the last."""

    ranks: list[int]
    flagged: list[bool]
    past_fixes: list[int] | None  # None without history
    class_ranks: list[int]


def standing_of(workspace: Workspace, revision: Revision) -> Standing:
    cache, key = workspace.reader.cache, _key(revision)
    if packed := cache.find(_KIND, key):
        return msgspec.msgpack.decode(packed, type=Standing)
    functions, classes = (rank_however_few(revision, level) for level in ("function", "class"))
    fixes = functions.own.fixes.tolist() if functions.own else None
    found = Standing(
        functions.rank.tolist(), functions.flagged.tolist(), fixes, classes.rank.tolist()
    )
    # A fetch, or an edit to the labels, would change these under the same key.
    if not (revision.settings.train or (revision.history and revision.history.lacking_files)):
        cache.put(_KIND, key, msgspec.msgpack.encode(found))
    return found


def _key(revision: Revision) -> str:
    parts = (
        revision.snapshot.commit,
        revision.snapshot.location.scopes,
        revision.journal and revision.journal.stamp,
        revision.settings,
        revision.problems,
        ranking_code(),
    )
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
