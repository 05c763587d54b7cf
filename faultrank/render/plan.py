"""A plan as people read it."""

from collections import Counter
from collections.abc import Iterator

from faultrank.features.plan.model import Action, Outcome, Place, Plan, Since
from faultrank.output.terminal import dim, heading, safe, wrap
from faultrank.wording import counted, line_range
from faultrank_extractor import name_parts

_ROLES = {"author": "its author was {}", "successor": "{} is the most active in its folder"}


def plan_lines(plan: Plan) -> Iterator[str]:
    actions, since = plan.actions, plan.since
    if not actions:
        where = f" at {since.label}" if since else ""
        yield safe(f"No action stands out in the code that is being changed{where}.")
        yield "`faultrank rank` lists the code that is likeliest to need a fix."
        return
    yield heading(_title(actions, since))
    digits = len(str(len(actions)))
    margin = " " * (digits + 2)
    for number, action in enumerate(actions, start=1):
        yield ""
        yield from map(heading, wrap(action.advice, f"{number:>{digits}}  ", margin))
        for line in place_lines(action):
            yield from wrap(line, margin, margin + "  ")
        for fact in [] if since else facts_of(action):
            yield from wrap(fact, margin + "- ", margin + "  ")
        yield from map(dim, wrap(f"Done when {action.done_when}.", margin, margin))
        if since and action.outcome:
            yield from wrap(_outcome(action.outcome, since), margin, margin)
    yield ""
    if since:
        yield dim("Lines are numbered as they were then. A few fixes more or less prove nothing.")
    else:
        yield dim("Later, `faultrank plan --since REV` with today's commit shows which are done.")


def facts_of(action: Action) -> list[str]:
    people = "; ".join(_ROLES[one.role].format(one.name) for one in action.people)
    return [*filter(None, [*action.evidence, people])]


def _title(actions: list[Action], since: Since | None) -> str:
    if not since:
        return f"{counted(len(actions), 'thing')} to do, by what each buys for the work"
    states = Counter(action.outcome.status for action in actions if action.outcome)
    when = since.label if since.label == since.date else f"{since.label} ({since.date})"
    return f"The plan as it was at {when}: " + ", ".join(f"{n} {s}" for s, n in states.items())


def place_lines(action: Action) -> Iterator[str]:
    places = action.places or [Place(action.name, action.path, action.line, action.end_line)]
    if action.kind == "merge":
        yield from (f"{place.path}:{place.line}-{place.end_line}" for place in places)
        return
    for path in dict.fromkeys(place.path for place in places):
        here = [place for place in places if place.path == path]
        lines = [line_range(one.line, one.end_line) for one in here]
        if action.kind == "split":
            lines = [f"{a} {name_parts(b.name)[-1]}" for a, b in zip(lines, here, strict=True)]
        yield f"{path}:{', '.join(lines)}"


def _outcome(outcome: Outcome, since: Since) -> str:
    said = f"{outcome.status.upper()}: {outcome.detail}."
    if outcome.fixes_before is not None:
        said += f" {counted(outcome.fixes_before, 'fix')} in the year before"
        if outcome.fixes_after is not None:
            said += f", {outcome.fixes_after} in the {counted(since.days, 'day')} since"
        said += "."
    return said
