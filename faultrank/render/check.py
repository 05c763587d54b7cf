"""A verdict in words."""

from collections.abc import Iterator

import click

from faultrank.features.check.breaches import Breach
from faultrank.features.check.checking import Verdict
from faultrank.output.terminal import safe
from faultrank.render.ci.finding import Finding, Rule
from faultrank.wording import counted, listed, plural
from faultrank_extractor import LANGUAGES

_ACCEPT = "To accept it, put a `faultrank: ignore` comment on its definition."
RULES = {
    "class": Rule(
        "class-complexity",
        "A class became one of the most complex, or grew clearly worse",
        "New branches take the summed cyclomatic complexity of this class's methods (wmc) clearly "
        "past the limit learned from the project, and past what it was.",
        f"Give the new behaviour a class of its own. {_ACCEPT}",
    ),
    "function": Rule(
        "function-complexity",
        "A function became one of the most complex, or grew clearly worse",
        "New branches take this function's cyclomatic complexity (cc) clearly past the limit "
        "learned from the project, and past what it was.",
        f"Split it into smaller functions. {_ACCEPT}",
    ),
}


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    for breach in verdict.findings:
        headline, *details = _sentences(breach)
        yield click.style(safe(f"{breach.path}:{breach.line}:"), bold=True) + f" {safe(headline)}"
        yield from (f"  {safe(detail)}" for detail in details)
    yield safe(summary(verdict))


def summary(verdict: Verdict) -> str:
    """One line."""
    files = counted(verdict.files, "changed file")
    remarks = list(verdict.notes)
    if verdict.problems:
        unread = [f"{problem.path} ({problem.reason})" for problem in verdict.problems]
        remarks.append(f"not read whole, so not checked: {listed(unread, 3)}")
    if verdict.findings:
        outcome = f"{counted(len(verdict.findings), 'finding')} in {files}"
        outcome += ", passed as warnings" * verdict.warn_only
    elif verdict.files:
        outcome = f"passed, {files}"
    else:
        outcome = f"nothing to compare: {remarks.pop(0)}"
    return f"faultrank: {'; '.join([outcome, *remarks])}."


def findings(verdict: Verdict) -> list[Finding]:
    return [
        Finding(
            RULES[breach.level],
            "warning" if verdict.warn_only else "error",
            breach.path,
            breach.line,
            " ".join(_sentences(breach)),
            (breach.defined_in, breach.name, breach.parameters),
        )
        for breach in verdict.findings
    ]


def _sentences(breach: Breach) -> list[str]:
    if breach.before is None:
        change = f"New {breach.level} {breach.name} has {breach.metric} {breach.after}"
    else:
        grew = f"grew from {breach.metric} {breach.before} to {breach.after}"
        change = f"{breach.level.capitalize()} {breach.name} {grew}"
    share = "all" if breach.percentile == 100 else f"{breach.percentile}%"
    standing = f"That is above {share} of the project's {plural(breach.level)}."
    if breach.level == "function":
        cause = f"This change writes {counted(breach.written, 'branch')} in it."
        remedy = "Split it into smaller functions"
    else:
        cause = (
            f"This change writes {counted(breach.written, 'branch')} in it, "
            f"the most ({breach.method_written}) in {breach.method}."
        )
        remedy = "Give the new behaviour a class of its own"
    comment = LANGUAGES[breach.language].comment.format("faultrank: ignore")
    return [
        f"{change}; the limit is {breach.limit}.",
        standing,
        cause,
        f"{remedy},",
        f"or accept it with `{comment}` at {breach.defined_in}:{breach.defined_at}.",
    ]
