"""A repository's releases: its tags that hold a version, in version order."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from faultrank_extractor.errors import InputError
from faultrank_extractor.git.process import as_lines
from faultrank_extractor.git.repository import UNSHALLOW, Repository
from faultrank_extractor.git.versions import Stage, Version, parse_tag


@dataclass(frozen=True)
class Release:
    tag: str
    commit: str
    time: int  # the commit's, in seconds since 1970; an imported history may have any
    series: str
    version: Version

    @property
    def is_pre_release(self) -> bool:
        return self.version.stage is not Stage.FINAL


@dataclass(frozen=True)
class Found:
    releases: list[Release]  # oldest first
    notes: list[str]  # on tags that were passed over
    why_none: str = ""  # the cause and the remedy, if there is no release


@dataclass(frozen=True)
class ReleaseChoice:
    """The releases whose tags match any of the shell patterns or, without any, the project's own.

    A pre-release that a pattern names in full counts as asked for.
    """

    tags: str | Sequence[str] = ()
    last: int | None = None
    pre_releases: bool = False

    def __post_init__(self) -> None:
        if self.last is not None and self.last < 1:
            raise InputError(f"last must be at least 1, not {self.last}")


def find_releases(repository: Repository, choice: ReleaseChoice) -> Found:
    patterns = [choice.tags] if isinstance(choice.tags, str) else choice.tags
    tags = _list_tags(repository)
    matching = [t for t in tags if not patterns or any(fnmatchcase(t, p) for p in patterns)]
    versioned, faults = _resolve(repository, {tag: tags[tag] for tag in matching})
    notes = [f"Skipped {fault}." for fault in faults]
    releases = sorted(versioned, key=lambda release: (release.version, release.tag))
    if not patterns:
        releases, other_series = _own_releases(releases)
        if other_series:
            examples = ", ".join(other_series[:3])
            notes.append(f"Skipped tags of another series, such as {examples}: see --tags.")
    releases = [
        r for r in releases if choice.pre_releases or not r.is_pre_release or r.tag in patterns
    ]
    if releases:
        if repository.is_shallow:
            notes.append(f"This clone is shallow, so it may lack releases: {UNSHALLOW}.")
        return Found(releases[-(choice.last or 0) :], notes)

    if versioned:
        cause = f"only pre-releases, such as {versioned[-1].tag}, are tagged: add --pre-releases"
    elif faults:
        cause = faults[0]
    elif matching:
        cause = f"no tag holds a version (one is {matching[-1]!r}): tag releases like v1.2"
    elif tags:
        cause = f"no tag matches {' or '.join(map(repr, patterns))}: `git tag` lists them"
    elif repository.is_shallow:
        cause = f"this clone is shallow and has no tags: {UNSHALLOW}"
    else:
        cause = "it has no tags: run `git fetch --tags`, or make one with `git tag v1.0`"
    return Found([], notes, cause)


def _list_tags(repository: Repository) -> dict[str, str]:
    listing = repository.run(
        "for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/tags"
    )
    lines = (line.decode(errors="backslashreplace") for line in listing.splitlines())
    return {tag: target for tag, _, target in (line.rpartition(" ") for line in lines)}


def _resolve(repository: Repository, tags: dict[str, str]) -> tuple[list[Release], list[str]]:
    """The tags that hold a version and lead to a commit, and what is wrong with any that do not."""
    versions = {tag: parsed for tag in tags if (parsed := parse_tag(tag))}
    if not versions:
        return [], []
    requests = as_lines(tags[tag] + "^{}" for tag in versions)
    replies = repository.run("cat-file", "--batch-check", stdin=requests).decode().splitlines()
    commits, faults = {}, []
    for tag, (target, kind, *_) in zip(versions, map(str.split, replies), strict=True):
        if kind == "commit":
            commits[tag] = target
        elif kind == "missing":
            faults.append(f"the tag {tag}, whose object is missing: fetch it, or clone afresh")
        else:
            faults.append(f"the tag {tag}, which names a {kind}: a release must name a commit")
    timed = repository.timed_commits(commits.values(), "--no-walk") if commits else []
    times = {commit: time for time, commit in timed}
    return [Release(tag, c, times[c], *versions[tag]) for tag, c in commits.items()], faults


def _own_releases(releases: list[Release]) -> tuple[list[Release], list[str]]:
    """One release for each of the project's versions, and a tag of each series that is not its."""
    by_series: defaultdict[str, dict[Version, Release]] = defaultdict(dict)
    for release in releases:
        by_series[release.series].setdefault(release.version, release)
    own: dict[Version, Release] = {}
    others = []
    for _, series in sorted(by_series.items(), key=lambda item: (-len(item[1]), item[0])):
        if not own or _continues(series, own):
            own = series | own
        else:
            others.append(series[max(series)].tag)
    return [own[version] for version in sorted(own)], others


def _continues(series: dict[Version, Release], own: dict[Version, Release]) -> bool:
    """Whether a series is the project's own numbering in another style, and not a component's."""
    if shared := series.keys() & own.keys():
        return 2 * sum(series[v].commit == own[v].commit for v in shared) >= len(shared)
    versions = sorted(own)
    times = [-math.inf, *(own[version].time for version in versions), math.inf]
    slots = ((bisect(versions, version), release.time) for version, release in series.items())
    return 2 * sum(times[at] <= time <= times[at + 1] for at, time in slots) > len(series)
