"""What is being checked, what it is set against, and whose work it takes in."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from faultrank_extractor import (
    Diff,
    InputError,
    Repository,
    Side,
    diff_between,
    pipeline_base,
    published_under,
    sides_taken_in,
    staged_diff,
)


@dataclass(frozen=True)
class Proposal:
    diff: Diff  # from the commit whose limits apply
    since: Callable[[str], Diff]  # the same from any other commit
    sides: Sequence[Side] = ()
    commit: str | None = None  # that it proposes, if it is committed
    edits: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.diff.removed or self.diff.added)

    @property
    def commits(self) -> list[str]:
        """All whose files may be read."""
        commits = self.diff.commit, self.commit, *(one for side in self.sides for one in side)
        return list(filter(None, commits))


def uncommitted(repository: Repository, base: str, since: Callable[[str], Diff]) -> Proposal:
    return Proposal(since(base), since, sides_taken_in(repository, base))


def staged(repository: Repository, head: str) -> Proposal:
    return uncommitted(repository, head, partial(staged_diff, repository))


def branch(repository: Repository, from_ref: str, to_ref: str) -> Proposal:
    """What `to_ref` did since it parted from `from_ref`, as a pull request shows it."""
    return _committed(repository, repository.fork_point(pipeline_base(from_ref), to_ref), to_ref)


def push(repository: Repository, from_ref: str, to_ref: str) -> Proposal:
    """What no remote has yet. `from_ref` is the branch's old tip, which a rebase leaves behind."""
    old_tip = repository.commit(from_ref)
    bases = published_under(repository, repository.commit(to_ref), old_tip)
    if not bases:
        raise InputError(f"{from_ref} and {to_ref} have no commit in common")
    base, *others = bases
    if not any(repository.merge_base(one, old_tip) == old_tip for one in bases):
        others.append(old_tip)
    sides = [Side(other, repository.merge_base(base, other)) for other in others]
    return _committed(repository, base, to_ref, sides)


def is_before_push() -> bool:
    return "PRE_COMMIT_REMOTE_NAME" in os.environ


def is_in_hook() -> bool:
    """Git names the index for the hooks of a commit."""
    return "GIT_INDEX_FILE" in os.environ or is_before_push()


def _committed(
    repository: Repository, base: str, to_ref: str, sides: Sequence[Side] = ()
) -> Proposal:
    commit = repository.commit(to_ref)
    since = partial(diff_between, repository, target=commit)
    return Proposal(since(base), since, sides, commit)
