"""Commits: their messages, and the files that each changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from faultrank_extractor.git.process import as_lines, decode_text
from faultrank_extractor.git.repository import Repository

# Each of these overrides something that git's configuration could change.
_PLAIN = ("-z", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color")
_FILES = ("--name-status", "--root", "-l1000", "--no-relative", "--no-ext-diff", "--no-textconv")
_SHORTEST_COMMIT_ID = 40


class Commit(msgspec.Struct, frozen=True, gc=False):
    id: str
    time: int  # seconds since 1970
    subject: str


class Message(NamedTuple):
    commit: str
    author_time: str
    subject: str
    body: str


class FileChange(NamedTuple):
    status: str  # git's letter
    old_path: str
    path: str


def messages(repository: Repository, commits: Sequence[str]) -> Iterator[Message]:
    if commits:
        query = ("log", "--no-walk", *_PLAIN, "--format=%H%x00%at%x00%s%x00%b", "--stdin")
        fields = decode_text(repository.run(*query, stdin=as_lines(commits))).split("\0")[:-1]
        yield from map(Message._make, zip(*[iter(fields)] * 4, strict=True))


def file_log_query(repository: Repository, commit: str, since: int, renames: str) -> list[str]:
    """Run away from the files: today's attributes must not decide what was a rename in the past."""
    away = ("-C", str(repository.git_folder), "--git-dir=.", "--work-tree=.")
    walk = ("--date-order", "--no-merges", f"--max-age={max(since, 0)}", commit, "--")
    return [*away, "log", *_PLAIN, "--format=%H%x00%ct%x00%s", *_FILES, renames, *walk]


def read_file_log(log: bytes) -> Iterator[tuple[Commit, list[FileChange]]]:
    fields = iter(decode_text(log).split("\0")[:-1])
    field = next(fields, None)
    while field is not None:
        commit, changes = Commit(field, int(next(fields) or 0), next(fields)), []
        while (field := next(fields, None)) is not None and len(field) < _SHORTEST_COMMIT_ID:
            status, path = field.lstrip()[0], next(fields)
            changes.append(FileChange(status, path, next(fields) if status == "R" else path))
        yield commit, changes
