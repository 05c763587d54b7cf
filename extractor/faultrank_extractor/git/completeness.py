"""What to do about a revision whose objects are not all in the repository."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.process import GitError
from faultrank_extractor.git.repository import Repository

REPAIR = "run `git fsck` to see the damage, and clone afresh (or `git fetch --refetch`) to mend it"


@contextmanager
def explaining_missing_trees(repository: Repository, revision: str) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        refuse_partial_clone(repository, revision)
        raise InputError(f"cannot list the files of {revision} ({error}): {REPAIR}") from error


def unfetched_blobs(repository: Repository, commits: Sequence[str]) -> set[str]:
    """Those of the commits' files that a partial clone has not fetched."""
    if not repository.answer("config", "--get-regexp", r"\.promisor$|^extensions\.partialclone$"):
        return set()
    trees = [f"{commit}^{{tree}}" for commit in commits]
    listing = repository.run("rev-list", "--objects", "--quiet", "--missing=print", *trees, "--")
    return {line[1:] for line in listing.decode().split()}


def refuse_partial_clone(repository: Repository, revision: str) -> None:
    """For when objects are missing. Such a clone lacks exactly the files that have changed since.

    One that was filtered by size lacks only a few outliers, which can be named and passed over.
    """
    query = ("config", "--get-regexp", r"^remote\..*\.partialclonefilter$")
    key, kind, *_ = (repository.answer(*query) or "").split() or ("", "")
    if key and not kind.startswith("blob:limit"):
        raise InputError(
            f"this partial clone lacks files of {revision}: clone without --filter, "
            f"or from git 2.36 on run `git config --unset {key} && git fetch --refetch --tags`"
        )
