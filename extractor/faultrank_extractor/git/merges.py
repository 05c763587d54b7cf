"""Which merge brought each commit in."""

from collections.abc import Collection, Sequence

from faultrank_extractor.git.process import as_lines
from faultrank_extractor.git.repository import Repository

# How far to read past the oldest wanted commit for the start of its branch.
_COMMITS_BEYOND = 300


def merged_by(
    repository: Repository, tips: Sequence[str], wanted: Collection[str]
) -> dict[str, str]:
    """The innermost merge of each commit that is none itself, or "" for one on a tip's own line.

    Answers for those of `wanted` that `tips` reach, and for the rest of their branches.
    """
    parents = _read_parents(repository, tips, set(wanted))
    merges: dict[str, str] = {}
    waiting = [(tip, "") for tip in reversed(tips)]
    while waiting:
        commit, merge = waiting.pop()
        if (own := parents.pop(commit, None)) is not None:
            if len(own) < 2:
                merges[commit] = merge
            # The first parent comes off first, and so claims all that the merge did not bring.
            waiting += [(parent, commit) for parent in own[1:]]
            waiting += [(parent, merge) for parent in own[:1]]
    return merges


def _read_parents(
    repository: Repository, tips: Sequence[str], unseen: set[str]
) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    query, beyond = ("rev-list", "--parents", "--stdin"), 0
    with repository.start(*query, stdin=as_lines(tips), piped=True) as job:
        for line in job.output:
            commit, *parents[commit] = line.decode().split()
            unseen.discard(commit)
            beyond += not unseen
            if beyond > _COMMITS_BEYOND:
                break
    return parents
