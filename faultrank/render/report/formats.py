"""Writing a report in any of its formats."""

from pathlib import Path

import msgspec

from faultrank.features.report.model import Report
from faultrank.output.files import write
from faultrank.output.formats import format_of
from faultrank.render.ci.services import write_findings
from faultrank.render.report.findings import findings, rules
from faultrank.render.report.markdown import markdown
from faultrank_extractor import InputError

FORMATS = ("html", "markdown", "json", "sarif", "gitlab")
_GITLAB_FILE = "gl-code-quality-report.json"


def report_format(output: Path | None, chosen: str | None) -> str:
    """Without a chosen format, the file's name decides."""
    is_gitlab_file = output is not None and output.name == _GITLAB_FILE
    return chosen or ("gitlab" if is_gitlab_file else format_of(output, FORMATS))


def write_report(report: Report, output: Path | None, chosen: str | None) -> None:
    match report_format(output, chosen):
        case "html":
            from faultrank.render.report.html import html

            write([html(report).encode()], output)
        case "markdown":
            write([markdown(report).encode()], output)
        case "json":
            write([msgspec.json.encode(report), b"\n"], output)
        case "sarif" | "gitlab" as ci_format:
            write_findings(findings(report), rules(report.level), ci_format, output)
        case _:
            raise InputError(f"unknown format {chosen!r}: choose from {', '.join(FORMATS)}")
