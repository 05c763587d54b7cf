"""A review for programs: as JSON, and as findings for CI services."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from faultrank.features.check.checking import Verdict
from faultrank.features.review.model import Review
from faultrank.render import check
from faultrank.render.ci.finding import Finding, Rule
from faultrank.render.review import words

_UNDONE_FIX = Rule(
    "undone-fix",
    "Lines that a fix wrote are removed",
    "This change removes or rewrites lines that an earlier bug fix wrote.",
    "Read that fix, and make sure that its bug stays fixed.",
)
_COPY = Rule(
    "copied-code",
    "A copy is added, or only one of several is edited",
    "This function is much like another, which the change leaves as it is.",
    "Make the same edit in each copy, or merge them.",
)
_COMPANION = Rule(
    "missing-companion",
    "A file may be missing from this change",
    "History or the code suggests that another file has to change too.",
    "See whether that file needs a change.",
)
_NOT_RUN = Rule(
    "untested-change",
    "No test runs these changed lines",
    "By the coverage report, no test runs some lines that this change writes.",
    "Add a test that reaches them.",
)
RULES = [*check.RULES.values(), _UNDONE_FIX, _NOT_RUN, _COPY, _COMPANION]


def review_record(review: Review) -> dict[str, Any]:
    unsaid = "paths", "remote", "notices"
    record = {name: value for name, value in asdict(review).items() if name not in unsaid}
    findings = check.rows(Verdict(review.findings))
    return {"summary": words.headline(review), **record, "findings": findings}


def review_findings(review: Review) -> Iterator[Finding]:
    """None is an error, since a review stops nothing."""
    for found in check.findings(Verdict(review.findings)):
        yield replace(found, severity="warning")
    for fix in review.undone_fixes:
        text = f"This removes or rewrites {words.lines_lost(fix)} from the fix {fix.commit[:10]}"
        yield Finding(
            _UNDONE_FIX, "note", fix.path, fix.line, f"{text}: {fix.subject}", (fix.commit,)
        )
    for missed in review.not_run or ():
        text = f"Changed, and run by no test: {words.not_run(missed)}."
        yield Finding(_NOT_RUN, "note", missed.path, missed.line, text, (missed.path, missed.name))
    for copy in review.copies:
        yield Finding(
            _COPY, "note", copy.path, copy.line, words.about_copy(copy), (copy.path, copy.name)
        )
    for one in review.companions:
        if one.warn:  # where the diff shows it, if it can
            first = next(((d.path, d.changed_line) for d in review.definitions), (one.path, 1))
            text = f"{one.path} may be missing from this change: {one.reason}."
            yield Finding(_COMPANION, "note", *first, text, (one.path,))
