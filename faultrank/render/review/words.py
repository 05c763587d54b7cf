"""The sentences of a review, which the terminal, Markdown and CI formats share."""

import re
from collections.abc import Iterator

from faultrank.features.review.model import Copy, Definition, NotRun, Review, Reviewer, UndoneFix
from faultrank.signals.companions import Companion
from faultrank.wording import counted, line_range, listed

MOST_FUNCTIONS = 8
MOST_OF_A_KIND = 3
COLUMNS = ("Rank", "Fixes", "Lines", "Cognitive")
READ_FIRST = "Read in this order"
FINDINGS = "Too complex for faultrank check"
UNDONE = "Removes or rewrites lines that a fix wrote"
NOT_RUN = "Changed lines that no test runs"
COPIES = "Copies"
REVIEWERS = "Who else knows this code"

_LEAST_LIKELIHOOD_SHOWN = 0.05
_SHARE_OF_RISKY_CLASSES = 0.1


def headline(review: Review) -> str:
    size, start = review.size, f"Against {_against(review)}:"
    if not review.base:
        return "There is no commit yet to compare with, so there is nothing to review."
    if not review.changed_files:
        where = f" in {listed(review.paths, 3)}" * bool(review.paths)
        return f"{start} nothing has changed{where}, so there is nothing to review."
    if not size.files:
        files = counted(review.changed_files, "changed file")
        if review.unread:
            return f"{start} {files}, of which {len(review.unread):,} could not be read in full."
        if review.in_other_languages:
            return f"{start} {files}, with no edit to the code that is read. {_passed_over(review)}"
        return f"{start} no product code is edited in {files}."
    lines = _lines(size.added, size.removed)
    lines += " line of code" if size.added + size.removed == 1 else " lines of code"
    if review.is_harmless:
        names = [short_name(one.name) for one in (*review.definitions, *review.deleted)]
        places = " and ".join(names + [one.path for one in review.other_code])
        return f"{start} {lines} in {places}; nothing stands out. {_passed_over(review)}".rstrip()
    text = f"{start} {lines} in {counted(size.files, 'file')}"
    if size.percentile is None or not size.added:
        return f"{text}."
    if size.percentile == 100:
        return f"{text}, more added than in any recent commit."
    if size.percentile < 50:
        return f"{text}; {100 - size.percentile}% of code commits add as many or more."
    return f"{text}, more added than in {size.percentile}% of code commits."


def _against(review: Review) -> str:
    return re.sub(r"\b([0-9a-f]{10})[0-9a-f]{30,}", r"\1", review.against)


def figures(one: Definition) -> tuple[str, ...]:
    """Under `COLUMNS`."""
    complexity = "-" if one.cognitive is None else str(one.cognitive)
    if one.cognitive_before not in (None, one.cognitive):
        complexity = f"{one.cognitive_before} -> {complexity}"
    fixes = "-" if one.past_fixes is None or one.is_new else str(one.past_fixes)
    return f"{one.rank:,}" if one.rank else "new", fixes, _lines(one.added, one.removed), complexity


def asides(review: Review) -> Iterator[str]:
    """What belongs under the list of functions."""
    ranks = {
        one.class_name: one.class_rank
        for one in review.definitions
        if one.class_name and one.class_rank
        if one.class_rank <= _SHARE_OF_RISKY_CLASSES * review.classes
    }
    risky = [
        f"{short_name(name, 1)} ({ranks[name]:,})" for name in sorted(ranks, key=ranks.__getitem__)
    ]
    if any(one.rank for one in review.definitions):
        functions = counted(review.functions, "function")
        yield f"Ranks (of {functions}) and fixes are from before the change."
    if risky:
        yield f"Among the riskiest of {review.classes:,} classes: {listed(risky, 2)}."
    if review.deleted:
        yield f"Deletes {listed([short_name(one.name) for one in review.deleted], 3)}."
    if others := sorted(review.other_code, key=lambda one: -one.added - one.removed):
        places = [f"{one.path} ({_lines(one.added, one.removed)})" for one in others]
        yield f"Outside functions: {listed(places, 3)}."
    if review.unread and review.size.files:
        yield f"Not read in full: {listed(review.unread, 3)}."
    if review.in_other_languages and review.size.files:
        yield _passed_over(review)


def _passed_over(review: Review) -> str:
    files = counted(review.in_other_languages, "other-language file")
    return f"Passed over {files}: see --language." if review.in_other_languages else ""


def companion_groups(companions: list[Companion]) -> dict[str, list[Companion]]:
    """Every warning, and of the rest those among the first three that are worth a look."""
    first = companions[:MOST_OF_A_KIND]
    return {
        "May be missing from this change": [one for one in companions if one.warn],
        "Related, and not changed": [
            one for one in first if not one.warn and one.likelihood >= _LEAST_LIKELIHOOD_SHOWN
        ],
    }


def lines_lost(fix: UndoneFix) -> str:
    if fix.lines < fix.of_lines:
        return f"{fix.lines:,} of the {fix.of_lines:,} lines"
    return "the one line" if fix.lines == 1 else f"all {fix.lines:,} lines"


def not_run(one: NotRun) -> str:
    where = f" in {short_name(one.name)}" * bool(one.name)
    stretches = [line_range(first, last) for first, last in one.stretches]
    return f"{counted(one.lines, 'line')}{where}" + f": {listed(stretches, 6)}" * (one.lines > 1)


def about_copy(copy: Copy) -> str:
    twins = listed([f"{short_name(t.name)} ({t.path}:{t.line})" for t in copy.twins], 2)
    if copy.is_new:
        return f"New {short_name(copy.name)} is much like {twins}."
    return f"{short_name(copy.name)} is edited, but not the same code in {twins}."


def knowledge(reviewer: Reviewer) -> str:
    what = f"{counted(reviewer.file_commits, 'commit')} to these files"
    if reviewer.commits:
        what = f"{counted(reviewer.commits, 'commit')} to these functions"
        what += f", {reviewer.file_commits:,} to their files" * (
            reviewer.file_commits > reviewer.commits
        )
    return f"{what}, the last on {reviewer.last_commit}"


def short_name(name: str, parts: int = 2) -> str:
    """Without the outer namespaces."""
    return "::".join(name.split("::")[-parts:])


def _lines(added: int, removed: int) -> str:
    return " ".join(f"{sign}{n:,}" for sign, n in (("+", added), ("-", removed)) if n)
