"""A report as one page that needs no other file and no network."""

import base64
import hashlib
import re
import zlib
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup, escape

from faultrank.features.report import summary
from faultrank.features.report.model import Report
from faultrank.features.report.steps import subject_of
from faultrank.output.terminal import safe
from faultrank.render.plan import facts_of, place_lines
from faultrank.wording import counted, listed, plural
from faultrank_extractor import YEARS_READ

_PAGE = Path(__file__).parent / "page"
_STYLES = ("base", "overview", "explore")
# They are joined into one script, and so share a scope.
_SCRIPTS = (
    *("dom", "data", "state", "selection", "toolbar", "tiling", "map", "table"),
    *("charts", "figures", "explanation", "details", "main"),
)
_AROUND_VERSION = re.compile(r"^(?:.*?[-_/])??v?(?=\d)|[-_.](?:release|final)$", re.IGNORECASE)


def html(report: Report) -> str:
    """The first screen is plain HTML. A script then unpacks the data, and draws the rest."""
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    outline: dict[str, object] = msgspec.structs.asdict(report)
    outline["tables"] = {level: {} for level in report.tables}  # the parts fill them
    return (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            summary=summary,
            style=Markup("\n".join(_read(f"styles/{name}.css") for name in _STYLES)),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=_packed({"report": outline, "words": _words(report)}),
            table_parts=[
                (level, _packed({name: part}))
                for level, table in report.tables.items()
                for name, part in msgspec.structs.asdict(table).items()
            ],
        )
    )


def _words(report: Report) -> dict[str, object]:
    trends = report.trends
    return {
        "verdicts": summary.VERDICTS,
        "predictors": summary.PREDICTORS,
        "facts": summary.FACTS,
        "meanings": summary.MEANINGS,
        "years": YEARS_READ,
        "figures": trends and [figure._asdict() for figure in summary.figures(trends)],
        "releases": trends and _short_labels(trends.labels),
    }


def _short_labels(labels: list[str]) -> list[str]:
    """`poco-1.9-release` is `1.9`, unless two would then read alike."""
    short = [_AROUND_VERSION.sub("", label) for label in labels]
    return short if len(set(short)) == len(labels) else labels


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(counted=counted, plural=plural, listed=listed)
    environment.globals.update(subject_of=subject_of, facts_of=facts_of, place_lines=place_lines)
    environment.filters.update(number="{:,}".format, printable=safe, prose=_prose)
    return environment


def _prose(text: str) -> Markup:
    """A message, with what it has in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(safe(text)))))


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _packed(content: object) -> Markup:
    """A quarter of the size, and in an alphabet that cannot end the element around it."""
    return Markup(base64.b64encode(zlib.compress(msgspec.json.encode(content), level=4)).decode())
