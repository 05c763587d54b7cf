"""Commits: how they descend from each other, what they say, and which files they changed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from faultrank_extractor.git.process import GitError, as_lines, decode_text
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.git.trees import Entry, is_regular_file

# Each of these overrides something that git's configuration could change.
_PLAIN = ("-z", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color")
_RECORD = "--format=%x01%H%x00%ct%x00%at%x00%an%x00%ae%x00%s"


class Commit(msgspec.Struct, frozen=True, gc=False, array_like=True):
    id: str
    time: int  # of committing, in seconds since 1970
    author_time: int
    author: str  # as recorded; see `Repository.mailmapped`
    email: str
    subject: str


class FileChange(NamedTuple):
    """Either side is None where there is no regular file."""

    old: Entry | None
    new: Entry | None


class CommitRecord(msgspec.Struct, frozen=True, gc=False, array_like=True):
    commit: Commit
    # For a merge, the files that differ from every parent: one change from each parent that has it.
    changes: list[FileChange]
    is_merge: bool


class Node(NamedTuple):
    time: int
    parents: list[str]


class Message(NamedTuple):
    commit: str
    author_time: str
    subject: str
    body: str


def ancestry(repository: Repository, revisions: Iterable[str], *options: str) -> dict[str, Node]:
    """All that the revisions reach. Git's own date limits would stop at one wrong date."""
    query = ("rev-list", "--timestamp", "--parents", *options, "--stdin")
    lines = map(str.split, repository.run(*query, stdin=as_lines(revisions)).decode().splitlines())
    return {line[1]: Node(int(line[0]), line[2:]) for line in lines}


def messages(repository: Repository, commits: Sequence[str]) -> Iterator[Message]:
    if commits:
        query = ("log", "--no-walk", *_PLAIN, "--format=%H%x00%at%x00%s%x00%b", "--stdin")
        fields = decode_text(repository.run(*query, stdin=as_lines(commits))).split("\0")[:-1]
        yield from map(Message._make, zip(*[iter(fields)] * 4, strict=True))


def read_commits(repository: Repository, commits: list[str], merges: bool) -> list[CommitRecord]:
    """Either all of them are merges, or none. Only those of a merge have their renames found."""
    # Away from the files, so that today's attributes do not decide what was a rename in the past.
    away = ("-C", str(repository.git_folder), "--git-dir=.", "--work-tree=.")
    query = (*away, "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", *_PLAIN, _RECORD)
    options = ("-c", "--combined-all-paths", "-M", "-l1000") if merges else ("--no-renames",)
    try:
        output = repository.run(*query, *options, *repository.pathspec, stdin=as_lines(commits))
    except GitError:  # to find a rename with edits takes blobs, which a partial clone lacks
        output = repository.run(
            *query,
            *options,
            "-M100%" * merges or "-r",
            *repository.pathspec,
            stdin=as_lines(commits),
        )
    fields = iter(decode_text(output).split("\0")[:-1])
    records = []
    for field in fields:
        if (field := field.lstrip()).startswith("\x01"):
            time, author_time, *texts = (next(fields) for _ in range(5))
            commit = Commit(field[1:], int(time or 0), int(author_time or 0), *texts)
            records.append(CommitRecord(commit, [], merges))
        elif field:
            records[-1].changes.extend(_changes(field, fields))
    return records


def _changes(head: str, fields: Iterator[str]) -> list[FileChange]:
    """`head` has a colon for each parent, then their modes and ours, their blobs and ours."""
    words = head.lstrip(":").split()
    sides = len(words) // 2
    paths = [next(fields) for _ in range(sides)] if sides > 2 else [next(fields)] * 2
    *olds, new = (
        Entry(path, blob) if is_regular_file(mode) else None
        for path, mode, blob in zip(paths, words, words[sides:], strict=False)
    )
    return [FileChange(old, new) for old in olds if old or (new and sides == 2)]
