"""What history says of a change: the fixes that it undoes, who knows the code, and its size."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from faultrank.features.review.model import Reviewer, UndoneFix
from faultrank.signals.chance import MOST_FILES_IN_A_FIX
from faultrank.signals.chronicle import chronicle_of
from faultrank.signals.people import NOBODY
from faultrank.wording import day
from faultrank.workspace.change import Change, same_function
from faultrank_extractor import OUTSIDE, CodeEdit, CodeLine, History, are_among, ints, run_together

_FEWEST_COMMITS_TO_COMPARE = 20
_MOST_REVIEWERS = 3
_WEIGHT_OF_A_FILE = 0.2  # of a commit elsewhere in a changed file, beside one to a changed function
_LEAST_KNOWLEDGE = 0.3
_SAYS_SOMETHING = re.compile(rb"(?!\W*(else|try|pass)\W*$).*\w")
_SETS_A_VALUE = re.compile(rb"=|^#define")


class Past:
    def __init__(self, change: Change, edits: Sequence[CodeEdit], history: History) -> None:
        self._change, self._edits, self._history = change, edits, history
        self._project, self._chronicle = history.project, chronicle_of(change.base, history)
        self._by_file = history.attribution.changes("file")

    def percentile(self, added: int) -> int | None:
        commits = self._by_file.commit
        sizes = np.bincount(commits, self._by_file.added)[np.bincount(commits) > 0]
        is_enough = len(sizes) >= _FEWEST_COMMITS_TO_COMPARE
        return int(100 * np.count_nonzero(sizes < added) / len(sizes)) if is_enough else None

    def undone_fixes(self) -> list[UndoneFix]:
        """Those that lose the largest share of their lines first."""
        writers, numbers = cache(self._history.writers), self._project.file_numbers
        files, commits = self._history.attribution.touches
        is_fix = self._chronicle.is_fix & (self._history.files_touched <= MOST_FILES_IN_A_FIX)
        lost: defaultdict[int, list[CodeLine]] = defaultdict(list)
        for edit in self._edits:
            for line in edit.removed:
                at = writers(numbers[line.path]).get(line.number)
                if at is not None and is_fix[at] and self._is_lost(line, edit):
                    lost[at].append(line)
        fixes = []
        for at, lines in lost.items():
            commit, first = self._history.commits[at], lines[0]
            standing = sum([*writers(f).values()].count(at) for f in files[commits == at].tolist())
            place = first.successor or (first.path, first.number)
            fixes.append(
                UndoneFix(commit.id, day(commit.time), commit.subject, *place, len(lines), standing)
            )
        return sorted(fixes, key=lambda fix: (fix.lines / fix.of_lines, fix.date), reverse=True)

    def _is_lost(self, line: CodeLine, edit: CodeEdit) -> bool:
        """Not if it lives on elsewhere or in a longer line, nor if it is a brace or an import."""
        is_outside, code = edit.old_row == OUTSIDE, line.code.rstrip(b",")
        if not _SAYS_SOMETHING.match(code) or (is_outside and not _SETS_A_VALUE.search(code)):
            return False
        return line.code not in self._arrivals and run_together([code]) not in run_together(
            added.code for added in edit.added
        )

    @cached_property
    def _arrivals(self) -> set[bytes]:
        return {line.code for edit in self._change.edits for line in edit.added}

    def reviewers(self, authors: Sequence[tuple[str, str]]) -> list[Reviewer]:
        """Of those who committed in the last year. A commit counts half for each year of age."""
        history, people, old = self._history, self._chronicle.people, self._change.delta.old
        aliases = [
            alias.casefold()
            for who in history.journal.repository.mailmapped(authors)
            for alias in who
        ]
        excluded = {NOBODY, *map(people.by_alias.get, aliases)}
        rows = [same_function(old, e.old_row, self._project) for e in self._edits if e.old_row >= 0]
        paths = {line.path for edit in self._edits for line in edit.removed + edit.added}
        files = [self._project.file_numbers[path] for path in paths & old.file_numbers.keys()]
        by_function = history.attribution.changes("function")
        own = set(by_function.commit[are_among(by_function.row, ints(rows))].tolist())
        near = set(self._by_file.commit[are_among(self._by_file.row, ints(files))].tolist())
        weights = 0.5**history.ages
        weights /= np.sqrt(np.bincount(self._by_file.commit, minlength=len(weights)).clip(1))
        knowledge: Counter[int] = Counter()
        commits: defaultdict[int, set[int]] = defaultdict(set)
        for at in sorted(own | near):
            if (person := int(people.of_commit[at])) not in excluded and people.is_active(person):
                knowledge[person] += weights[at] * (1 if at in own else _WEIGHT_OF_A_FILE)
                commits[person].add(at)
        return [
            Reviewer(
                people.names[person],
                len(commits[person] & own),
                len(commits[person]),
                day(max(history.commits[at].time for at in commits[person])),
            )
            for person, known in knowledge.most_common(_MOST_REVIEWERS)
            if known >= _LEAST_KNOWLEDGE or commits[person] & own
        ]
