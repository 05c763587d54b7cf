"""What a column's heading says about it."""

import re

from faultrank_extractor import METRICS
from faultrank_predictor.size import SIZE_NAMES, plain_name

RESULTS = ("rank", "risk", "flagged")
# What `rank` and `backtest --export` write beside those. In another tool's table they are metrics.
FINDINGS = ("owncommits", "pastfixes", "authors", "mainshare", "chance", "coverage", "fullyear")

# Numbers that say which row this is, or where or when, and measure nothing.
_IDENTIFYING = re.compile(
    r"(|unnamed\d*|no|nr|num|number|idx|key|pk|sno|serial|ver|rev|sha|hash|start|end|begin|offset"
    r"|(row|line|col|column|index|record|seq|sequence|version|release|revision|build|commit|file"
    r"|module|class|method|function|project|package|path|name|tag|year|month|date|timestamp)"
    r"(id|no|nr|num|number|index|name)?|(start|end|begin|first|last)(line|col|column|row)"
    r"(no|number)?|(line|col|column)(start|end|begin))"
)
_IDENTIFYING_LAST_WORDS = {"id", "name", "version", "release", "revision", "date", "timestamp"}
_OUTCOME = re.compile(
    r"(real|is|has|num|n)?(bug(s|gy|ged|giness)?|defect(s|ive|iveness)?|fault(s|y|iness)?"
    r"|fix(es|ed)?|fail(ures?|ed)|problems?|label(s|l?ed)?|vulnerab(le|ility|ilities))"
    r"(count|fix|fixes|prone|num)?"
)
# These headings are also given to other things, so only their values can make them a label.
_MAYBE_OUTCOME = {"class", "target", "y", "c", "status", "outcome", "result", "category"}
# Zimmermann's Eclipse tables call later defects `post`; some NASA tables, `error_count`.
_OTHER_OUTCOMES = {"post", "errorcount", "errors"}
_OTHER_LEAKS = {"errordensity", "errorreportin6mon", "errorreportin1yr", "errorreportin2yrs"}
# Bugs of the past, and Halstead's estimate from size, are fair to predict from.
_NOT_OUTCOME = {
    *("until", "before", "prior", "previous", "prev", "past", "pre", "historical"),
    *("h", "halstead", "delivered", "estimated", "est"),
}
_FILLER = {"is", "has", "n", "no", "nr", "num", "number", "of", "count", "total", "prone", "class"}
_WELL_KNOWN_METRICS = {*map(plain_name, METRICS), *SIZE_NAMES, "complexity", "ic", "cbm", "dam"}


def words(heading: str) -> list[str]:
    """`numberOfBugs`, `NUMBER_OF_BUGS` and `number of bugs` have the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", heading)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def is_well_known_metric(heading: str) -> bool:
    return plain_name(heading) in _WELL_KNOWN_METRICS


def is_higher_safer(heading: str) -> bool:
    plain = plain_name(heading)
    return "mi" in words(heading) or bool(re.search("maintainability(index|$)|coverage$", plain))


def is_result(heading: str) -> bool:
    return plain_name(heading) in RESULTS


def is_identifying(heading: str) -> bool:
    if re.match(r"\s*#\s*\w", heading):  # "#line" and "# class" are counts
        return False
    *others, last = words(heading) or [""]
    is_span = bool({"per", "since", "until", "of"}.intersection(others))
    return bool(_IDENTIFYING.fullmatch(plain_name(heading))) or (
        last in _IDENTIFYING_LAST_WORDS and not is_span
    )


def is_about_defects(heading: str) -> bool:
    """Whether the column is the label, or is derived from it as `majorBugs` is."""
    plain = plain_name(heading)
    if plain in _OTHER_OUTCOMES | _OTHER_LEAKS:
        return True
    found = words(heading)
    # A change of letter case may have run the words together.
    if _NOT_OUTCOME.intersection(found) or re.search("until|halstead|^hbugs$", plain):
        return False
    return any(map(_OUTCOME.fullmatch, found)) or bool(re.search("(?<!de)bugs$|defect", plain))


def is_label(heading: str) -> bool:
    """Whether the heading says defects and nothing more."""
    rest = [word for word in words(heading) if word not in _FILLER]
    return plain_name(heading) in _OTHER_OUTCOMES or (
        bool(rest) and all(map(_OUTCOME.fullmatch, rest))
    )


def may_be_label(heading: str) -> bool:
    return plain_name(heading) in _MAYBE_OUTCOME
