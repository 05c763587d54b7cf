"""A report as one page that needs no other file and no network."""

import base64
import hashlib
import re
import zlib
from importlib.metadata import distribution
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup, escape

from faultrank.features.report import summary
from faultrank.features.report.model import Report
from faultrank.features.report.remote import link
from faultrank.output.terminal import safe
from faultrank.wording import counted, plural

_PAGE = Path(__file__).parent / "page"
_STYLES = ("base", "overview", "explore")
# They are joined into one script, and so share a scope.
_SCRIPTS = (
    "dom",
    "data",
    "charts",
    "explanation",
    "details",
    "table",
    "treemap",
    "figures",
    "main",
)


def html(report: Report) -> str:
    """The first screen is plain HTML. A script then unpacks the data and the chart library."""
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    # Found without importing plotly, which takes longer than a small report does.
    plotly = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    library = plotly.read_bytes()
    words = {"verdicts": summary.VERDICTS, "figures": summary.figures(report.trends)}
    return (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            summary=summary,
            style=Markup("\n".join(_read(f"styles/{name}.css") for name in _STYLES)),
            script=Markup(script),
            script_hashes=[_hash(script.encode()), _hash(library)],
            data=_packed(msgspec.json.encode({"report": report, "words": words})),
            library=_packed(library),
        )
    )


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(counted=counted, plural=plural, link=link)
    environment.filters.update(number="{:,}".format, printable=safe, prose=_prose)
    return environment


def _prose(text: str) -> Markup:
    """A message, with what it has in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(safe(text)))))


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _packed(content: bytes) -> Markup:
    """A quarter of the size, and in an alphabet that cannot end the element around it."""
    return Markup(base64.b64encode(zlib.compress(content, level=4)).decode())


def _hash(script: bytes) -> str:
    return base64.b64encode(hashlib.sha256(script).digest()).decode()
