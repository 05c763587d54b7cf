"""The recent commits to each file, through its renames."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Self

import msgspec

from faultrank_extractor import (
    Cache,
    Commit,
    GitError,
    Job,
    Repository,
    Snapshot,
    file_log_query,
    language_of,
    read_file_log,
)

DAY_SECONDS = 86400
YEAR_SECONDS = 365 * DAY_SECONDS
YEARS_READ = 3

_CACHE_KIND = "history 1"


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
            self._time = repository.commit_time(commit)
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

    def _log(self, commit: str, renames: str) -> list[str]:
        oldest = self._time - YEARS_READ * YEAR_SECONDS
        return file_log_query(self._snapshot.location.in_git(), commit, oldest, renames)


def _parse(log: bytes, time: int) -> History:
    commits: list[Commit] = []
    by_path: dict[str, list[int]] = {}
    moved_to: dict[str, str] = {}
    for position, (commit, changes) in enumerate(reversed(list(read_file_log(log)))):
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
    return History(time, commits, {p: sorted(set(at)) for p, at in by_path.items()})
