"""A lens and a hover, in words."""

import re

from faultrank.features.explain import Explanation
from faultrank.features.rank.ranking import Ranking
from faultrank.output.terminal import clip, safe, shorten
from faultrank.render.log import event_line
from faultrank.signals.companions import Companion
from faultrank.signals.own_history import Contributor
from faultrank.wording import counted, percent
from faultrank_extractor import YEARS_READ

_CELLS = 78
_MOST = 3


def lens(ranking: Ranking, row: int) -> str:
    parts = [f"rank {ranking.rank[row]:,} of {counted(len(ranking.risk), ranking.level)}"]
    if ranking.chance is not None:
        parts.append(f"{percent(ranking.chance[row])} chance of a fix within a year")
    if ranking.own and (fixes := ranking.own.fixes.item(row)):
        parts.append(counted(fixes, "past fix"))
    return " · ".join(parts)


def story(found: Explanation, companions: list[Companion]) -> list[str]:
    fixes = [event_line(event, _CELLS) for event in found.history if event.fix_reason]
    sections = {
        f"Last fixes ({len(fixes)} in {YEARS_READ} years)": fixes,
        "Who knows it": list(map(_person, found.contributors)),
        "Files that go with this one": [safe(f"{c.path}: {c.reason}") for c in companions],
    }
    standing = f"rank {found.rank:,} of {counted(found.out_of, found.level)} at HEAD"
    reasons = dict.fromkeys([*found.reasons, *found.standouts])
    lines = [f"{shorten(found.name, _CELLS)}: {standing}", *(f"  {one}" for one in reasons)]
    for title, items in sections.items():
        lines += ["", title, *(f"  {item}" for item in items[:_MOST])] if items else []
    return lines


def _person(one: Contributor) -> str:
    activity = ", no longer active" * (not one.is_active)
    return f"{clip(one.name, 40)}: {counted(one.commits, 'commit')}{activity}"


def fenced(text: str) -> str:
    """Markdown in which no subject or name can become a link or an image."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
