"""What is being checked: the staged files or a range of commits, and what they are set against."""

from dataclasses import dataclass

from faultrank_extractor import Diff, InputError, Repository, diff_between, staged_diff


@dataclass(frozen=True)
class Proposal:
    diff: Diff  # from the commit whose limits apply
    # In a merge: from each commit that is merged in, and from where it parted from ours.
    merged: tuple[tuple[Diff, Diff | None], ...] = ()


class NothingToCompare(Exception):
    """The message says why."""


def staged_change(repository: Repository) -> Proposal:
    if repository.is_bare:
        raise InputError("a bare repository has nothing staged: use --from-ref and --to-ref")
    head = repository.find_commit("HEAD")
    if head is None:
        raise NothingToCompare("there is no commit yet to learn limits from")
    diff = staged_diff(repository, head)
    if not (diff.removed or diff.added):
        raise NothingToCompare("no change is staged; --from-ref checks a branch")
    merged = []
    for other in repository.commits_being_merged():
        ancestor = repository.merge_base(head, other)
        from_ancestor = staged_diff(repository, ancestor) if ancestor else None
        merged.append((staged_diff(repository, other), from_ancestor))
    return Proposal(diff, tuple(merged))


def range_change(repository: Repository, from_ref: str, to_ref: str) -> Proposal:
    """What `to_ref` did since it parted from `from_ref`, as a pull request shows it."""
    diff = diff_between(
        repository, repository.fork_point(from_ref, to_ref), repository.commit(to_ref)
    )
    if not (diff.removed or diff.added):
        raise NothingToCompare(f"{to_ref} changes nothing since its merge base with {from_ref}")
    return Proposal(diff)
