"""Findings for GitHub's code scanning, GitLab's Code Quality and GitHub's annotations."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from faultrank.output.files import write
from faultrank.output.terminal import safe
from faultrank.render.ci.finding import Finding, Rule, fingerprints

CI_FORMATS = ("sarif", "gitlab", "github")

_GITLAB_SEVERITY = {"error": "major", "warning": "minor", "note": "info"}
_GITHUB_COMMAND = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def write_findings(
    findings: Sequence[Finding], rules: Sequence[Rule], ci_format: str, output: Path | None
) -> None:
    """Write in one of `CI_FORMATS`. `rules` are all that were applied."""
    if ci_format == "sarif":
        from faultrank.render.ci.sarif import sarif_log

        write_json(sarif_log(findings, rules), output)
    elif ci_format == "gitlab":
        write_json(list(map(_gitlab_issue, findings, fingerprints(findings))), output)
    else:
        write([_github_annotation(finding).encode() for finding in findings], output)


def write_json(document: object, output: Path | None) -> None:
    write([json.dumps(document, indent=2).encode(), b"\n"], output)


def _gitlab_issue(finding: Finding, fingerprint: str) -> dict[str, Any]:
    return {
        "description": finding.message,
        "check_name": finding.rule.id,
        "fingerprint": fingerprint,
        "severity": _GITLAB_SEVERITY[finding.severity],
        "location": {"path": finding.path, "lines": {"begin": finding.line}},
    }


def _github_annotation(finding: Finding) -> str:
    properties = {"file": finding.path, "line": str(finding.line), "title": finding.rule.title}
    listed = ",".join(f"{k}={v.translate(_PROPERTY_ESCAPES)}" for k, v in properties.items())
    message = finding.message.translate(_MESSAGE_ESCAPES)
    return safe(f"::{_GITHUB_COMMAND[finding.severity]} {listed}::{message}") + "\n"
