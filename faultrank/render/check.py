"""A verdict in words."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from faultrank.features.check.breaches import Breach
from faultrank.features.check.checking import Verdict
from faultrank.output.terminal import safe
from faultrank.render.ci.finding import Finding, Rule, fingerprints
from faultrank.wording import counted, listed, plural
from faultrank_extractor import LANGUAGES

_ACCEPT = "To accept it, put a `faultrank: ignore` comment on its definition."
RULES = {
    "class": Rule(
        "class-complexity",
        "A class became one of the most complex, or grew clearly worse",
        "This change takes the summed cognitive complexity of the class's methods past the limit "
        "learned from the project, and clearly past what it was.",
        f"Give the new behaviour a class of its own. {_ACCEPT}",
    ),
    "function": Rule(
        "function-complexity",
        "A function became one of the most complex, or grew clearly worse",
        "This change takes the function's complexity past the limit learned from the project, and "
        "clearly past what it was. In C++ and Python that is cognitive complexity, otherwise cc.",
        f"Flatten it, or split it into smaller functions. {_ACCEPT}",
    ),
}


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    for breach in verdict.findings:
        headline, *details = sentences(breach)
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
            "warning" if breach.is_warning else "error",
            breach.path,
            breach.line,
            " ".join(sentences(breach)),
            (breach.defined_in, breach.name, breach.parameters),
        )
        for breach in verdict.findings
    ]


def rows(verdict: Verdict) -> list[dict[str, Any]]:
    all_found = findings(verdict)
    return [
        asdict(breach) | {"rule": found.rule.id, "message": found.message, "fingerprint": id_}
        for breach, found, id_ in zip(
            verdict.findings, all_found, fingerprints(all_found), strict=True
        )
    ]


def sentences(breach: Breach) -> list[str]:
    metric = "cognitive complexity" if breach.metric == "cognitive" else breach.metric
    if breach.before is None:
        change = f"New {breach.level} {breach.name} has {metric} {breach.after}"
    else:
        grew = f"grew from {metric} {breach.before} to {breach.after}"
        change = f"{breach.level.capitalize()} {breach.name} {grew}"
    share = "all" if breach.percentile == 100 else f"{breach.percentile}%"
    standing = f"That is above {share} of the project's {plural(breach.level)}"
    if breach.limit > breach.project_limit:
        standing += f"; a new one may have {breach.project_limit}"
    how = f"in {counted(breach.written, 'new branch')}"
    cause = f"This change adds {breach.added}, {how if breach.written else 'with no new branch'}"
    if breach.level == "class":
        cause += f", the most ({breach.method_added}) in {breach.method}"
        remedy = "Give the new behaviour a class of its own"
    elif breach.added >= 2 * breach.written:  # most of it is the price of nesting
        remedy = "Return early, or move the deepest blocks into functions of their own"
    else:
        remedy = "Split it into smaller functions"
    comment = LANGUAGES[breach.language].comment.format("faultrank: ignore")
    return [
        f"{change}; the limit is {breach.limit}.",
        f"{standing}.",
        f"{cause}.",
        f"{remedy},",
        f"or accept it with `{comment}` at {breach.defined_in}:{breach.defined_at}.",
    ]
