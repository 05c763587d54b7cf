"""From clues to the likelihood that a file is the one which a change lacks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import exp, log, log1p

from faultrank.signals.companions.clues import Clue, Force, Sign
from faultrank.signals.companions.edits import Edit
from faultrank.signals.companions.members import Members
from faultrank.signals.companions.mentions import Mentions
from faultrank.signals.companions.paths import Paths
from faultrank.signals.companions.together import MOST_FILES, Together
from faultrank.workspace.change import Change, Versions
from faultrank.workspace.left_out import read_tests
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import YEAR_SECONDS, YEARS_READ, CommitRecord, ancestry, row_path

_MOST_COMMITS = 1200
_MOST_LISTED = 5
_ODDS_OF_A_FILE = -5.4  # with no clue, against a change that is whole
_ODDS_BY_SIZE = -0.2
_WARN_FROM = 0.55
_LEAST_WORTH_SAYING = 0.5  # in log odds, of a second reason


@dataclass(frozen=True)
class Companion:
    path: str
    reason: str
    warn: bool
    likelihood: float  # for comparing: it supposes that about half of all changes lack a file
    is_test: bool


class Companions:
    """Of a revision. Keep it to ask about many files."""

    def __init__(self, workspace: Workspace, revision: Revision) -> None:
        project = revision.project
        tests = read_tests(revision, revision.settings.language, workspace.reader)
        self._shows, self._product = workspace.location.shows, project.file_numbers
        self._tests = {file.path for file in tests}
        self._sources = {file.path: file for file in (*project.files, *tests)}
        self._present = {row_path(entry.path) for entry in revision.snapshot.entries}
        self.together = Together(_recent_commits(revision))
        self._paths = Paths(project, self._tests, self._present)
        self._mentions, self._members = Mentions(project, tests), Members(project)

    def of_file(self, path: str) -> list[Companion]:
        """What usually changes with it, the likeliest first. None is a warning."""
        file = self._sources.get(path)
        edits = {path: Edit(Versions(file, file), path in self._tests)} if file else {}
        return [replace(one, warn=False) for one in self._find([path], edits, (), [path])]

    def of_change(self, change: Change) -> list[Companion]:
        """The files that it leaves alone, the likeliest first. New comments ask for none."""
        edited = {line.path for edit in change.edits for line in edit.removed + edit.added}
        quiet = {path for path, its in change.product.items() if all(its)} - edited
        changed = [path for path in change.paths if self._shows(path) and path not in quiet]
        versions = change.product | change.tests
        edits = {p: Edit(versions[p], p in change.tests) for p in changed if p in versions}
        return self._find(changed, edits, change.come_or_gone & {*changed}, change.paths)

    def _find(
        self,
        changed: Collection[str],
        edits: Mapping[str, Edit],
        come_or_gone: Collection[str],
        excluded: Collection[str],
    ) -> list[Companion]:
        clues = [*self._mentions.clues(edits), *self._members.clues(edits)]
        if len(changed) <= MOST_FILES:
            clues += self.together.clues(changed, come_or_gone)
            clues += (clue for path in changed for clue in self._paths.clues(path))
        candidates = self._present.difference(excluded)
        strongest = _strongest(clue for clue in clues if clue.path in candidates)
        for clue in self._circumstances(list(strongest), edits):
            strongest[clue.path].append(clue)
        start = _ODDS_OF_A_FILE + _ODDS_BY_SIZE * log(len(changed) or 1)
        odds = {path: exp(start + sum(map(_worth, of))) for path, of in sorted(strongest.items())}
        total = 1 + sum(odds.values())
        found = [
            Companion(
                path,
                reason,
                _warns(strongest[path], odds[path] / total),
                round(odds[path] / total, 3),
                path in self._tests,
            )
            for path in sorted(odds, key=lambda path: -odds[path])
            if (reason := _reason(strongest[path]))
        ]
        return [one for at, one in enumerate(found) if one.warn or at < _MOST_LISTED]

    def _circumstances(self, paths: Iterable[str], edits: Mapping[str, Edit]) -> Iterator[Clue]:
        """What makes a kind of file likelier, without pointing at any."""
        tests = [edit for edit in edits.values() if edit.is_test]
        new_words = {word for edit in edits.values() for word in edit.new.words - edit.old.words}
        has_new_tests = any(edit.new.defined - edit.old.defined for edit in tests)
        for path in paths:
            yield self.together.seldom_alone(path)
            if path not in self._sources:
                yield Clue(Sign.NOT_SOURCE, path, 1)
            elif path in self._tests and not tests:
                yield Clue(Sign.TEST_FOR_NEW_CODE, path, min(log1p(len(new_words)) / 4, 1))
            elif path in self._product and len(tests) == len(edits) and has_new_tests:
                yield Clue(Sign.CODE_FOR_NEW_TESTS, path, 1)


def _recent_commits(revision: Revision) -> list[CommitRecord]:
    if not (journal := revision.journal):
        return []
    tip = str(revision.snapshot.commit)
    nodes = ancestry(journal.repository, [tip], "--no-merges", f"-{_MOST_COMMITS}")
    since = next(iter(nodes.values())).time - YEARS_READ * YEAR_SECONDS
    return journal.records({commit: node for commit, node in nodes.items() if node.time >= since})


def _strongest(clues: Iterable[Clue]) -> dict[str, list[Clue]]:
    """For each path, one clue of each sign."""
    best: defaultdict[str, dict[Sign, Clue]] = defaultdict(dict)
    for clue in clues:
        known = best[clue.path].setdefault(clue.sign, clue)
        if (clue.force is Force.ENOUGH, clue.strength) > (
            known.force is Force.ENOUGH,
            known.strength,
        ):
            best[clue.path][clue.sign] = clue
    return {path: list(of.values()) for path, of in best.items()}


def _worth(clue: Clue) -> float:
    return clue.sign.weight * clue.strength


def _warns(clues: list[Clue], likelihood: float) -> bool:
    needed = Force.FIRM if likelihood >= _WARN_FROM else Force.ENOUGH
    return any(clue.force >= needed for clue in clues)


def _reason(clues: list[Clue]) -> str:
    """What the code says of it and what history says, the weightier first."""
    is_other_half = any(clue.sign in (Sign.HEADER, Sign.SOURCE) for clue in clues)
    told = sorted(
        (clue for clue in clues if clue.text and not (is_other_half and clue.sign is Sign.NAMES)),
        key=lambda clue: (-clue.force, -_worth(clue)),
    )
    of_history = Sign.TOGETHER, Sign.WITH_NEW_FILES
    others = (
        clue
        for clue in told
        if (clue.sign in of_history) != (told[0].sign in of_history)
        and clue.force is not Force.VAGUE
        and _worth(clue) >= _LEAST_WORTH_SAYING
    )
    return "; ".join(clue.text for clue in (*told[:1], *[*others][:1]))
