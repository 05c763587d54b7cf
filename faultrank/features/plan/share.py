"""Share knowledge: code that keeps needing fixes, and whose one author has gone."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from faultrank.features.plan.ground import GONE, Fate, Ground, Hindsight, Lead, Proposal
from faultrank.features.plan.model import Action, Person, Place
from faultrank.signals.own_history import OwnHistory
from faultrank.signals.people import NOBODY
from faultrank.wording import counted, day
from faultrank_extractor import YEARS_READ, name_parts

_FEWEST_LINES = 80
_FEWEST_COMMITS, _FEWEST_FIXES = 4, 2
_MAIN_SHARE = 0.75
_LEAST_WRITTEN = 0.6  # of its lines: somebody still here may have written the older ones
_TO_KNOW_IT = 2  # commits


def leads(ground: Ground) -> Iterator[Lead]:
    for level in ("class", "file"):
        if not (own := ground.own(level)):
            return
        people, sloc = own.chronicle.people, ground.project.table(level)["sloc"]
        has_gone = [not people.is_active(person) for person in range(len(people.names))]
        is_orphan = np.array([*has_gone, False])[own.main_author] & (own.main_share >= _MAIN_SHARE)
        is_risky = (own.commits >= _FEWEST_COMMITS) & (own.fixes >= _FEWEST_FIXES)
        worth = np.sqrt(own.total(ground.weights)) * (
            is_orphan & is_risky & (sloc >= _FEWEST_LINES)
        )
        for row in ground.best(worth, level):
            if not _keepers(own, row):
                follow = partial(_proposal, ground, own, row, worth[row])
                yield Lead("share", ground.project.table(level)["path"][row], worth[row], follow)


def _keepers(own: OwnHistory, row: int) -> int:
    return sum(one.is_active and one.commits >= _TO_KNOW_IT for one in own.contributors(row))


def _proposal(ground: Ground, own: OwnHistory, row: int, worth: float) -> Proposal | None:
    project, level, people = ground.project, own.level, own.chronicle.people
    spans, name = project.spans(level), project.table(level)["name"][row]
    places, written, lines = [], 0, 0
    for file in dict.fromkeys(spans.file[spans.row == row].tolist()):
        writers = own.history.writers(file)
        here = (spans.row == row) & (spans.file == file)
        firsts, lasts = spans.first_line[here].tolist(), spans.last_line[here].tolist()
        for first, last in zip(firsts, lasts, strict=True):
            code = ground.code_lines(file, first, last)
            authors = people.of_commit[[writers[line] for line in code if line in writers]]
            written += int(np.count_nonzero(authors == own.main_author[row]))
            lines += len(code)
        places.append(Place(name, project.files[file].path, min(firsts), max(lasts)))
    if not lines or written < _LEAST_WRITTEN * lines:
        return None
    place, author = max(places, key=lambda one: one.end_line - one.line), own.contributors(row)[0]
    short = name_parts(name)[-1] if level == "class" else name
    action = Action(
        "share",
        *(name, place.path, place.line, place.end_line),
        f"Have somebody take over {short}, starting from its {counted(own.fixes[row], 'fix')}",
        [
            f"one person wrote {written / lines:.0%} of its {lines:,} lines of code, and made "
            f"{author.commits} of its {own.commits[row]} commits in {YEARS_READ} years",
            f"their last commit to the project was on {day(author.last_commit)}",
            *ground.past(row, level),
        ],
        f"somebody who is still active has made {_TO_KNOW_IT} commits to its code",
        places if len(places) > 1 else [],
        [Person(author.name, "author"), *_successor(ground, place.path)],
    )
    return Proposal(action, worth, level, [row], partial(_check, row, level))


def _successor(ground: Ground, path: str) -> list[Person]:
    """The active person with most commits in the same folder."""
    own = ground.own("file")
    assert own
    folder, people = path.rpartition("/")[0], own.chronicle.people
    is_near = np.array([file.path.rpartition("/")[0] == folder for file in ground.project.files])
    commits = np.unique(own.changes.commit[is_near[own.changes.row]])
    active = Counter(p for p in people.of_commit[commits] if p != NOBODY and people.is_active(p))
    return [Person(people.names[person], "successor") for person, _ in active.most_common(1)]


def _check(old: int, level: str, later: Hindsight) -> Fate:
    if (row := later.row(old, level)) is None:
        return GONE
    if not (own := later.now.own(level)):
        return "unknown", "its history cannot be read"
    most = max((one.commits for one in own.contributors(row) if one.is_active), default=0)
    said = f"an active person has made {counted(most, 'commit')} to it"
    return "done" if _keepers(own, row) else "open", said if most else "no active person changed it"
