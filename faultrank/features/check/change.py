"""What is being checked: the staged files or a range of commits, and what they are set against."""

import os
from dataclasses import dataclass
from pathlib import Path

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.repository import Repository, is_regular_file, split_fields
from faultrank_extractor.sources.snapshots import Entry

_RAW = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules")


@dataclass(frozen=True)
class Diff:
    """The regular files that differ from a commit. One that was edited is in both lists."""

    commit: str
    removed: list[Entry]
    added: list[Entry]


@dataclass(frozen=True)
class Change:
    diff: Diff  # from the commit whose limits apply
    # In a merge: from each commit that is merged in, and from where it parted from ours.
    merged: tuple[tuple[Diff, Diff | None], ...] = ()


class NothingToCompare(Exception):
    """The message says why."""


def staged_change(repository: Repository) -> Change:
    if repository.is_bare:
        raise InputError("a bare repository has nothing staged: use --from-ref and --to-ref")
    head = repository.find_commit("HEAD")
    if head is None:
        raise NothingToCompare("there is no commit yet to learn limits from")
    diff = _staged_diff(repository, head)
    if not (diff.removed or diff.added):
        raise NothingToCompare("no change is staged; --from-ref checks a branch")
    merged = []
    for other in _commits_being_merged(repository):
        ancestor = repository.merge_base(head, other)
        from_ancestor = _staged_diff(repository, ancestor) if ancestor else None
        merged.append((_staged_diff(repository, other), from_ancestor))
    return Change(diff, tuple(merged))


def range_change(repository: Repository, from_ref: str, to_ref: str) -> Change:
    """What `to_ref` did since it parted from `from_ref`, as a pull request shows it."""
    target = repository.commit(to_ref)
    base = repository.merge_base(repository.commit(from_ref), target)
    if base is None:
        remedy = "; this clone is shallow: run `git fetch --unshallow`" * repository.is_shallow
        raise InputError(f"{from_ref} and {to_ref} have no commit in common{remedy}")
    diff = _read_diff(base, repository.run("diff-tree", *_RAW, base, target, "--"))
    if not (diff.removed or diff.added):
        raise NothingToCompare(f"{to_ref} changes nothing since its merge base with {from_ref}")
    return Change(diff)


def _staged_diff(repository: Repository, commit: str) -> Diff:
    # `git commit -a` and `git commit PATH` stage into an index of their own, and name it for the
    # hook. It is not that of any other repository which the hook may ask about.
    index = os.environ.get("GIT_INDEX_FILE")
    is_ours = index and Path.cwd().resolve().is_relative_to(repository.root)
    variables = {"GIT_INDEX_FILE": index} if index and is_ours else {}
    command = ("diff-index", "--cached", "--ita-invisible-in-index", *_RAW, commit, "--")
    return _read_diff(commit, repository.run(*command, variables=variables))


def _read_diff(commit: str, output: bytes) -> Diff:
    diff, fields = Diff(commit, [], []), split_fields(output)
    for details, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, status = details[1:].split()
        if status == "U":
            raise InputError(f"{path} has a merge conflict: resolve and stage it first")
        if is_regular_file(old_mode):
            diff.removed.append(Entry(path, old_blob))
        if is_regular_file(new_mode):
            diff.added.append(Entry(path, new_blob))
    return diff


def _commits_being_merged(repository: Repository) -> list[str]:
    # `rev-parse MERGE_HEAD` would give only the first of an octopus merge.
    file = git_path(repository, "MERGE_HEAD")
    return file.read_text().split() if file.is_file() else []


def git_path(repository: Repository, name: str) -> Path:
    """Where git keeps one of its own files for this working tree."""
    return repository.root / os.fsdecode(repository.run("rev-parse", "--git-path", name)[:-1])
