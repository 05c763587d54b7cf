"""The version in a tag's name, in whatever style the project writes it."""

import re
from enum import IntEnum
from typing import NamedTuple


class Stage(IntEnum):
    DEVELOPMENT = 0
    ALPHA = 1
    BETA = 2
    CANDIDATE = 3
    FINAL = 4


class Version(NamedTuple):
    """Versions sort in the order of their release."""

    numbers: tuple[int, ...]  # without zeros at the end: 1.2 is 1.2.0
    stage: Stage
    rest: tuple[tuple[str, int], ...]  # orders `rc9` before `rc10`, and `1.2` before `1.2p1`


_MARK = r"(?:v|ver|version|r|rel|releases?)"
_NUMBERS = r"\d{1,20}(?P<dot>[-._])\d{1,20}(?:(?P=dot)\d{1,20})*"
# A name may hold digits of its own (`geant4-10-02`, `log4j-2.1`), or touch the version (`go1.21`).
_STYLES = [
    re.compile(rf"(?P<series>{series})(?P<numbers>{numbers})(?P<suffix>{suffix})")
    for series, numbers, suffix in (
        (rf"(?:.*?[-_/@])??{_MARK}?\.?", r"\d{1,20}(?:\.\d{1,20})+", ".*"),
        (rf"(?:.*?[-_/@.])??{_MARK}?", _NUMBERS, ".*"),
        (r"\D+", _NUMBERS, ".*"),
        (rf"[a-z]?|(?:.*[-_/@])?{_MARK}[-_/.]?", r"\d{1,20}", r"(?:[-._]?[a-z]+\d*)?"),
    )
]
_FILLER = {"v", "ver", "version", "r", "rel", "release", "releases", "final", "stable", "ga", "lts"}
_STAGE_OF_WORD = {
    **dict.fromkeys(("a", "alpha", "m", "milestone"), Stage.ALPHA),
    **dict.fromkeys(("b", "beta"), Stage.BETA),
    **dict.fromkeys(("c", "cr", "rc", "pre", "preview"), Stage.CANDIDATE),
    **dict.fromkeys(("", "p", "pl", "post", "patch", "sp", "u", "fix", "hotfix"), Stage.FINAL),
}


def parse_tag(tag: str) -> tuple[str, Version] | None:
    """The tag's series (`poco` in `poco-1.9`, empty in `v1.9`) and version, if it has one."""
    match = next(filter(None, (style.fullmatch(tag.lower()) for style in _STYLES)), None)
    if match is None:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", match["numbers"])]
    while numbers and not numbers[-1]:
        numbers.pop()
    words = [word for word in re.findall(r"[^\W_]+", match["series"]) if word not in _FILLER]
    if re.fullmatch(r"\d{6,}", match["numbers"]):
        words.append("dated")  # `release-120715` would outrank every later `v1.x`
    return "-".join(words), Version(tuple(numbers), *_read_suffix(match["suffix"]))


def _read_suffix(suffix: str) -> tuple[Stage, tuple[tuple[str, int], ...]]:
    suffix = suffix.partition("+")[0]  # build metadata
    if re.fullmatch(r"z?[a-z]", suffix):  # a bare letter marks a patch: OpenSSL's 1.1.1a
        return Stage.FINAL, ((suffix, 0),)
    parts = re.findall(r"(?=[a-z\d])([a-z]*)[-._]?(\d{0,20})", suffix)
    rest = tuple((word, int(number or 0)) for word, number in parts if word not in _FILLER)
    # As in semantic versioning, a word that is not known marks a pre-release.
    stages = [_STAGE_OF_WORD.get(word, Stage.DEVELOPMENT) for word, _ in rest]
    return min(stages, default=Stage.FINAL), rest
