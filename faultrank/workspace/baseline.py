"""What to look back to: the last release, or what `--since` names."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from faultrank.wording import day
from faultrank_extractor import DAY_SECONDS, Release, Repository

_SECONDS = {
    "minute": 60,
    "hour": 3600,
    "day": DAY_SECONDS,
    "week": 7 * DAY_SECONDS,
    "month": 30 * DAY_SECONDS,
    "year": 365 * DAY_SECONDS,
}
_SPAN = re.compile(rf"(\d{{1,6}}|an?|one|last)?[ .]*({'|'.join(_SECONDS)}|[hdwy])s?(?:[ .]+ago)?")
_MOST_BRANCHES_TRIED = 20


@dataclass(frozen=True)
class Baseline:
    label: str
    commit: str


def releases_before(repository: Repository, releases: list[Release], commit: str) -> list[Release]:
    """Those up to the last one that `commit` follows. A release does not follow itself.

    Many projects tag on release branches, so the last one need not be an ancestor: it is the one
    that lacks the fewest of our commits.
    """
    own = next((at for at, release in enumerate(releases) if release.commit == commit), None)
    earlier, now = releases[:own], repository.commit_time(commit)
    merged = repository.tags_behind(commit)
    ancestor = [release for release in earlier if release.tag in merged][-1:]
    higher = earlier[earlier.index(ancestor[0]) + 1 :] if ancestor else earlier
    on_branches = [release for release in higher if release.time <= now][-_MOST_BRANCHES_TRIED:]
    behind = {
        release.tag: repository.count_commits(release.commit, commit)
        for release in ancestor + on_branches
    }
    candidates = [release for release in reversed(earlier) if behind.get(release.tag)]
    if not candidates:
        return []
    last = min(candidates, key=lambda release: behind[release.tag])
    return earlier[: earlier.index(last) + 1]


def named_baseline(repository: Repository, since: str, commit: str) -> Baseline | None:
    """A revision, a day, or a time back from `commit`. None if a shallow clone ends before it."""
    if named := repository.find_commit(since):
        return Baseline(named[:10] if since == named else since, named)
    time = moment(repository, since, commit)
    if found := repository.main_line_at(time, commit):
        return Baseline(day(time), found)
    if repository.is_shallow:
        return None
    return Baseline("the first commit", repository.first_commit(commit))


def moment(repository: Repository, text: str, commit: str) -> int:
    """The time that a day names, or a span such as `2 weeks` back from the commit."""
    if span := _SPAN.fullmatch(text.strip().lower().replace("yesterday", "1 day")):
        count = int(span[1]) if span[1] and span[1].isdigit() else 1
        unit = next(s for unit, s in _SECONDS.items() if unit.startswith(span[2]))
        return repository.commit_time(commit) - count * unit
    try:
        when = datetime.fromisoformat(text.strip())
    except ValueError:
        cause = f"--since {text!r} is no revision, day (2026-01-31) or time ('1 day', '2 weeks')"
        raise repository.refusal(cause) from None
    return int(when.replace(tzinfo=when.tzinfo or UTC).timestamp())
