"""The recent commits to each file, through its renames."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Self

import msgspec

from faultrank_extractor.git.repository import GitError, Job, Repository, split_fields
from faultrank_extractor.languages.catalogue import language_of
from faultrank_extractor.project.assembly import row_path
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.sources.snapshots import Snapshot, repository_of

DAY_SECONDS = 86400
YEAR_SECONDS = 365 * DAY_SECONDS
YEARS_READ = 3

_CACHE_KIND = "history 1"
# Each of these overrides something that git's configuration could change.
_LOG = (
    *("log", "-z", "--name-status", "--format=%H%x00%ct%x00%s", "--encoding=UTF-8"),
    *("--date-order", "--no-merges", "--root", "-l1000", "--no-relative", "--no-color"),
    *("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes"),
)
_SHORTEST_COMMIT_ID = 40


class Commit(msgspec.Struct, frozen=True, gc=False):
    id: str
    time: int  # seconds since 1970
    subject: str


class History(msgspec.Struct, frozen=True):
    time: int  # of the analysed commit, from which ages are counted
    commits: list[Commit]  # oldest first
    commits_by_path: dict[str, list[int]]  # positions in `commits`


class HistoryReader:
    """Starts git on entering, so that it works while the source is parsed."""

    def __init__(self, snapshot: Snapshot, cache: Cache, languages: Sequence[str]) -> None:
        self.note = ""  # why there is no history, or what it lacks
        self._snapshot = snapshot
        self._cache = cache
        self._languages = languages
        self._cleanup = ExitStack()
        self._history: History | None = None
        self._job: Job | None = None
        self._time = 0

    def __enter__(self) -> Self:
        repository, commit = self._snapshot.location.repository, self._snapshot.commit
        if repository is None:
            self.note = "Ranked without history: this folder is not kept in git."
        elif commit is None:
            self.note = "Ranked without history: the repository has no commits yet."
        elif repository.is_shallow:
            self.note = "Ranked without history: the clone is shallow (`git fetch --unshallow`)."
        elif cached := self._cache.get(_CACHE_KIND, [commit]):
            self._history = msgspec.msgpack.decode(cached[commit], type=History)
        else:
            self._time = commit_time(repository, commit)
            self._job = self._cleanup.enter_context(repository.start(*self._log(commit, "-M")))
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def result(self) -> History | None:
        repository, commit = self._snapshot.location.repository, self._snapshot.commit
        if not (self._job and repository and commit):
            return self._history
        try:
            history = _parse(self._job.result(), self._time)
        except GitError:
            return self._despite_missing_blobs(repository, commit)
        self._cache.put(_CACHE_KIND, commit, msgspec.msgpack.encode(history))
        return history

    def _despite_missing_blobs(self, repository: Repository, commit: str) -> History | None:
        """Finding a rename means reading blobs, and a partial clone lacks some or all of them."""
        paths = (e.path for e in self._snapshot.entries if language_of(e.path) in self._languages)
        sources = sorted({"*." + path.rpartition(".")[2] for path in paths})
        with suppress(GitError):
            return _parse(repository.run(*self._log(commit, "-M"), *sources), self._time)
        try:
            history = _parse(repository.run(*self._log(commit, "-M100%")), self._time)
        except GitError as error:
            self.note = f"Ranked without history: {error}"
            return None
        self.note = "This clone lacks old blobs, so history follows only renames without edits."
        return history

    def _log(self, commit: str, renames: str) -> tuple[str, ...]:
        oldest = max(self._time - YEARS_READ * YEAR_SECONDS, 0)
        return (*self._away_from_files, *_LOG, renames, f"--max-age={oldest}", commit, "--")

    @cached_property
    def _away_from_files(self) -> tuple[str, ...]:
        """Today's attributes must not decide what git takes for a rename in the past."""
        answer = repository_of(self._snapshot.location).run("rev-parse", "--absolute-git-dir")
        return ("-C", os.fsdecode(answer[:-1]), "--git-dir=.", "--work-tree=.")


def commit_time(repository: Repository, commit: str) -> int:
    return int(repository.run("rev-list", "-1", "--timestamp", commit, "--").split()[0])


def _parse(log: bytes, time: int) -> History:
    commits: list[Commit] = []
    by_path: dict[str, list[int]] = {}
    moved_to: dict[str, str] = {}
    for position, (commit, changes) in enumerate(reversed(list(_changes(log)))):
        commits.append(commit)
        for status, old, new in changes:
            if status == "M":
                # A branch may go on changing a file under the name that it had at the fork.
                while new in moved_to:
                    new = moved_to[new]
            elif status != "D":
                moved_to.pop(new, None)
            positions = by_path.setdefault(new, [])
            if old != new and status == "R":
                positions += by_path.pop(old, [])
                moved_to[old] = new
            positions.append(position)
    return History(time, commits, {row_path(p): sorted(set(at)) for p, at in by_path.items()})


def _changes(log: bytes) -> Iterator[tuple[Commit, list[tuple[str, str, str]]]]:
    """Each commit, with the status, old path and new path of each file that it changed."""
    fields = iter(split_fields(log))
    field = next(fields, None)
    while field is not None:
        commit = Commit(field, int(next(fields) or 0), row_path(next(fields)))
        changes = []
        while (field := next(fields, None)) is not None and len(field) < _SHORTEST_COMMIT_ID:
            status, path = field.lstrip()[0], next(fields)
            changes.append((status, path, next(fields) if status == "R" else path))
        yield commit, changes
