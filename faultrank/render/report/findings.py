"""A report's flagged rows, as findings for SARIF and GitLab."""

from faultrank.features.report.model import Report
from faultrank.features.report.summary import CAVEAT, WORSENED, entries
from faultrank.output.terminal import safe
from faultrank.render.ci.finding import Finding, Rule
from faultrank.wording import counted

_MOST_FINDINGS = 5000  # GitHub keeps no more of a run's results


def rules(level: str) -> list[Rule]:
    return [
        Rule(
            f"risky-{level}",
            f"This {level} is among the most likely to need a bug fix",
            f"It is flagged in faultrank's ranking of the project. {CAVEAT}",
            "Test and review it more closely than the rest. "
            "`faultrank explain NAME` shows what lies behind its rank.",
        )
    ]


def findings(report: Report) -> list[Finding]:
    """A row that got worse is a warning, and any other a note. Its identity is the same."""
    (rule,), table = rules(report.level), report.tables[report.level]
    population = counted(len(table.columns.name), report.level)
    flagged = [entry for entry in entries(table, report.changes, None) if entry.flagged]
    found = []
    for entry in flagged[:_MOST_FINDINGS]:
        message = f"{safe(entry.name)} has rank {entry.rank:,} of {population}"
        message += f": {'; '.join(entry.reasons)}." if entry.reasons else "."
        got_worse = entry.change in WORSENED
        if got_worse and report.changes:
            message += f" It got worse since {safe(report.changes.since)}."
        parameters = table.columns.parameters[entry.rank - 1] if table.columns.parameters else ""
        subject = (entry.path, entry.name, parameters)
        found.append(
            Finding(
                rule, "warning" if got_worse else "note", entry.path, entry.line, message, subject
            )
        )
    return found
