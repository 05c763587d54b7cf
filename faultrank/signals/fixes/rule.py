"""The plain words for a fix and for a chore, or the user's own patterns in their place."""

import re
from dataclasses import dataclass
from typing import Self

from faultrank.workspace.settings import Settings
from faultrank_extractor import InputError

FIX_WORDS = r"""(bug|hot)?fix(e[sd]|ing)? | bugs? | crash(e[sd]|ing)? | regressions? | segfaults?
    | corrected | leaks? | deadlocks? | race\ condition | use.after.free | problem\ report"""
CHORES = r"""typos? | spell\w* | grammar | doc(s|strings?|umentation)? | comments? | readme
    | changelog | lint\w* | flake8? | pyflakes | pep-?8 | pylint | mypy | ruff | clang-(tidy|format)
    | typing | type\ (hints?|annotations?) | style | formatting | whitespace | indentation
    | (unit.?)?tests? | flaky | coverage | ci | builds? | cmake | compil(e|er|ing|ation)
    | warnings? | unused"""


@dataclass(frozen=True)
class FixRule:
    fix: re.Pattern[str]
    not_fix: re.Pattern[str]

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            _compile("fix-pattern", settings.fix_pattern, FIX_WORDS),
            _compile("not-fix-pattern", settings.not_fix_pattern, CHORES),
        )

    def accepts(self, headline: str, body: str = "") -> bool:
        """Only the headline can rule a fix out: the body of a real one often mentions tests."""
        says_fix = self.fix.search(headline) or (body and self.fix.search(f"{headline}\n{body}"))
        return bool(says_fix) and not self.not_fix.search(headline)


def _compile(setting: str, given: str | None, words: str) -> re.Pattern[str]:
    if given is None:
        return re.compile(rf"\b({words})\b", re.IGNORECASE | re.VERBOSE)
    try:
        return re.compile(given or "(?!)", re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise InputError(f"{setting} {given!r} is not a regular expression: {error}") from error
