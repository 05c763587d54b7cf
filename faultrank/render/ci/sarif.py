"""SARIF 2.1.0, with every property that GitHub's code scanning asks for."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from faultrank.render.ci.finding import Finding, Rule, fingerprints

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# In a message, square brackets would make a link and braces a placeholder.
_MESSAGE_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def sarif_log(findings: Sequence[Finding], rules: Sequence[Rule]) -> dict[str, Any]:
    """`rules` are all that were applied, whether or not they found anything."""
    driver = {
        "name": "faultrank",
        "version": version("faultrank"),
        "rules": [_descriptor(rule) for rule in rules],
    }
    results = [
        _result(finding, fingerprint, rules.index(finding.rule))
        for finding, fingerprint in zip(findings, fingerprints(findings), strict=True)
    ]
    run = {"tool": {"driver": driver}, "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _descriptor(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.help},
    }


def _result(finding: Finding, fingerprint: str, rule_index: int) -> dict[str, Any]:
    # One line only: a pull request shows an alert if all of its lines are in the diff.
    region = {"startLine": finding.line, "startColumn": 1, "endLine": finding.line, "endColumn": 2}
    place = {"artifactLocation": {"uri": quote(finding.path)}, "region": region}
    return {
        "ruleId": finding.rule.id,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": finding.message.translate(_MESSAGE_ESCAPES)},
        "locations": [{"physicalLocation": place}],
        # GitHub adds `primaryLocationLineHash` itself, and warns of any other value for it.
        "partialFingerprints": {"faultrank/v1": fingerprint},
    }
