"""Which of the project's files a report means by each of its paths, which may be another machine's.

A shared ending proves little: `/usr/include/bits/random.h` is not `util/random.h`. So the paths
vote for *moves*, such as "their /ci/venv/site-packages is our src", and each follows the best one.
"""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

Parts = tuple[str, ...]
Move = tuple[Parts, Parts]  # their folder, and ours

_MOST_NAMESAKES = 50  # that one path may propose moves for
_LEAST_SHARE_FOUND = 1 / 3  # of the paths that a move applies to
_LEAST_IF_RENAMED = 3 / 4


def parts_of(path: str) -> Parts:
    """Blind to what differs between systems: separators, case, and how accents are stored."""
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(part for part in posixpath.normpath(plain).split("/") if part not in ("", "."))


def readings_of(path: str, roots: Sequence[str]) -> list[Parts]:
    is_absolute = re.match(r"[/\\]|[A-Za-z]:", path)
    whole = [path] if is_absolute or not roots else [f"{root}/{path}" for root in roots]
    return [*dict.fromkeys(map(parts_of, whole))]


class Tree:
    """All the project's files, also those left out: a test's lines must not go to its namesake."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths: dict[Parts, list[str]] = defaultdict(list)
        for path in paths:
            self._paths[parts_of(path)].append(path)
        self._folders = {parts[:depth] for parts in self._paths for depth in range(len(parts))}
        self._by_ending: dict[Parts, list[Parts]] = defaultdict(list)
        for parts in self._paths:
            for start in range(len(parts)):
                self._by_ending[parts[start:]].append(parts)

    def has_namesake(self, path: str) -> bool:
        return parts_of(path)[-1:] in self._by_ending

    def candidates(self, named: Sequence[list[Parts]]) -> list[list[str]]:
        """For the readings of each path in a report, the files likeliest to be meant."""
        moves: dict[Parts, set[Parts]] = defaultdict(set)
        for readings in named:
            for theirs, ours in self._proposals(readings):
                moves[theirs].add(ours)
        outcomes = [dict(self._outcomes(readings, moves)) for readings in named]
        tried = Counter(move for outcome in outcomes for move in outcome)
        found = Counter(move for outcome in outcomes for move in outcome if outcome[move])
        most = max(found.values(), default=0)

        def is_credible(move: Move, shared: int) -> bool:
            """`shared` counts the steps that end both paths. At 1, it is the file's name alone."""
            if shared == 1 and all(move):  # two folders of different names
                return found[move] >= max(_LEAST_IF_RENAMED * tried[move], min(2, len(named)))
            is_stray = found[move] == shared == 1 and most > 1 and bool(move[0])
            return found[move] >= _LEAST_SHARE_FOUND * tried[move] and not is_stray

        def likeliest(outcome: dict[Move, list[Parts]]) -> list[str]:
            by_strength: dict[tuple[int, ...], list[str]] = defaultdict(list)
            for move, targets in outcome.items():
                for target in targets:
                    shared = len(target) - len(move[1])
                    if is_credible(move, shared):
                        by_strength[found[move], shared, move == ((), ())] += self._paths[target]
            return sorted(set(by_strength[max(by_strength)])) if by_strength else []

        return list(map(likeliest, outcomes))

    def _proposals(self, readings: list[Parts]) -> Iterator[Move]:
        for theirs in readings:
            endings = (theirs[start:] for start in range(len(theirs)))
            ending = next((one for one in endings if one in self._by_ending), ())
            for ours in self._by_ending.get(ending, [])[:_MOST_NAMESAKES]:
                yield theirs[: -len(ending)], ours[: -len(ending)]

    def _outcomes(
        self, readings: list[Parts], moves: dict[Parts, set[Parts]]
    ) -> Iterable[tuple[Move, list[Parts]]]:
        """What each move finds. A folder that we lack, such as a build's, does not count."""
        outcomes: dict[Move, list[Parts]] = {}
        for theirs in readings:
            for depth in range(len(theirs)):
                for ours in moves.get(theirs[:depth], ()):
                    target = ours + theirs[depth:]
                    if target[:-1] in self._folders:
                        targets = outcomes.setdefault((theirs[:depth], ours), [])
                        targets += [target] * (target in self._paths)
        return outcomes.items()
