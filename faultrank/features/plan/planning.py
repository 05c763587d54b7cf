"""Choose among the proposals of every kind and, for a plan of the past, see what became of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from faultrank.features.plan import cover, merge, share, simplify, split, testing
from faultrank.features.plan.ground import Ground, Hindsight, Lead, Proposal
from faultrank.features.plan.model import Action, Outcome, Plan, Since
from faultrank.output.files import will_read
from faultrank.signals.coverage import Coverage, load_coverage
from faultrank.wording import day
from faultrank.workspace.baseline import named_baseline
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import DAY_SECONDS, UNSHALLOW, YEAR_SECONDS, InputError, have_classes

TOP = 5

_KINDS = simplify, merge, split, cover, testing, share
_SAME_KIND, _SAME_FILE = 0.75, 0.6  # what is left of an action's worth for each such above it
_BY_SIZE = Notice(
    "History cannot tell which code is being changed, so the plan goes by size alone."
)
_NO_COVERAGE_THEN = Notice(
    "Today's coverage cannot say which lines ran then: for actions on those, see --coverage-then."
)
_OTHER_LANGUAGES = Notice("Advice to simplify, split or merge is given only for C++ and Python.")


@dataclass(frozen=True)
class Planned:
    plan: Plan
    notices: list[Notice]


def plan(
    workspace: Workspace,
    top: int = TOP,
    since: str | None = None,
    coverage_then: Sequence[str | Path] = (),
) -> Planned:
    """The plan for the present or, with `since`, that of the past with its outcomes."""
    if top < 0:
        raise InputError(f"top must be at least 0, not {top}")
    if coverage_then and since is None:
        raise InputError("--coverage-then is of the revision that --since names: add --since")
    will_read(*coverage_then)
    now = workspace.now(copies=True)
    coverage = load_coverage(workspace.settings.coverage, now)
    if since is None:
        planned = plan_of(workspace, now, coverage, top)
    else:
        planned = _since(Ground(workspace, now, coverage), since, coverage_then, top)
    return Planned(planned.plan, now.notices + coverage.notices + planned.notices)


def plan_of(
    workspace: Workspace, revision: Revision, coverage: Coverage | None = None, top: int = TOP
) -> Planned:
    """For a revision that is already read. Its notices and the coverage's are the caller's."""
    ground = Ground(workspace, revision, coverage)
    return Planned(Plan([chosen.action for chosen in _choose(ground, top)]), _notices(ground))


def _notices(ground: Ground) -> list[Notice]:
    is_native = have_classes(file.language for file in ground.project.files)
    return [_BY_SIZE] * (not ground.knows_past) + [_OTHER_LANGUAGES] * (not is_native)


def _choose(ground: Ground, top: int) -> list[Proposal]:
    """The best first, with no two on the same code, and not all of a kind or in one file."""
    left: list[Lead | Proposal] = [lead for kind in _KINDS for lead in kind.leads(ground)]
    chosen: list[Proposal] = []
    above: Counter[str] = Counter()

    def promise(at: int) -> float:
        one = left[at]
        worth, about = (one.hope, one) if isinstance(one, Lead) else (one.worth, one.action)
        return worth * _SAME_KIND ** above[about.kind] * _SAME_FILE ** above[about.path]

    while left and len(chosen) != (top or None):
        best = left.pop(max(range(len(left)), key=promise))
        if isinstance(best, Lead):
            left += filter(None, [best.follow()])
        elif not any(_overlap(best, earlier) for earlier in chosen):
            chosen.append(best)
            above.update([best.action.kind, best.action.path])
    return chosen


def _overlap(one: Proposal, other: Proposal) -> bool:
    if one.level == other.level:
        return not set(one.rows).isdisjoint(other.rows)
    return one.action.kind == other.action.kind and one.action.path == other.action.path


def _since(now: Ground, since: str, reports: Sequence[str | Path], top: int) -> Planned:
    workspace, repository = now.workspace, now.workspace.repository
    tip = repository.commit(workspace.revision or "HEAD")
    if not (baseline := named_baseline(repository, since, tip)):
        raise InputError(f"the clone is shallow, and ends before {since}: {UNSHALLOW}")
    span = workspace.delta(workspace.at(baseline.commit, baseline.label), now.revision)
    coverage = load_coverage(reports, span.old)
    then = Ground(workspace, span.old, coverage)
    later = Hindsight(then, now, span.delta)
    notices = span.notices + coverage.notices + _notices(then)
    notices += [_NO_COVERAGE_THEN] * bool(workspace.settings.coverage and not reports)
    time = repository.commit_time(baseline.commit)
    days = max(repository.commit_time(tip) - time, 0) // DAY_SECONDS
    actions = [_with_outcome(chosen, later) for chosen in _choose(then, top)]
    looking_back = Since(baseline.label, baseline.commit, day(time), days)
    return Planned(Plan(actions, looking_back), notices)


def _with_outcome(proposal: Proposal, later: Hindsight) -> Action:
    level, before, after = proposal.level, None, None
    rows = [row for old in proposal.rows if (row := later.row(old, level)) is not None]
    if own := later.then.own(level):
        fixes = (fix for row in proposal.rows for fix in later.then.fixes(row, level))
        before = len({f.commit for f in fixes if f.time > own.history.time - YEAR_SECONDS})
        if rows and (now := later.now.own(level)) and now.history.since <= own.history.time:
            rows += [new for row in rows if level == "function" for new in later.helpers(row)]
            known = {commit.id for commit in own.history.commits}
            fixes = (fix for row in rows for fix in later.now.fixes(row, level))
            after = len({fix.commit for fix in fixes} - known)
    return replace(proposal.action, outcome=Outcome(*proposal.check(later), before, after))
