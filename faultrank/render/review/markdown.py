"""A review as a pull-request comment or a job summary."""

from collections.abc import Iterator

from faultrank.features.review.model import Review
from faultrank.output.terminal import clip
from faultrank.render.check import sentences
from faultrank.render.markdown import code, linked, prose, table
from faultrank.render.review import words
from faultrank.signals.remote import link

_LONGEST_SUBJECT = 100


def review_markdown(review: Review, in_full: bool = False) -> Iterator[str]:
    yield f"**faultrank** {prose(words.headline(review))}"
    if review.is_harmless and not in_full:
        return
    rows = [
        (
            code(words.short_name(one.name)),
            *words.figures(one),
            _place(review, one.path, one.changed_line),
        )
        for one in review.definitions[: None if in_full else words.MOST_FUNCTIONS]
    ]
    yield from table((words.READ_FIRST, *words.COLUMNS, "Place"), rows, len(review.definitions))
    if asides := [*map(prose, words.asides(review))]:
        yield "\n" + " ".join(asides)
    for title, items in _sections(review).items():
        if shown := items[: None if in_full else words.MOST_OF_A_KIND]:
            yield from (f"\n**{title}**\n", *(f"- {item}" for item in shown))
            yield from [f"- And {len(items) - len(shown):,} more."] * (len(items) > len(shown))


def _sections(review: Review) -> dict[str, list[str]]:
    commits = review.remote.commit_url if review.remote else None
    return {
        words.FINDINGS: [
            f"{_place(review, b.path, b.line)}: {prose(sentences(b)[0])}" for b in review.findings
        ],
        words.UNDONE: [
            f"{_place(review, fix.path, fix.line)}: {words.lines_lost(fix)} from "
            f"{linked(fix.commit[:10], commits and commits + fix.commit)}, {fix.date}: "
            f"{code(clip(fix.subject, _LONGEST_SUBJECT))}"
            for fix in review.undone_fixes
        ],
        words.NOT_RUN: [
            f"{_place(review, n.path, n.line)}: {prose(words.not_run(n))}"
            for n in review.not_run or ()
        ],
        words.COPIES: [
            f"{_place(review, c.path, c.line)}: {prose(words.about_copy(c))}" for c in review.copies
        ],
        **{
            title: [f"{_place(review, one.path)}: {prose(one.reason)}" for one in companions]
            for title, companions in words.companion_groups(review.companions).items()
        },
        words.REVIEWERS: [f"{code(one.name)}: {words.knowledge(one)}" for one in review.reviewers],
    }


def _place(review: Review, path: str, line: int | None = None) -> str:
    """Uncommitted lines have no address."""
    source = review.remote.source_url(review.commit) if review.remote and review.commit else None
    return linked(f"{path}:{line}" if line else path, link(source, path, line or 1))
