"""Whether a commit message or a release note speaks of a bug fix."""

import re
from dataclasses import dataclass
from typing import Self

from faultrank.workspace.settings import Settings
from faultrank_extractor import InputError

FIX_WORDS = r"""(bug|hot)?fix(e[sd]|ing)? | bugs? | crash(e[sd]|ing)? | regressions? | segfaults?
    | corrected | leaks? | deadlocks? | race\ condition | use.after.free
    | problem\ report"""
CHORES = r"""typos? | spell\w* | grammar | doc(s|strings?|umentation)? | comments? | readme
    | changelog | lint\w* | flake8? | pyflakes | pep-?8 | pylint | mypy | ruff | clang-(tidy|format)
    | typing | type\ (hints?|annotations?) | style | formatting | whitespace | indentation
    | (unit.?)?tests? | flaky | coverage | ci | builds? | cmake | compil(e|er|ing|ation)
    | warnings? | unused"""
# A body speaks of much else, so it takes more. "Fixes #12" also closes requests for features.
_FIX_IN_BODY = r"""\A(?! (\[.*?\]\s*|\w+:\s)? (add|support|implement|introduce|allow|enable
        | deprecate|remove|refactor|rename|update|bump|feat)(s|ed)?\b )
    (?s:.*?) ( \bfix(e[sd])?:?\ +(\#|https?:) | \bsolution:\ fix
        | \bfix(e[sd])?\ (\w+\ ){0,2}(bug|issue|problem|regression|crash|leak|race) )"""


@dataclass(frozen=True)
class FixRule:
    fix: re.Pattern[str]
    fix_in_body: re.Pattern[str]  # is given the whole message
    not_fix: re.Pattern[str]

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            _compile("fix-pattern", settings.fix_pattern, rf"\b({FIX_WORDS})\b"),
            _compile("fix-pattern", settings.fix_pattern, _FIX_IN_BODY),
            _compile("not-fix-pattern", settings.not_fix_pattern, rf"\b({CHORES})\b"),
        )

    def accepts(self, headline: str, body: str = "") -> bool:
        """Only the headline can rule a fix out: the body of a real one often mentions tests."""
        says_fix = self.fix.search(headline) or (
            body and self.fix_in_body.search(f"{headline}\n{body}")
        )
        return bool(says_fix) and not self.not_fix.search(headline)


def _compile(setting: str, given: str | None, default: str) -> re.Pattern[str]:
    if given is None:
        return re.compile(default, re.IGNORECASE | re.VERBOSE)
    try:
        return re.compile(given or "(?!)", re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise InputError(f"{setting} {given!r} is not a regular expression: {error}") from error
