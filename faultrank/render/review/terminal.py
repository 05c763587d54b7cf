"""A review on one screen."""

from collections.abc import Iterator, Sequence

from faultrank.features.review.model import Definition, Review
from faultrank.output.terminal import (
    LINE_WIDTH,
    align,
    clip,
    dim,
    heading,
    safe,
    shorten,
    width,
    wrap,
)
from faultrank.render.check import sentences
from faultrank.render.review import words
from faultrank_extractor import name_parts

_LONGEST_NAME = 36


def review_lines(review: Review, in_full: bool = False) -> Iterator[str]:
    if review.is_harmless and not (in_full and review.size.files):
        yield safe(words.headline(review))
        return
    yield from _wrapped(words.headline(review), 0)
    if functions := review.definitions[: None if in_full else words.MOST_FUNCTIONS]:
        yield from ("", *_table(functions), *_more(len(review.definitions) - len(functions)))
    for sentence in words.asides(review):
        yield from _wrapped(sentence)
    for title, items in _sections(review).items():
        if shown := items[: None if in_full else words.MOST_OF_A_KIND]:
            yield from ("", heading(title), *(line for item in shown for line in item))
            yield from _more(len(items) - len(shown))


def _sections(review: Review) -> dict[str, list[list[str]]]:
    """Each item has its lines."""
    people = align((one.name, words.knowledge(one)) for one in review.reviewers)
    return {
        words.FINDINGS: [
            _wrapped(f"{b.path}:{b.line}  {sentences(b)[0]}") for b in review.findings
        ],
        words.UNDONE: [
            [
                *_wrapped(f"{fix.path}:{fix.line}  {words.lines_lost(fix)} from"),
                clip(f"    {fix.commit[:10]}  {fix.date}  {fix.subject}", LINE_WIDTH),
            ]
            for fix in review.undone_fixes
        ],
        words.NOT_RUN: [
            _wrapped(f"{n.path}:{n.line}  {words.not_run(n)}") for n in review.not_run or ()
        ],
        words.COPIES: [
            _wrapped(f"{c.path}:{c.line}  {words.about_copy(c)}") for c in review.copies
        ],
        **{
            title: [_wrapped(f"{one.path}  {one.reason}") for one in companions]
            for title, companions in words.companion_groups(review.companions).items()
        },
        words.REVIEWERS: [[f"  {line}"] for line in people],
    }


def _table(functions: Sequence[Definition]) -> list[str]:
    """The place gives way first, from its left, so that the file and the line stay."""
    names = [f"  {_name(one.name)}" for one in functions]
    rows = [(name, *words.figures(one)) for name, one in zip(names, functions, strict=True)]
    head, *body = align([(words.READ_FIRST, *words.COLUMNS), *rows], right=range(1, 5))
    places = [f"{one.path}:{one.changed_line}" for one in functions]
    cells = LINE_WIDTH - width(head) - 2
    return [
        heading(head),
        *(f"{row}  {dim(_fitted(at, cells))}" for row, at in zip(body, places, strict=True)),
    ]


def _name(name: str) -> str:
    """Where its class does not fit, its place still tells which it is."""
    name = words.short_name(name)
    return shorten(name_parts(name)[-1] if width(name) > _LONGEST_NAME else name, _LONGEST_NAME)


def _fitted(place: str, cells: int) -> str:
    while width(place) > cells and place.count("/") > ("/__init__." in place):
        place = place.partition("/")[2]
    return place


def _more(count: int) -> list[str]:
    return [dim(f"  And {count:,} more: add --all.")] if count else []


def _wrapped(text: str, indent: int = 2) -> list[str]:
    return wrap(text, " " * indent, " " * 2 * indent)
