"""Clues from history: the files that were committed together with the changed ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import sqrt
from posixpath import basename, splitext

from faultrank.signals.companions.clues import Clue, Force, Sign, file_name
from faultrank_extractor import CommitRecord

MOST_FILES = 30  # a change with more is a sweep, and says nothing of what belongs together
_MOST_TIMES = 60
_DOUBT = 2  # as if a file had also changed twice alone
_A_HABIT = 0.8  # such as 8 of 8 times, or 47 of 56
_HALF_LIFE = 400  # in commits


class Together:
    """`records` are newest first. Their files go by today's names."""

    def __init__(self, records: Sequence[CommitRecord]) -> None:
        self.commits: list[set[str]] = []
        self._ages: defaultdict[str, list[int]] = defaultdict(list)
        self._adding: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        renamed: dict[str, str] = {}
        for record in records:
            added = [new for old, new in record.changes if new and not old]
            gone = [old for old, new in record.changes if old and not new]
            targets = {key: path for path, blob in added for key in (basename(path), blob)}
            for path, blob in gone:
                if target := targets.get(blob) or targets.get(basename(path)):
                    renamed[path] = renamed.get(target, target)
            if len(record.changes) <= MOST_FILES:
                files = {renamed.get(new.path, new.path) for _, new in record.changes if new}
                for path in files:
                    self._ages[path].append(len(self.commits))
                for kind in {_kind(entry.path) for entry in added + gone}:
                    self._adding[kind].append(len(self.commits))
                self.commits.append(files)

    def clues(self, changed: Collection[str], come_or_gone: Collection[str]) -> Iterator[Clue]:
        overlaps: Counter[int] = Counter()
        for path in changed:
            overlaps.update(ages := self._ages[path][:_MOST_TIMES])
            for other, count, share in self._shares(ages):
                times = f"{count} of the last {len(ages)} times" if len(ages) > 1 else "last time"
                name = path if basename(path) == basename(other) else file_name(path)
                text = f"changed with {name} {times}"
                yield Clue(
                    Sign.TOGETHER,
                    other,
                    share,
                    text,
                    Force.ENOUGH if share >= _A_HABIT else _force(count),
                )
        for folder, extension in sorted({_kind(path) for path in come_or_gone}):
            ages = self._adding[folder, extension][: _MOST_TIMES // 2]
            when = f"that a {folder}*{extension} file was added or deleted"
            for other, count, share in self._shares(ages):
                text = f"changed {count} of the last {len(ages)} times {when}"
                yield Clue(Sign.WITH_NEW_FILES, other, share, text * (count > 1), _force(count))
        yield from self._in_like_commits(overlaps, len(changed))

    def seldom_alone(self, path: str) -> Clue:
        ages = self._ages[path][:_MOST_TIMES]
        accompanied = sum(len(self.commits[age]) > 1 for age in ages)
        return Clue(Sign.SELDOM_ALONE, path, (accompanied + 1) / (len(ages) + 2))

    def _shares(self, ages: list[int]) -> Iterator[tuple[str, int, float]]:
        for other, count in Counter(path for age in ages for path in self.commits[age]).items():
            yield other, count, count / (len(ages) + _DOUBT)

    def _in_like_commits(self, overlaps: Counter[int], changed: int) -> Iterator[Clue]:
        """Each earlier commit votes for its files, by how much it has in common with the change."""
        votes: defaultdict[str, float] = defaultdict(float)
        total = 0.02
        for age, overlap in overlaps.items():
            likeness = overlap / (len(self.commits[age]) + changed - overlap)
            total += (weight := likeness**2 * 0.5 ** (age / _HALF_LIFE))
            for other in self.commits[age]:
                votes[other] += weight
        return (Clue(Sign.IN_LIKE_COMMITS, path, sqrt(n / total)) for path, n in votes.items())


def _force(times: int) -> Force:
    return Force.FIRM if times > 2 else Force.HINT if times == 2 else Force.VAGUE


def _kind(path: str) -> tuple[str, str]:
    """Its top folder and its extension."""
    return path[: path.find("/") + 1], splitext(path)[1]
