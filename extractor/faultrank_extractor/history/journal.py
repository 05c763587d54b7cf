"""A repository's commits and their steps: from the cache where it has them, else from git."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import msgspec

from faultrank_extractor.git.log import CommitRecord, FileChange, Node, read_commits
from faultrank_extractor.git.repository import Repository
from faultrank_extractor.history.step import Step
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.running.pool import Pool, Task

_COMMITS_PER_TASK = 500
_FILES_PER_TASK = 600
_decode_record = msgspec.msgpack.Decoder(CommitRecord).decode
_decode_step = msgspec.msgpack.Decoder(Step).decode


class Journal:
    """`language_of` says which paths are followed, and as what. The pool must be local."""

    def __init__(
        self,
        repository: Repository,
        kept: Cache,
        pool: Pool,
        language_of: Callable[[str], str | None],
    ) -> None:
        self.repository, self.cache, self._pool = repository, kept, pool
        self.language_of = cache(language_of)
        self.stamp = repository.rewrites()

    def records(self, nodes: Mapping[str, Node]) -> list[CommitRecord]:
        """In the order given."""
        kind = f"commit {self.stamp}"
        # Where a shallow clone ends, a commit has no parents, and seems to add every file.
        keys = {c: c if node.parents else f"{c} first" for c, node in nodes.items()}
        kept = map(_decode_record, self.cache.get(kind, [*keys.values()]).values())
        found = {record.commit.id: record for record in kept}
        tasks: list[Task[None]] = []
        for merges in (True, False):
            new = [
                c
                for c, node in nodes.items()
                if c not in found and merges == (len(node.parents) > 1)
            ]
            for start in range(0, len(new), _COMMITS_PER_TASK):
                tasks.append(
                    (None, (self.repository, new[start : start + _COMMITS_PER_TASK], merges))
                )
        for _, records in self._pool.run(read_commits, tasks):
            for record in records:
                found[record.commit.id] = record
                self.cache.put(kind, keys[record.commit.id], msgspec.msgpack.encode(record))
        return [found[commit] for commit in nodes]

    def begin_steps(self, records: Sequence[CommitRecord]) -> Callable[[], list[Step]]:
        """Set the workers to it. Calling what is returned waits for a step for each record.

        A step is known by its changes alone, so a rebased commit costs nothing.
        """
        changes = [(self.followed(record.changes), record.is_merge) for record in records]
        keys = [hashlib.sha1(msgspec.msgpack.encode(one)).hexdigest() for one in changes]
        encoded = self.cache.get("step", keys)
        new = {
            key: one
            for key, one in zip(keys, changes, strict=True)
            if key not in encoded and one[0]
        }
        tasks = list(self._tasks(new))
        begin = self._pool.begin if len(tasks) > 1 else partial
        begun = [(some, begin(_digest, *arguments)) for some, arguments in tasks]

        def steps() -> list[Step]:
            found = {key: _decode_step(value) for key, value in encoded.items()}
            for some, wait in begun:
                for key, value in zip(some, wait(), strict=True):
                    found[key] = _decode_step(value)
                    if not found[key].lacking:  # it must not outlive a fetch
                        self.cache.put("step", key, value)
            return [found.get(key) or Step([], [], []) for key in keys]

        return steps

    def step_between(
        self, changes: list[FileChange], unstored: Mapping[str, bytes], is_merge: bool = False
    ) -> Step:
        """One that no commit made, such as that to the working tree."""
        (encoded,) = _digest(self.repository, [(self.followed(changes), is_merge)], unstored)
        return _decode_step(encoded)

    def followed(self, changes: Iterable[FileChange]) -> list[tuple[FileChange, str]]:
        return [
            (change, language)
            for change in changes
            if (entry := change.new or change.old) and (language := self.language_of(entry.path))
        ]

    def _tasks(
        self, commits: Mapping[str, tuple[list[tuple[FileChange, str]], bool]]
    ) -> Iterator[Task[list[str]]]:
        keys, files = [], 0
        for at, (key, (changes, _)) in enumerate(commits.items(), 1):
            keys.append(key)
            if (files := files + len(changes)) >= _FILES_PER_TASK or at == len(commits):
                yield keys, (self.repository, [commits[key] for key in keys], {})
                keys, files = [], 0


def _digest(*task: Any) -> list[bytes]:
    from faultrank_extractor.history.digest import encoded_steps  # a warm run needs no scanner

    return encoded_steps(*task)


def oldest_first(nodes: Mapping[str, Node], tips: Iterable[str], since: int) -> dict[str, Node]:
    """The commits from `since` on, and those between them, each after its parents.

    A first parent's ancestors come before all others, so a later tip only extends this order.
    """
    ordered: dict[str, Node] = {}
    seen: set[str] = set()
    waiting = [(tip, False) for tip in reversed(list(tips))]
    while waiting:
        commit, has_parents_done = waiting.pop()
        if (node := nodes.get(commit)) is None:
            continue
        if has_parents_done:
            if node.time >= since or any(parent in ordered for parent in node.parents):
                ordered[commit] = node
        elif commit not in seen:
            seen.add(commit)
            waiting.append((commit, True))
            waiting += [(parent, False) for parent in reversed(node.parents)]
    return ordered
