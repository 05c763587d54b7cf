"""How many commits, and how many fixes, each release brought."""

from itertools import pairwise

from faultrank.signals.fixes import fix_reasons
from faultrank.workspace.revision import Revision
from faultrank_extractor import CommitRecord, GitError, ancestry


def fixes_by_release(revision: Revision, ends: dict[str, str]) -> dict[str, tuple[int, int]]:
    """`ends` has commits by label, oldest first. Each but the first gets its two counts.

    They are of the commits that it has and the one before lacks, and that change the source shown.
    """
    if not (journal := revision.journal):
        return {}
    repository, location = journal.repository, revision.snapshot.location
    brought = {
        label: ancestry(repository, [ends[label], f"^{ends[before]}"], "--no-merges")
        for before, label in pairwise(ends)
    }

    def changes_source(record: CommitRecord) -> bool:
        entries = (change.new or change.old for change, _ in journal.followed(record.changes))
        return any(entry and location.shows(entry.path) for entry in entries)

    try:
        records = journal.records({c: node for of in brought.values() for c, node in of.items()})
        commits = [record.commit.id for record in records if changes_source(record)]
        tips = list(dict.fromkeys(reversed(ends.values())))
        fixes = fix_reasons(
            repository, tips, commits, revision.settings, journal.cache, journal.stamp
        )
    except GitError:  # a partial clone may lack old trees
        return {}
    return {
        label: (len(nodes.keys() & commits), len(nodes.keys() & fixes.keys()))
        for label, nodes in brought.items()
    }
