"""Who wrote a project's commits: one person for all their names and addresses, and no bots."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultrank_extractor import YEAR_SECONDS, Commit, Ints, Repository

NOBODY = -1
_BOT = re.compile(
    r"""\[bot\] | (?<![a-z])(ro)?bot\b | (?-i:[a-z]Bot\b) | \b(dependabot|renovate|buildbot|mergify
    | github.actions | pre-commit.ci | semantic.release | copybara\S* | jenkins | weblate
    | transifex | crowdin | automat(ed|ion)) \b""",
    re.IGNORECASE | re.VERBOSE,
)
# Many share these, so they tell no two people apart.
_SHARED_ADDRESS = re.compile(r"|(no-?reply|none|root|user|unknown|you|devnull)@.*")
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class People:
    of_commit: Ints  # a position in `names`, or NOBODY for a bot
    authors: list[str]  # of each commit, by `.mailmap`
    names: list[str]
    last_seen: list[int]  # the time of each one's newest commit
    now: int
    by_alias: dict[str, int]  # names and addresses, in lower case

    def is_active(self, person: int) -> bool:
        """Whether they have a commit in the last year."""
        return self.now - self.last_seen[person] < YEAR_SECONDS


def find_people(repository: Repository, commits: Sequence[Commit], since: int, now: int) -> People:
    """One person has one address, or one name with or without accents. The newest name counts."""
    recorded = list(dict.fromkeys((c.author, c.email) for c in commits if c.time >= since))
    mapped = dict(zip(recorded, repository.mailmapped(recorded), strict=True))
    leader: dict[str, str] = {}

    def root(alias: str) -> str:
        while (above := leader.setdefault(alias, alias)) != alias:
            leader[alias], alias = leader[above], leader[above]
        return alias

    humans = {
        who: (name.casefold(), email.casefold())
        for who, (name, email) in mapped.items()
        if not _is_bot(name, email)
    }
    for name, email in humans.values():
        if not _SHARED_ADDRESS.fullmatch(email):
            leader[root(email)] = root(name)
    spellings = dict.fromkeys(name for name, _ in humans.values())
    for name in spellings:
        if (plain := _ACCENTS.sub("", unicodedata.normalize("NFD", name))) in spellings:
            leader[root(plain)] = root(name)
    numbers: dict[str, int] = {}
    person_of = {
        who: numbers.setdefault(root(name), len(numbers)) for who, (name, _) in humans.items()
    }

    of_commit = [person_of.get((commit.author, commit.email), NOBODY) for commit in commits]
    authors = [mapped.get((c.author, c.email), (c.author,))[0] for c in commits]
    names, last_seen = [""] * len(numbers), [0] * len(numbers)
    for commit, person, author in zip(commits, of_commit, authors, strict=True):
        if person != NOBODY and commit.time >= last_seen[person]:
            names[person], last_seen[person] = author, commit.time
    by_alias = {alias: numbers[root(alias)] for alias in list(leader)}
    return People(np.array(of_commit, dtype=np.int64), authors, names, last_seen, now, by_alias)


def _is_bot(name: str, email: str) -> bool:
    """Jenkins is a surname too, so of a name with several words only a `bot` counts."""
    found = _BOT.search(name)
    is_named_so = found and (
        "bot" in found[0].lower() or len(name.split()) == 1 or found[0] == name
    )
    return bool(is_named_so) or "[bot]" in email
