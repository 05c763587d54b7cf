"""Which files differ between two states."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.process import as_lines, split_fields
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.git.trees import Entry, is_regular_file

_RAW = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules")


class Diff(Struct, frozen=True):
    """The regular files that differ from a commit. One that was edited is in both lists."""

    commit: str
    removed: list[Entry] = []
    added: list[Entry] = []


def diff_between(repository: Repository, base: str, target: str) -> Diff:
    command = ("diff-tree", *_RAW, base, target, *repository.pathspec)
    return _read_raw(repository.run(*command), base)[0]


def staged_diff(repository: Repository, base: str) -> Diff:
    # `git commit -a` and `git commit PATH` stage into an index of their own, and name it for the
    # hook. It is not that of any other repository which the hook may ask about.
    index = os.environ.get("GIT_INDEX_FILE")
    is_ours = index and Path.cwd().resolve().is_relative_to(repository.root)
    variables = {"GIT_INDEX_FILE": index} if index and is_ours else {}
    command = ("diff-index", "--cached", "--ita-invisible-in-index", *_RAW, base)
    return _read_raw(repository.run(*command, *repository.pathspec, variables=variables), base)[0]


def diffs_of_commits(repository: Repository, commits: Sequence[str]) -> dict[str, Diff]:
    """What each commit did. A merge is compared with its first parent."""
    if not commits:
        return {}
    family = repository.run(
        "rev-list", "--no-walk", "--parents", "--stdin", stdin=as_lines(commits)
    )
    pairs = as_lines(" ".join(line.split()[:2]) for line in family.decode().splitlines())
    output = repository.run("diff-tree", "--stdin", *_RAW, *repository.pathspec, stdin=pairs)
    return {diff.commit: diff for diff in _read_raw(output, "")[1:]}


def _read_raw(output: bytes, base: str) -> list[Diff]:
    """The diff from `base`, and then one for each commit that the output names."""
    diffs, fields = [Diff(base)], iter(split_fields(output))
    for head in fields:
        if not head.startswith(":"):
            diffs.append(Diff(head))
            continue
        old_mode, new_mode, old_blob, new_blob, status = head[1:].split()
        path = next(fields)
        if status == "U":
            raise InputError(f"{path} has a merge conflict: resolve and stage it first")
        if is_regular_file(old_mode):
            diffs[-1].removed.append(Entry(path, old_blob))
        if is_regular_file(new_mode):
            diffs[-1].added.append(Entry(path, new_blob))
    return diffs
