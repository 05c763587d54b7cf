"""Clues from paths: a file's header, its test, and others that are called much like it."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from math import log, sqrt
from posixpath import basename, splitext

from faultrank.signals.companions.clues import Clue, Sign, file_name, is_header
from faultrank_extractor import Project

_MOST_WITH_A_WORD = 30  # that still tells something
_TEST_AFFIX = re.compile(r"^(?:unit)?te?sts?[-_]?|[-_]?(?:unit)?tests?$|(?<=\w)_p$|[-_]", re.I)
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")
_NO_SEPARATORS = str.maketrans("", "", "-_")


class Paths:
    def __init__(self, project: Project, tests: Collection[str], paths: Collection[str]) -> None:
        self._project, self._tests, self._paths = project, tests, list(paths)
        self._plain = "\0".join(paths).lower().translate(_NO_SEPARATORS).split("\0")
        self._having = cache(self._find)

    def clues(self, path: str) -> Iterator[Clue]:
        yield from self._namesakes(path)
        rarity = {word: self._rarity(word) for word in _words(path)}
        rare = (of for word in rarity if len(of := self._having(word)) <= _MOST_WITH_A_WORD)
        for other in {other for of in rare for other in of}:
            theirs = _words(other)
            share = sum(rarity[word] for word in theirs & rarity.keys()) / sum(rarity.values())
            yield Clue(
                Sign.LIKE_PATH,
                other,
                share * sqrt(len(theirs & rarity.keys()) / (len(theirs) or 1)),
            )

    def _namesakes(self, path: str) -> Iterator[Clue]:
        stem, name, product = _stem(path), file_name(path), self._project.file_numbers
        others = [other for other in self._having(stem) if other != path and _stem(other) == stem]
        for other in others:
            if is_header(other) != is_header(path) and self._are_linked(path, other):
                sign = Sign.HEADER if is_header(other) else Sign.SOURCE
                yield Clue(sign, other, 1, f"the {sign.name.lower()} of {name}")
            elif other in self._tests and path in product:
                yield Clue(Sign.NAMESAKE, other, 1 / len(others), f"a test named after {name}")
            else:
                yield Clue(Sign.NAMESAKE, other, 1 / len(others), f"named like {name}")

    def _are_linked(self, *paths: str) -> bool:
        files, numbers = self._project.files, [self._project.file_numbers.get(p, -1) for p in paths]
        return -1 not in numbers and any(
            other in self._project.linkers[files[one].language].imported_files(one)
            for one, other in (numbers, numbers[::-1])
        )

    def _rarity(self, word: str) -> float:
        return log((len(self._paths) + 2) / (len(self._having(word)) + 1)) ** 2

    def _find(self, word: str) -> list[str]:
        return [self._paths[at] for at, plain in enumerate(self._plain) if word in plain]


def _words(path: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(splitext(path)[0]) if len(word) > 2}


def _stem(path: str) -> str:
    name = basename(path.removesuffix("/__init__.py"))
    return _TEST_AFFIX.sub("", name.partition(".")[0]).lower() or name.lower()
