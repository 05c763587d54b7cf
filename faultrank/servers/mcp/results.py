"""What the tools return: each feature's result, less what an agent cannot act on."""

from dataclasses import dataclass, field
from functools import partial

from faultrank.features.check.breaches import Breach
from faultrank.features.check.checking import Verdict
from faultrank.features.explain import Explained, Gap, Neighbour, Part
from faultrank.features.log import Log
from faultrank.features.plan.model import Action, Since
from faultrank.features.plan.planning import Planned
from faultrank.features.rank.listing import Listing
from faultrank.features.rank.ranking import Ranking
from faultrank.features.review import model as review
from faultrank.render.check import sentences, summary
from faultrank.render.review.words import headline
from faultrank.servers.mcp.pages import Items, Page, Window
from faultrank.signals.chronicle import Event
from faultrank.signals.companions import Companion
from faultrank.signals.own_history import Contributor
from faultrank.wording import day


@dataclass(kw_only=True)
class Row:
    rank: int
    name: str
    path: str
    line: int
    flagged: bool
    chance: float | None
    past_fixes: int | None
    reasons: list[str]


@dataclass(kw_only=True)
class Ranked(Page):
    level: str
    out_of: int
    rows: list[Row] = field(default_factory=list)


def ranked(listing: Listing, window: Window) -> Ranked:
    ranking = listing.ranking
    page = Ranked(level=ranking.level, out_of=len(ranking.risk))
    return window.fill(page, listing.notices, rows=Items(listing.rows, partial(_row, ranking)))


def _row(ranking: Ranking, row: int) -> Row:
    return Row(
        rank=ranking.rank.item(row),
        name=ranking.table["name"][row],
        path=ranking.table["path"][row],
        line=ranking.table["line"].item(row),
        flagged=ranking.flagged.item(row),
        chance=None if ranking.chance is None else ranking.chance.item(row),
        past_fixes=ranking.own.fixes.item(row) if ranking.own else None,
        reasons=ranking.reasons.of(row),
    )


@dataclass
class Commit:
    commit: str
    date: str
    author: str
    subject: str
    fix_reason: str | None


def _commit(event: Event) -> Commit:
    reason = event.fix_reason or None
    return Commit(event.commit[:10], day(event.time), event.author, event.subject, reason)


@dataclass
class Function:
    name: str
    path: str
    line: int
    cognitive: int | None
    sloc: int
    commits: int
    past_fixes: int


def _function(part: Part) -> Function:
    figures = part.cognitive, part.sloc, part.commits, len(part.fixes)
    return Function(part.name, part.path, part.line, *figures)


@dataclass
class Person:
    name: str
    commits: int
    is_active: bool


def _person(one: Contributor) -> Person:
    return Person(one.name, one.commits, one.is_active)


@dataclass(kw_only=True)
class Explanation(Row, Page):
    level: str
    out_of: int
    own_commits: int | None
    coverage: float | None
    metrics: dict[str, float]
    fixes: list[Commit] = field(default_factory=list)
    parts: list[Function] = field(default_factory=list)
    contributors: list[Person] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    used_by: list[Neighbour] = field(default_factory=list)
    uses: list[Neighbour] = field(default_factory=list)


def explanation(explained: Explained, window: Window) -> Explanation:
    found = explained.explanation
    same = (*Row.__annotations__, "level", "out_of", "own_commits", "coverage")
    page = Explanation(
        **{name: getattr(found, name) for name in same},
        metrics={standing.metric: round(standing.value, 2) for standing in found.metrics},
    )
    return window.fill(
        page,
        explained.notices,
        fixes=Items([event for event in found.history if event.fix_reason], _commit),
        parts=Items(found.parts, _function),
        contributors=Items(found.contributors, _person),
        gaps=Items(found.gaps),
        used_by=Items(found.used_by),
        uses=Items(found.uses),
    )


@dataclass(kw_only=True)
class Logged(Page):
    name: str | None
    place: str
    span: str
    commit_count: int
    fix_count: int
    commits: list[Commit] = field(default_factory=list)


def logged(log: Log, window: Window) -> Logged:
    page = Logged(
        name=log.name, place=log.place, span=log.span, commit_count=log.commits, fix_count=log.fixes
    )
    return window.fill(page, log.notices, commits=Items(log.events, _commit))


@dataclass(kw_only=True)
class Plan(Page):
    since: Since | None
    actions: list[Action] = field(default_factory=list)


def plan(planned: Planned, window: Window) -> Plan:
    page = Plan(since=planned.plan.since)
    return window.fill(page, planned.notices, actions=Items(planned.plan.actions))


@dataclass
class Finding:
    level: str
    name: str
    path: str
    line: int
    before: int | None
    after: int
    limit: int
    message: str


def _finding(breach: Breach) -> Finding:
    figures = breach.before, breach.after, breach.limit
    message = " ".join(sentences(breach))
    return Finding(breach.level, breach.name, breach.path, breach.line, *figures, message)


@dataclass(kw_only=True)
class Reviewed(Page):
    summary: str
    against: str
    is_harmless: bool
    size: review.Size
    findings: list[Finding] = field(default_factory=list)
    definitions: list[review.Definition] = field(default_factory=list)
    undone_fixes: list[review.UndoneFix] = field(default_factory=list)
    companions: list[Companion] = field(default_factory=list)
    copies: list[review.Copy] = field(default_factory=list)
    deleted: list[review.Place] = field(default_factory=list)
    other_code: list[review.OtherCode] = field(default_factory=list)
    reviewers: list[review.Reviewer] = field(default_factory=list)


def reviewed(found: review.Review, window: Window) -> Reviewed:
    page = Reviewed(
        summary=headline(found),
        against=found.against,
        is_harmless=found.is_harmless,
        size=found.size,
    )
    return window.fill(
        page,
        found.notices,
        findings=Items(found.findings, _finding),
        definitions=Items(found.definitions),
        undone_fixes=Items(found.undone_fixes),
        companions=Items(found.companions),
        copies=Items(found.copies),
        deleted=Items(found.deleted),
        other_code=Items(found.other_code),
        reviewers=Items(found.reviewers),
    )


@dataclass(kw_only=True)
class Checked(Page):
    passed: bool
    summary: str
    findings: list[Finding] = field(default_factory=list)


def checked(verdict: Verdict, window: Window) -> Checked:
    page = Checked(passed=verdict.passed, summary=summary(verdict))
    return window.fill(page, [], findings=Items(verdict.findings, _finding))
